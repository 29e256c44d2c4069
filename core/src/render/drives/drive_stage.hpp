#pragma once

#include "core/src/render/buses/bus_tree.hpp"

namespace mixtide::detail {

/// Links and snapshots on the audio thread. Commands only leave their values here. Once a quantum, if any has
/// changed, each target that it drives is worked out once, however many voices share it.
class DriveStage {
 public:
  DriveStage(RenderContext& context, VoicePool& voices, BusTree& buses)
      : context_(context), voices_(voices), buses_(buses) {}

  void apply(const Command& command) noexcept;

  /// After the commands, and before the buses and voices.
  void run() noexcept {
    if (context_.inputs.changing() || replaced_ >= 0 ||
        (program_ != nullptr && buses_.edits() != edits_seen_))
      bring_up_to_date();
  }

 private:
  void bring_up_to_date() noexcept;
  /// Whether it has changed.
  bool evaluate(const DriveTarget& target, int least_frames) const noexcept;

  RenderContext& context_;
  VoicePool& voices_;
  BusTree& buses_;
  const DriveProgram* program_ = nullptr;
  int replaced_ = -1;  // The frames that a new program's changes take, until they have been made.
  std::uint64_t edits_seen_ = 0;
};

}  // namespace mixtide::detail
