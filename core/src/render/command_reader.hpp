#pragma once

#include "core/src/render/buses/bus_tree.hpp"
#include "core/src/render/voices/voice_pool.hpp"

namespace mixtide::detail {

/// At the start of a quantum, hands the queue's commands and the timeline's calls to their owners.
///
/// A batch dated inside the quantum is taken now, since its plays begin on their exact frame. The rest of it
/// is put off until the next boundary.
class CommandReader {
 public:
  CommandReader(RenderContext& context, VoicePool& voices, BusTree& buses)
      : context_(context), voices_(voices), buses_(buses) {}

  /// Carries out what is due. It takes at most one queue's worth, so a busy game thread cannot keep it here.
  void drain() noexcept;

 private:
  void receive(std::uint64_t before_serial) noexcept;
  void run_before(BatchKey key) noexcept;
  bool start(Batch& batch) noexcept;

  RenderContext& context_;
  VoicePool& voices_;
  BusTree& buses_;
  std::array<Command, 128> commands_{};
  Line<Batch> arrived_;
  BatchHeap<Side::render> booked_;
  Line<Batch> loading_;  // Due, but for their sounds.
  Line<Batch> put_off_;
};

}  // namespace mixtide::detail
