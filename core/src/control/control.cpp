// How voices stop and end, on the game thread.
#include "core/src/control/control.hpp"

#include <fmt/core.h>

namespace mixtide::detail {

Control::Control(MixerOptions given, Link& shared, RendererPort& port, const MixerSetup& setup)
    : options(std::move(given)),
      link(shared),
      renderer(port),
      library(setup.library),
      sounds(options.seed),
      journal(setup.journal ? std::make_unique<Journal>(shared) : nullptr),
      timeline(*this),
      outbox(*this, setup.lockstep),
      voices(options, shared, port, outbox),
      loans(shared, journal.get()),
      buses(*this),
      drives(*this),
      events(shared.size.slots, setup.lockstep) {
  static_cast<void>(buses.edit(default_buses(), 0));
}

void Control::collect() {
  link.retired.take(retired_);
  // One at a time, since freeing a slot runs the game's destructors, which may come back here.
  while (const SharedVoice* voice = retired_.pop()) finish(voices[slot_of(voice->spec.id)], voice->ending);
}

void Control::stop(Slot& slot, const Sentence& sentence, int frames, bool dated) {
  const int length = std::max(frames, link.size.declick);
  if (slot.stopped && length >= slot.stop_frames && !slot.in_pool) return;
  slot.stop_frames = slot.stopped ? std::min(slot.stop_frames, length) : length;
  if (!slot.stopped) slot.sentence = sentence;
  voices.pool.stop(slot, length > link.size.glide);
  // Else a stalled renderer would keep every stream open. A lockstep one may yet begin it, to fade it out.
  if (!dated && slot.source->kind == Source::Kind::stream &&
      (length == link.size.declick || !outbox.lockstep()))
    slot.source->give_up();
  if (slot.play_held()) return finish(slot, {slot.sentence.verdict, -1, clock()});
  outbox.post(
      slot.command(Op::stop, slot.stop_frames == link.size.declick ? default_ramp : slot.stop_frames));
}

void Control::finish(Slot& slot, Ending ending) {
  const Outcome outcome = ending.verdict.outcome;
  // The renderer has the last word on whose place a dated play takes.
  if (outcome != Outcome::stolen && outcome != Outcome::rejected && slot.stopped &&
      slot.sentence.stands(ending))
    ending.verdict = slot.sentence.verdict;
  if (outcome == Outcome::rejected && slot.picks.sound != nullptr) sounds.undo(slot.picks);
  const bool failed = ending.verdict.outcome == Outcome::failed;

  if (slot.values.extended || slot.source->kind != Source::Kind::clip ||
      (ending.start >= 0 && slot.source->marked)) {
    take_passings();
    slot.markers.reset();
  }
  if (slot.watched) watch(slot);
  watched_voices -= static_cast<int>(std::exchange(slot.watched, false));
  if (journal) journal->note_end(slot.id);
  if (journal && failed && ending.start >= 0) journal->note_gap(ending.end, "a stream failed");

  std::shared_ptr<Source> source = std::move(slot.source);
  const SoundRef file = std::move(slot.file);
  EndRecord record{slot.id, ending, std::move(slot.sound), slot.bus, slot.values.priority};
  if (ending.verdict.rival_sound != 0)
    record.rival_sound = SoundRef(sounds.find_by_hash(ending.verdict.rival_sound));
  record.on_end.swap(slot.on_end);
  source->detach();
  if (failed) record.failed_source = source;
  outbox.forget(slot);
  voices.free(slot);
  if (count_end(ending.verdict.outcome, record.on_end != nullptr)) events.push(std::move(record));
}

void Control::warn(std::string message) {
  events.push(Event{.kind = EventKind::warning, .message = std::move(message), .frame = clock()});
}

void Control::take_passings() {
  for (Passing passing{}; link.passings.pop(std::span(&passing, 1)) > 0;) {
    const Slot* slot = voices.find(passing.voice);
    if (slot == nullptr || (!options.on_event && observers.empty())) continue;
    const int per_bar = slot->values.timing.per_bar;
    events.push(Event{.kind = passing.marker != nullptr ? EventKind::marker : EventKind::beat,
                      .frame = passing.frame,
                      .voice = handle<Voice>(slot->id),
                      .sound = std::string(Sound::name_of(slot->sound.get())),
                      .bus = buses.name_of(slot->bus),
                      .beat = passing.beat,
                      .bar = passing.beat / per_bar,
                      .beat_in_bar = static_cast<int>(passing.beat % per_bar),
                      .marker = passing.marker != nullptr ? passing.marker->name : ""});
  }
}

/// Reports what can only be known later: a loop that does not fit its sound, and a stream's underruns.
void Control::watch(Slot& slot) {
  const Source& source = *slot.source;
  if (source.load_state() == LoadState::loading) return;
  const std::string_view name = Sound::name_of(spec(slot).file, "a sound");

  if (slot.values.loop && source.load_state() == LoadState::ready &&
      !std::exchange(slot.loop_checked, true)) {
    const Region& region = spec(slot).region;
    const Frames length = source.length;
    const LoopPoints wanted = wanted_loop(region, source.format, length);
    const LoopPoints used = PlayOrder::plan(region, source.format, length).loop;
    if (wanted != used && length != endless) {
      warn(fmt::format("{}: the loop from frame {} to {} does not fit its {} frames, so frames {} to {} loop",
                       name, wanted.start, wanted.end, length, used.start, used.end));
    }
  }

  if (journal && slot.source->came_back_late.exchange(false))
    journal->note_gap(clock(),
                      fmt::format("{}: the stream was late in coming back from being virtual", name));
  if (source.kind != Source::Kind::stream) {
    watched_voices -= static_cast<int>(std::exchange(slot.watched, false));
  } else if (const std::uint32_t underruns = source.underruns; underruns != slot.underruns_seen) {
    totals.underruns += underruns - std::exchange(slot.underruns_seen, underruns);
    const std::string message = fmt::format("{}: the stream ran out of decoded sound", name);
    if (journal) journal->note_gap(clock(), message);
    events.push(Event{.kind = EventKind::underrun,
                      .message = message,
                      .frame = clock(),
                      .voice = handle<Voice>(slot.id),
                      .sound = std::string(Sound::name_of(spec(slot).sound)),
                      .bus = buses.name_of(slot.bus)});
  }
}

}  // namespace mixtide::detail
