#pragma once

#include <unordered_map>
#include <vector>

#include "core/src/control/drives/drive_table.hpp"
#include "core/src/control/voices/sound_table.hpp"
#include "core/src/internal/bus_model.hpp"
#include "core/src/internal/change.hpp"
#include "core/src/link/bus_edit.hpp"
#include "core/src/link/source.hpp"

namespace mixtide::detail {

/// Turns the renderer's record of what took effect when into a scene's actions. Commands carry only numbers,
/// so control notes beforehand what the plays and edits stand for.
class Journal {
 public:
  explicit Journal(Link& link) : link_(link) { fresh_plays_.reserve(4 * link.size.slots); }

  /// Allocates nothing unless update() is long overdue.
  void note_play(const VoiceSpec& spec, const Clip* clip, std::shared_ptr<const Markers> markers,
                 std::unique_ptr<action::Recorded> parts);
  void note_drives(const std::shared_ptr<const CompiledDrives>& program) {
    programs_[program->serial] = program;
  }
  /// Noting an edit again replaces what it says.
  void note_edit(const BusEdit& edit);
  /// The voice or edit is done with. The renderer's entries for it may not have been read yet.
  void note_end(VoiceId id);
  void note_edit_done(std::uint32_t serial) { edits_done_.push_back(serial); }
  void note_gap(Frames frame, std::string cause) {
    gaps_.push_back({.frame = frame, .gap = std::move(cause)});
  }

  /// The changes since the last call, in the order they took effect.
  std::vector<Change> read(const BusModel& buses);

 private:
  struct Play {
    VoiceSpec spec{};
    Source::Kind kind{};
    Clip clip{};
    SoundRef file{};
    SoundRef as{};
    std::shared_ptr<const Markers> markers{};
    std::unique_ptr<action::Recorded> parts{};
    Frames leaves_on = 0;
    bool ended = false;
    bool begun = false;
    std::vector<Command> early{};  // Given before it began. They are told just after its start.
  };
  /// A bus as the renderer had it at the entry being read.
  struct KnownBus {
    BusId id = no_bus;
    std::string name{};
    std::vector<Effect> effects{};
    bool removed = false;
  };

  void read_hearing(const JournalEntry& entry);
  void read_drives(const JournalEntry& entry);
  void read_voice(const JournalEntry& entry);
  void read_bus(const JournalEntry& entry);
  void read_edit(Frames frame, Over ramp, std::vector<BusChange> changes, EditPart part);
  void tell(Frames frame, std::vector<BusSettings> edits, Over ramp);
  Action describe(const Play& play, const JournalEntry& entry) const;
  Action describe(const Command& command, const Play& play) const;
  const DriveInput* input_at(std::size_t index) const noexcept;
  Sends describe(const VoiceSendGains& gains) const;
  Seconds seconds(Frames frames) const { return Seconds(static_cast<double>(frames) / link_.size.rate); }
  Over over(int ramp) const { return ramp == default_ramp ? Over{} : seconds(ramp); }

  Link& link_;
  std::vector<Play> fresh_plays_;
  std::unordered_map<std::uint32_t, Play> plays_;                    // By generation.
  std::unordered_map<std::uint32_t, std::vector<BusChange>> edits_;  // By serial, with only control's fields.
  std::vector<std::uint32_t> edits_done_;
  std::map<std::uint32_t, std::shared_ptr<const CompiledDrives>>
      programs_;  // By serial, from the one in force.
  std::array<KnownBus, bus_indices> buses_;
  std::array<action::Listen, limits::listeners> moves_;  // The parts of each one's next move.
  std::vector<Change> gaps_;
  std::vector<Change> out_;
};

}  // namespace mixtide::detail
