#include "core/src/control/timeline.hpp"

#include <fmt/core.h>
#include "core/src/access.hpp"
#include "core/src/control/control.hpp"

namespace mixtide {
namespace detail {
namespace {

constexpr unsigned cue_index_bits = 24;

std::uint64_t cue_of(const Batch& batch) noexcept {
  return batch.key.serial << cue_index_bits | batch.index % (1U << cue_index_bits);
}

}  // namespace

void Timeline::refresh() noexcept {
  if (scope_ == nullptr && date_ <= present_) date_ = undated;
  books_ = scope_ != nullptr || date_ != undated;
  engaged_ = books_ || batches_out_ > 0;
}

Frames Timeline::schedule_at(Frames frame) noexcept {
  if (scope_ == nullptr) present_ = control_.clock();
  const Frames before = std::exchange(date_, frame > present_ ? std::min(frame, endless) : undated);
  refresh();
  return before;
}

std::uint64_t Timeline::at(Frames frame, Calls calls) {
  return run({}, std::clamp(frame, undated, endless), calls);
}

void Timeline::together(Calls calls) {
  run({.waits = true, .sync = scope_ != nullptr ? scope_->sync : SyncPoint{}}, date_, calls);
}

std::uint64_t Timeline::sync(const SyncPoint& point, Calls calls) {
  return run({.waits = true, .sync = point, .apart = true}, date_, calls);
}

void Timeline::make_way(const Call& call, bool starts_music) {
  // By index, since cancelling runs the game's destructors, which may come back here.
  for (std::size_t i = synced_.size(); i > 0; i = std::min(i - 1, synced_.size())) {
    Batch& batch = *synced_[i - 1];
    if (batch.key.frame <= control_.clock() && batch.yields_to(call, starts_music))
      cancel(batch, starts_music ? Reason::replaced : Reason::requested);
  }
}

int Timeline::synced() const noexcept {
  return static_cast<int>(
      std::ranges::count_if(synced_, [](const Batch* batch) { return batch->is(Batch::State::waiting); }));
}

std::uint64_t Timeline::run(Scope scope, Frames date, Calls calls) {
  if (scope_ == nullptr) present_ = control_.clock();
  const std::uint64_t earlier = serial_;
  scope.outer = std::exchange(scope_, &scope);
  const Frames outer_date = std::exchange(date_, date);
  refresh();
  try {
    calls.run();
  } catch (...) {
    open_.for_each([&](Batch& batch) {
      if (batch.key.serial > earlier) cancel(batch);
    });
    close(scope, outer_date);
    throw;
  }
  const std::uint64_t cue = scope.first != nullptr ? cue_of(*scope.first) : 0;
  close(scope, outer_date);
  return cue;
}

void Timeline::close(const Scope& scope, Frames outer_date) {
  scope_ = scope.outer;
  date_ = outer_date;
  refresh();
  if (scope_ == nullptr) return seal();
  if (scope.first == nullptr || (scope_->waits && (!scope.waits || scope.apart))) return;
  Scope& outer = *scope_;
  Batch& first = *scope.first;
  if (outer.waits && outer.current != nullptr && outer.current->key.frame == first.key.frame) {
    // One `together` inside another is part of it, unless it threw.
    if (!first.is(Batch::State::waiting)) return;
    while (Call* call = first.calls.pop()) outer.current->calls.push(*call);
    outer.current->needs_sounds |= first.needs_sounds;
    outer.current->sync.changes_music |= first.sync.changes_music;
    open_.sift([&](const Batch& batch) { return &batch == &first; });
    first.claim(Batch::State::cancelled);
    return batches_.give(first);
  }
  // Calls for one frame keep their order, so what follows must not join an earlier batch.
  outer.current = outer.waits ? scope.current : nullptr;
  if (!scope.waits) return;
  if (outer.last != nullptr) outer.last->sibling = cue_of(first);
  if (outer.first == nullptr) outer.first = &first;
  outer.last = scope.last;
}

Batch& Timeline::open_batch(Scope& scope) {
  Batch& batch = batches_.take();
  const std::uint32_t index = batch.index;
  std::construct_at(&batch);
  batch.index = index;
  batch.key = {frame(), ++serial_};
  batch.sync = scope.sync;
  batch.needs_sounds = static_cast<bool>(batch.sync);
  must_book_ |= date_ >= present_ || batch.sync;
  open_.push(batch);
  if (scope.last != nullptr) scope.last->sibling = cue_of(batch);
  if (scope.first == nullptr) scope.first = &batch;
  return *(scope.current = scope.last = &batch);
}

void Timeline::book(const Command& command, const Selector& voices) {
  Scope alone;
  Scope& scope = scope_ != nullptr ? *scope_ : alone;
  Call& call = calls_.take() = {command, voices, control_.voices.plays()};
  const bool joins = scope.current != nullptr && scope.current->key.frame == frame() &&
                     scope.current->is(Batch::State::waiting);
  Batch& batch = joins ? *scope.current : open_batch(scope);
  batch.calls.push(call);
  if (voices.sound != nullptr) SoundTable::hold(*voices.sound);
  batch.needs_sounds |= scope.waits && command.op == Op::play;
  batch.sync.changes_music |=
      command.op == Op::play ? control_.voices[command.target].music : command.op == Op::stop && voices.music;
  if (scope_ == nullptr) seal();
}

/// Calls that are undated and ready are made as any others, so that a stalled renderer does not pile them up.
bool Timeline::can_be_queued(const Batch& batch) const noexcept {
  bool ready = true;
  int count = 0;
  batch.calls.for_each([&](const Call& call) {
    ++count;
    if (call.command.op != Op::play || !batch.needs_sounds) return;
    const Source& source = *control_.voices[call.command.target].source;
    ready = ready && source.kind != Source::Kind::stream && source.load_state() != LoadState::loading;
  });
  return ready && count <= 512;
}

void Timeline::seal() {
  if (open_.front() == nullptr) return;
  if (!std::exchange(must_book_, false) && open_.front()->next == nullptr && can_be_queued(*open_.front())) {
    Batch& batch = *open_.pop();
    batch.claim(Batch::State::run);
    batch.holders = 1;
    ++batches_out_;
    const Outbox::Hold hold(control_.outbox);
    batch.calls.for_each([&](const Call& call) { control_.make(call, batch.key.frame, false); });
    release(batch);
  } else {
    open_.for_each([&](Batch& batch) {
      batch.holders = 2;
      ++batches_out_;
      booked_.push(batch);
      if (batch.sync) synced_.push_back(&batch);
    });
    control_.link.booked.give(open_);
  }
  refresh();
}

Batch* Timeline::find(std::uint64_t cue) noexcept {
  Batch* batch = batches_.at(cue % (1U << cue_index_bits));
  return batch != nullptr && batch->key.serial != 0 && cue_of(*batch) == cue ? batch : nullptr;
}

bool Timeline::cancel(std::uint64_t cue) {
  Batch* batch = find(cue);
  if (batch == nullptr || !batch->is(Batch::State::waiting)) return false;
  bool any = false;
  for (; batch != nullptr; batch = find(cue)) {
    cue = batch->sibling;
    any |= cancel(*batch);
  }
  return any;
}

bool Timeline::cancel(Batch& batch, Reason reason) {
  if (!batch.claim(Batch::State::cancelled)) return false;
  // The commands that follow may reach the renderer for plays that are still open.
  must_book_ |= scope_ != nullptr;
  waits_seen_.reset();
  const bool was_counting = std::exchange(counting_, true);
  control_.link.cancellations.fetch_add(1, std::memory_order_relaxed);
  control_.unmake(batch.calls, reason);
  counting_ = was_counting;
  return true;
}

void Timeline::catch_up() {
  // Counting a call can run the game's destructors, which may come back here.
  if (scope_ != nullptr || std::exchange(counting_, true)) return;
  Link& link = control_.link;
  present_ = control_.clock();
  if (const std::uint32_t waits = link.waits_ended.load(std::memory_order_acquire);
      std::exchange(waits_seen_, waits) != waits) {
    for (auto all = std::exchange(loading_, BatchHeap<Side::control>()); all.top() != nullptr;)
      count(all.pop());
  }
  while (booked_.top() != nullptr && booked_.top()->key.frame <= present_) count(booked_.pop());
  booked_.purge(link.cancellations.load(std::memory_order_relaxed), [&](Batch& batch) { release(batch); });
  Line<Batch> spent;
  link.spent.take(spent);
  while (Batch* batch = spent.pop()) release(*batch);
  counting_ = false;
  refresh();
}

void Timeline::count(Batch& batch) {
  if (batch.needs_sounds && batch.is(Batch::State::waiting)) return loading_.push(batch);
  if (batch.claim_to_run()) {
    control_.outbox.mark({present_, serial_ + 1});
    batch.calls.for_each([&](const Call& call) { control_.make(call, batch.frame(), true); });
    if (batch.sync) report(batch);
  } else if (batch.is(Batch::State::dropped)) {
    control_.unmake(batch.calls, batch.dropped_for);
  }
  release(batch);
}

void Timeline::report(const Batch& batch) {
  if (batch.pointless)
    control_.warn("a synced call was made at once, since the sound that it follows has no such point");
  if (batch.missed < 0) return;
  control_.warn(
      fmt::format("a synced call was {:.3f} s late, since a sound that it plays was not ready; preload it",
                  static_cast<double>(batch.heard_at - batch.missed) / control_.options.rate));
}

void Timeline::release(Batch& batch) noexcept {
  if (--batch.holders > 0) return;
  if (batch.sync) std::erase(synced_, &batch);
  while (Call* call = batch.calls.pop()) {
    if (call->voices.sound != nullptr) control_.sounds.release(*call->voices.sound);
    calls_.give(*call);
  }
  batches_.give(batch);
  --batches_out_;
}

}  // namespace detail

void Mixer::schedule_at(Frames frame) {
  const auto held = control_->enter();
  control_->timeline.schedule_at(frame);
}

Cue Mixer::at(Frames frame, Calls calls) {
  const auto held = control_->enter();
  return cue(control_->timeline.at(frame, calls));
}

void Mixer::together(Calls calls) {
  const auto held = control_->enter();
  control_->timeline.together(calls);
}

void detail::undated(Mixer& mixer, Calls calls) {
  Control& control = Access::control(mixer);
  Control::Lock held = control.enter();
  if (!control.timeline.books()) {
    held = {};
    return calls.run();
  }
  const auto restore = [date = control.timeline.schedule_at(0)](Timeline* timeline) {
    timeline->schedule_at(date);
  };
  const std::unique_ptr<Timeline, decltype(restore)> dated_again(&control.timeline, restore);
  calls.run();
}

Cue Mixer::cue(std::uint64_t id) const noexcept {
  return id == 0 ? Cue{} : control_->handle<Cue>(id);
}

bool Cue::cancel() const {
  detail::Control* control = detail::registry::find(mixer_);
  if (control == nullptr) return false;
  // Without catching up, which would count a cue as made on the very frame that it can still be taken back.
  const auto held = control->lock();
  return control->timeline.cancel(id_);
}

}  // namespace mixtide
