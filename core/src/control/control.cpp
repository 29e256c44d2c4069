// How voices stop and end, on the game thread.
#include "core/src/control/control.hpp"

#include <fmt/core.h>

#include "core/src/access.hpp"

namespace mixtide::detail {

Control::Control(MixerOptions given, Link& shared, const std::function<void()>& drain)
    : options(std::move(given)),
      link(shared),
      outbox(shared, drain),
      voices(options, shared.size),
      journal(shared.journal ? std::make_unique<Journal>(shared) : nullptr),
      buses(shared, outbox, journal.get()),
      sounds(options.seed),
      events(shared.size.slots, drain != nullptr) {}

void Control::collect() {
  // One at a time, since freeing a slot runs the game's destructors, which may come back here.
  for (Retired retired; link.retired.pop({&retired, 1}) != 0;) finish(voices[retired.slot], retired);
}

void Control::stop(Slot& slot, const Verdict& verdict, int frames) {
  const int length = std::max(frames, link.size.declick);
  if (slot.stopped && length >= slot.stop_ramp && !slot.in_pool) return;
  if (!slot.stopped) {
    slot.verdict = verdict;
    slot.verdict_frame = now();
  }
  slot.stop_ramp = length;
  voices.mark_stopped(slot, length > link.size.glide);
  if (outbox.holds_play(slot_of(slot.id))) return finish(slot, {.ending = Ending::stopped, .end = clock()});
  outbox.post(slot.command(Op::stop, length == link.size.declick ? default_ramp : length));
}

void Control::sync_pause(Slot& slot, int frames) noexcept {
  const bool held = slot.paused || buses.holds(slot.bus);
  if (std::exchange(slot.held, held) != held) outbox.post(slot.command(Op::pause, frames).with(held));
}

void Control::finish(Slot& slot, const Retired& retired) {
  Verdict verdict;
  if (retired.ending == Ending::replaced) verdict = {Outcome::stopped, Reason::replaced};
  if (retired.ending == Ending::failed) verdict = {Outcome::failed, Reason::unreadable};
  const bool ended_first = retired.ending != Ending::stopped && retired.end <= slot.verdict_frame;
  if (slot.stopped && !ended_first) verdict = slot.verdict;

  if (slot.watched) watch(slot);
  watched_voices -= static_cast<int>(std::exchange(slot.watched, false));
  if (journal) journal->note_end(slot.id);
  if (journal && verdict.outcome == Outcome::failed && retired.start >= 0)
    journal->note_gap(retired.end, "a stream failed");

  std::shared_ptr<Source> source = std::move(slot.source);
  EndRecord record{slot.id, verdict, slot.sound, slot.bus, slot.priority, retired.start, retired.end};
  record.on_end.swap(slot.on_end);
  source->detach();
  if (verdict.outcome == Outcome::failed) record.failed_source = source;
  outbox.forget(slot_of(slot.id));
  voices.free(slot);
  report_end(std::move(record));
}

void Control::report_end(EndRecord&& record) {
  const Outcome outcome = record.verdict.outcome;
  totals.stolen += static_cast<int>(outcome == Outcome::stolen);
  totals.rejected += static_cast<int>(outcome == Outcome::rejected);
  const bool wanted = options.on_event || !observers.empty() ||
                      (outcome == Outcome::finished && record.on_end) ||
                      (outcome == Outcome::failed && options.log);
  if (wanted) events.push(std::move(record));
}

void Control::warn(std::string message) {
  events.push(Event{.kind = EventKind::warning, .message = std::move(message), .frame = clock()});
}

/// Reports what can only be known later: a loop that does not fit its sound, and a stream's underruns.
void Control::watch(Slot& slot) {
  const Source& source = *slot.source;
  if (source.load_state() == LoadState::loading) return;
  const std::string_view name = slot.file != nullptr ? slot.file->name : "a sound";

  if (slot.loop && source.load_state() == LoadState::ready && !std::exchange(slot.loop_checked, true)) {
    const Region& region = link.specs[slot_of(slot.id)].region;
    const Frames length = source.length;
    const LoopPoints wanted = wanted_loop(region, source.format, length);
    const LoopPoints used = PlayOrder::plan(region, source.format, length).loop;
    if (wanted != used && length != endless) {
      warn(fmt::format("{}: the loop from frame {} to {} does not fit its {} frames, so frames {} to {} loop",
                       name, wanted.start, wanted.end, length, used.start, used.end));
    }
  }

  if (source.kind != Source::Kind::stream) {
    watched_voices -= static_cast<int>(std::exchange(slot.watched, false));
  } else if (const std::uint32_t underruns = source.underruns; underruns != slot.underruns_seen) {
    totals.underruns += underruns - std::exchange(slot.underruns_seen, underruns);
    const std::string message = fmt::format("{}: the stream ran out of decoded sound", name);
    if (journal) journal->note_gap(clock(), message);
    events.push(Event{.kind = EventKind::underrun,
                      .message = message,
                      .frame = clock(),
                      .voice = Access::voice(this, slot.id),
                      .sound = std::string(slot.sound != nullptr ? slot.sound->name : ""),
                      .bus = buses.settings()[slot.bus].name});
  }
}

Result<> Control::edit_buses(std::span<const BusSettings> edits, Over over) {
  if (!finite(over)) return Error(ErrorCode::invalid_argument, "the time for a bus edit is NaN or infinite");
  Result<> result = buses.edit(edits, ramp(over));
  // A bus may have come under a paused one, or out from under it.
  if (result && std::ranges::any_of(edits, [](const BusSettings& edit) { return edit.parent.has_value(); })) {
    for_each_voice([&](Slot& slot) { sync_pause(slot, default_ramp); });
  }
  return result;
}

}  // namespace mixtide::detail
