#pragma once

#include <deque>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/src/internal/change.hpp"

#include "core/src/link/link.hpp"
#include "core/src/link/source.hpp"

namespace mixtide::detail {

/// Turns the renderer's record of what took effect when into Changes. Commands carry only numbers, so control
/// notes beforehand what the plays and graphs stand for.
class Journal {
 public:
  explicit Journal(Link& link) : link_(link) { fresh_plays_.reserve(4 * link.size.slots); }

  /// Allocates nothing unless update() is long overdue.
  void note_play(VoiceId id, const VoiceSpec& spec, std::string_view file, const Clip* clip = nullptr);
  /// The voice has been freed. The renderer's entries for it may not have been read yet.
  void note_end(VoiceId id);
  /// The buses as the next graph has them. It is not `complete` if a route has to wait for another to fade.
  void note_graph(std::span<const BusSettings> buses, bool complete = true);
  /// The next graph starts this bus's effects afresh.
  void note_cleared(int bus) { cleared_.push_back(bus); }
  void note_gap(Frames frame, std::string cause) { gaps_.push_back({frame, change::Gap{std::move(cause)}}); }

  /// The changes since the last call, in the order they took effect.
  std::vector<Change> read(std::span<const BusSettings> buses);

 private:
  struct Play {
    VoiceId id = 0;
    VoiceSpec spec{};
    std::string_view file{};
    Source::Kind kind{};
    Clip clip{};
    bool ended = false;
    bool begun = false;
    std::vector<Command> early{};  // Given before it began. They are told just after its start.
  };
  struct GraphNote {
    std::uint64_t epoch = 0;
    bool complete = true;
    std::vector<BusSettings> emptied{};  // Chains that were cleared on the way.
    std::vector<BusSettings> edits{};
  };

  void read_voice(const JournalEntry& entry, std::span<const BusSettings> buses, std::vector<Change>& out);
  void read_mixer(const JournalEntry& entry, std::span<const BusSettings> buses, std::vector<Change>& out);
  void read_graphs(std::uint64_t last_epoch, Frames frame, Over over, std::vector<Change>& out);
  change::Play describe(const Play& play, Frames start, std::span<const BusSettings> buses) const;
  Change describe(VoiceId id, const JournalEntry& entry, std::span<const BusSettings> buses) const;
  Seconds seconds(int frames) const { return Seconds(static_cast<double>(frames) / link_.size.rate); }
  Over over(int ramp) const { return ramp == default_ramp ? Over{} : seconds(ramp); }

  Link& link_;
  std::vector<Play> fresh_plays_;
  std::unordered_map<std::uint32_t, Play> plays_;  // By generation.
  std::vector<BusSettings> noted_buses_;
  std::vector<int> cleared_;
  std::deque<GraphNote> graphs_;
  std::vector<Change> gaps_;
  std::uint64_t epoch_ = 0;
};

}  // namespace mixtide::detail
