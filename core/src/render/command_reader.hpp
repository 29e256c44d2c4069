#pragma once

#include "core/src/render/buses/bus_tree.hpp"
#include "core/src/render/drives/drive_stage.hpp"
#include "core/src/render/voices/voice_pool.hpp"

namespace mixtide::detail {

/// At the start of a quantum, hands the queue's commands and the timeline's calls to their owners.
///
/// A batch dated inside the quantum is taken now, since its plays begin on their exact frame. The rest of it
/// is put off until the next boundary. A synced batch is dated like that once its point is that near.
class CommandReader {
 public:
  CommandReader(RenderContext& context, VoicePool& voices, BusTree& buses, DriveStage& drives)
      : context_(context), voices_(voices), buses_(buses), drives_(drives) {}

  /// Carries out what is due. It takes at most one queue's worth, so a busy game thread cannot keep it here.
  /// Synced batches are looked at only if it is `last` before the quantum is rendered.
  void drain(bool last) noexcept;

 private:
  void receive(std::uint64_t before_serial) noexcept;
  void run_before(BatchKey key) noexcept;
  bool start(Batch& batch) noexcept;
  void run(Batch& batch) noexcept;
  /// Drops the synced batches that give way to one of this batch's calls.
  void make_way(const Batch& batch) noexcept;
  void follow_syncs() noexcept;

  RenderContext& context_;
  VoicePool& voices_;
  BusTree& buses_;
  DriveStage& drives_;
  std::array<Command, 128> commands_{};
  Line<Batch> arrived_;
  BatchHeap<Side::render> booked_;
  Line<Batch> loading_;  // Due, but for their sounds.
  Line<Batch> synced_;   // Due, but for their point.
  Line<Batch> put_off_;
};

}  // namespace mixtide::detail
