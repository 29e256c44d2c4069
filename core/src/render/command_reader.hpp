#pragma once

#include <vector>

#include "core/src/render/buses/bus_tree.hpp"
#include "core/src/render/voices/voice_pool.hpp"

namespace mixtide::detail {

/// Takes commands off the queue at the start of a quantum and hands each to its owner when it is due.
///
/// A barrier in a later quantum stops the reading. One inside this quantum splits what follows: plays begin
/// on their exact frame, so they are taken now, and the rest is put off until the next boundary.
class CommandReader {
 public:
  CommandReader(RenderContext& context, VoicePool& voices, BusTree& buses);

  /// Carries out what is due. It takes at most one queue's worth, so its work is bounded.
  void drain() noexcept;

 private:
  bool can_wait(const Command& command) const noexcept;
  void apply(const Command& command) noexcept;
  void apply_put_off() noexcept;

  RenderContext& context_;
  VoicePool& voices_;
  BusTree& buses_;
  std::array<Command, 128> batch_{};
  std::size_t batch_size_ = 0;
  std::size_t batch_read_ = 0;
  Frames barrier_ = 0;
  std::vector<Command> put_off_;
  std::size_t put_off_size_ = 0;
  Frames put_off_until_ = 0;
};

}  // namespace mixtide::detail
