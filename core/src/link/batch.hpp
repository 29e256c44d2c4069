// Dated calls. Control keeps their memory, and links carry them through both threads' timelines, so the
// renderer has no list that could fill up.
#pragma once

#include <compare>

#include "core/src/link/handover.hpp"
#include "core/src/link/shared_voice.hpp"

namespace mixtide::detail {

/// The voices that a call on many is for. They are found when it takes effect.
struct Selector {
  const SharedSound* sound = nullptr;  ///< Those played under this name, or picked as this file.
  BusId bus = no_bus;                  ///< Those on this bus or under it.
  bool music = false;

  /// False if the command names its own target.
  explicit operator bool() const noexcept { return sound != nullptr || bus != no_bus || music; }

  /// `under(top)` says whether the voice is on the bus `top` or below it.
  template <class Under>
  bool covers(const VoiceSpec& voice, Under under) const noexcept {
    if (sound != nullptr) return voice.sound == sound || voice.file == sound;
    return music ? voice.music : under(bus);
  }
};

struct Call {
  Command command{};
  Selector voices{};
  std::uint64_t plays_before = 0;  ///< How many plays the game had made when it made this call.
  Call* next = nullptr;

  // The renderer's own, between taking a call and the boundary on which it is heard.
  std::uint64_t admitted_before = 0;
  VoiceId victim = 0;
  bool made_buses = false;
};

/// The order in which batches take effect.
struct BatchKey {
  Frames frame = 0;
  std::uint64_t serial = 0;

  auto operator<=>(const BatchKey&) const = default;
};

/// The point of a voice that a batch waits for.
struct SyncPoint {
  enum class Kind : std::uint8_t { none, beat, bar, end, marker };

  Kind kind = Kind::none;
  std::size_t marker = 0;      ///< The hash of its name.
  VoiceId reference = 0;       ///< 0 for the current music.
  bool follows_music = false;  ///< The reference is a music track, whichever way it is named.
  bool changes_music = false;  ///< The batch starts or stops a track.

  explicit operator bool() const noexcept { return kind != Kind::none; }
};

/// Calls that take effect together. Whichever thread first moves `state` on decides whether they do.
struct Batch {
  /// Control has `cancelled` it, or the renderer has `dropped` it.
  enum class State : std::uint8_t { waiting, run, cancelled, dropped };

  bool claim(State next_state) noexcept {
    State expected = State::waiting;
    return state.compare_exchange_strong(expected, next_state, std::memory_order_acq_rel);
  }
  /// Whether the calls are to be made: by this thread's word, or by the other's.
  bool claim_to_run() noexcept { return claim(State::run) || is(State::run); }
  bool is(State wanted) const noexcept { return state.load(std::memory_order_acquire) == wanted; }

  BatchKey key{};
  Line<Call> calls{};
  bool needs_sounds = false;  ///< It waits until every sound that it plays is ready.
  SyncPoint sync{};
  // Of a synced batch. The renderer writes them before it moves `state` on.
  Frames heard_at = 0;
  Frames missed = -1;  ///< The first point that passed while its sounds were not ready.
  Reason dropped_for = Reason::requested;
  bool pointless = false;  ///< Its reference turned out to have no such point.

  Frames frame() const noexcept { return sync ? heard_at : key.frame; }

  /// Whether it is to give way to a call that starts music, or that stops music or everything.
  bool yields_to(const Call& call, bool starts_music) const noexcept {
    if (!sync || call.command.op != Op::stop) return sync && starts_music && sync.changes_music;
    return call.voices.bus == master_bus || ((call.voices.music || call.voices.bus == music_bus) &&
                                             (sync.follows_music || sync.changes_music));
  }

  std::atomic<State> state{State::waiting};
  Batch* next = nullptr;                         ///< For whichever thread has it in a Line.
  std::array<std::array<Batch*, 2>, 2> heaps{};  ///< Its two children in each Side's heap.

  // Control's own.
  int holders = 0;            ///< Its timeline, and the renderer until it hands the batch back.
  std::uint32_t index = 0;    ///< Among all batches.
  std::uint64_t sibling = 0;  ///< The cue id of the next batch of the same cue.
};

/// Batches by their key, as a skew heap.
template <Side Owner>
class BatchHeap {
 public:
  Batch* top() const noexcept { return root_; }
  void push(Batch& batch) noexcept {
    children(batch) = {};
    root_ = merge(root_, &batch);
    ++size_;
  }
  Batch& pop() noexcept {
    --size_;
    return *std::exchange(root_, merge(children(*root_)[0], children(*root_)[1]));
  }

  /// Takes out the cancelled batches and gives each to `drop`, once they may be half of all. `cancellations`
  /// counts them all so far. A cancelled batch would otherwise stay until its frame, however far off.
  template <class Drop>
  void purge(std::uint32_t cancellations, Drop drop) noexcept {
    if (2 * std::size_t{cancellations - purged_} <= size_) return;
    purged_ = cancellations;
    for (BatchHeap old = std::exchange(*this, BatchHeap(purged_)); old.top() != nullptr;) {
      Batch& batch = old.pop();
      batch.is(Batch::State::cancelled) ? drop(batch) : push(batch);
    }
  }

  explicit BatchHeap(std::uint32_t purged = 0) noexcept : purged_(purged) {}

 private:
  static std::array<Batch*, 2>& children(Batch& batch) noexcept {
    return batch.heaps[static_cast<int>(Owner)];
  }
  static Batch* merge(Batch* a, Batch* b) noexcept {
    Batch* root = nullptr;
    Batch** place = &root;
    while (a != nullptr && b != nullptr) {
      if (b->key < a->key) std::swap(a, b);
      *place = a;
      auto& [left, right] = children(*a);
      a = std::exchange(right, left);
      place = &left;
    }
    *place = a != nullptr ? a : b;
    return root;
  }

  Batch* root_ = nullptr;
  std::size_t size_ = 0;
  std::uint32_t purged_;
};

}  // namespace mixtide::detail
