#include "core/src/control/journal/journal.hpp"

#include <algorithm>
#include <utility>

#include "core/src/access.hpp"
#include "core/src/control/control.hpp"

namespace mixtide::detail {

void Journal::note_play(VoiceId id, const VoiceSpec& spec, std::string_view file, const Clip* clip) {
  // Without update() the renderer's side overflows, and nothing more is worth keeping.
  if (fresh_plays_.size() < Link::journal_capacity)
    fresh_plays_.push_back({id, spec, file, spec.source->kind, clip != nullptr ? *clip : Clip{}});
}

void Journal::note_end(VoiceId id) {
  if (fresh_plays_.size() < Link::journal_capacity) fresh_plays_.push_back({.id = id, .ended = true});
}

void Journal::note_graph(std::span<const BusSettings> buses, bool complete) {
  GraphNote note{++epoch_, complete};
  for (std::size_t i = 0; i < buses.size(); ++i) {
    const BusSettings& now = buses[i];
    BusSettings before = i < noted_buses_.size() ? noted_buses_[i] : BusSettings{};
    if (std::ranges::count(cleared_, i) > 0 && !now.effects->empty()) {
      before.effects.emplace();
      note.emptied.push_back({.name = now.name, .effects = before.effects});
    }
    BusSettings edit{now.name};
    if (now.parent != before.parent) edit.parent = now.parent;
    if (now.effects != before.effects) edit.effects = now.effects;
    if (now.duck != before.duck) edit.duck = now.duck;
    if (now.sends != before.sends) edit.sends = now.sends;
    if (edit != BusSettings{now.name}) note.edits.push_back(std::move(edit));
  }
  cleared_.clear();
  noted_buses_.assign(buses.begin(), buses.end());
  graphs_.push_back(std::move(note));
}

std::vector<Change> Journal::read(std::span<const BusSettings> buses) {
  std::vector<std::uint32_t> ended;
  for (Play& play : fresh_plays_) {
    if (play.ended) ended.push_back(generation_of(play.id));
    if (!play.ended) plays_[generation_of(play.id)] = std::move(play);
  }
  fresh_plays_.clear();

  std::vector<JournalEntry> entries(link_.journal->waiting());
  entries.resize(link_.journal->pop(entries));
  std::vector<Change> out;
  for (const JournalEntry& entry : entries) {
    if (for_voice(entry.command.op)) read_voice(entry, buses, out);
    if (!for_voice(entry.command.op)) read_mixer(entry, buses, out);
  }
  for (const std::uint32_t generation : ended) plays_.erase(generation);

  if (link_.journal_overflowed.get()) {
    link_.journal_overflowed.set(false);
    // Whichever entries were lost, later changes must find their buses.
    read_graphs(epoch_, link_.clock, {}, out);
    note_gap(link_.clock, "update() was called too seldom, and commands went unrecorded");
  }
  std::ranges::move(std::exchange(gaps_, {}), std::back_inserter(out));
  return out;
}

void Journal::read_voice(const JournalEntry& entry, std::span<const BusSettings> buses,
                         std::vector<Change>& out) {
  const auto found = plays_.find(entry.command.generation);
  if (found == plays_.end()) return;
  Play& play = found->second;
  if (play.begun) return out.push_back(describe(play.id, entry, buses));
  if (entry.command.op != Op::play) {
    // Before it begins, a setter with no time of its own jumps, and so wipes out those of its kind. A
    // lowpass does not: it keeps a ramp that is heading the same way.
    if (entry.command.ramp == default_ramp && entry.command.op != Op::stop &&
        entry.command.op != Op::lowpass) {
      std::erase_if(play.early, [&](const Command& earlier) { return earlier.op == entry.command.op; });
    }
    // It cannot begin while paused, so its pauses so far have come to nothing.
    if (entry.command.op != Op::pause) play.early.push_back(entry.command);
    return;
  }

  play.begun = true;
  if (play.kind == Source::Kind::custom) out.push_back({entry.frame, change::Gap{"a custom source played"}});
  out.push_back({entry.frame, describe(play, entry.command.payload<Frames>(), buses)});
  play.clip = {};
  for (const Command& command : std::exchange(play.early, {}))
    out.push_back(describe(play.id, {entry.frame, command}, buses));
}

void Journal::read_mixer(const JournalEntry& entry, std::span<const BusSettings> buses,
                         std::vector<Change>& out) {
  const Command& command = entry.command;
  if (command.op == Op::listener) {
    out.push_back({entry.frame, change::Listen{command.payload<Listener>(), over(command.ramp)}});
  } else if (command.op != Op::graph) {
    BusSettings edit{buses[command.target].name};
    if (command.op == Op::bus_volume) edit.volume = command.payload<float>();
    if (command.op == Op::bus_mute) edit.muted = command.payload<bool>();
    out.push_back({entry.frame, change::Buses{{std::move(edit)}, over(command.ramp)}});
  } else {
    read_graphs(command.payload<std::uint64_t>(), entry.frame, over(command.ramp), out);
  }
}

void Journal::read_graphs(std::uint64_t last_epoch, Frames frame, Over over, std::vector<Change>& out) {
  const auto custom = [](const Effect& effect) {
    return std::holds_alternative<std::shared_ptr<CustomEffect>>(effect);
  };
  for (; !graphs_.empty() && graphs_.front().epoch <= last_epoch; graphs_.pop_front()) {
    GraphNote& note = graphs_.front();
    // The rest of such an edit arrives with some later update(), which no command stands for.
    if (!note.complete) out.push_back({frame, change::Gap{"a route was reversed while it still faded out"}});
    for (const BusSettings& edit : note.edits) {
      if (!edit.effects || std::ranges::none_of(*edit.effects, custom)) continue;
      out.push_back({frame, change::Gap{"a custom effect was put on the bus '" + edit.name + "'"}});
    }
    for (auto* edits : {&note.emptied, &note.edits}) {
      if (!edits->empty()) out.push_back({frame, change::Buses{std::move(*edits), over}});
    }
  }
}

change::Play Journal::describe(const Play& play, Frames start, std::span<const BusSettings> buses) const {
  const VoiceSpec& spec = play.spec;
  change::Play described{
      .voice = play.id, .file = std::string(play.file), .music = spec.music, .clip = play.clip};
  if (spec.music) described.cross_fade = seconds(spec.cross_fade);
  PlayOptions& options = described.options;
  options.bus = buses[spec.bus].name;
  options.start = start;
  options.loop = spec.region.loop;
  if (spec.volume != 1) options.volume = spec.volume;
  if (spec.pan != 0) options.pan = spec.pan;
  if (spec.pitch != 1) options.pitch = spec.pitch;
  if (spec.region.loop_start >= 0) options.loop_start = Seconds(spec.region.loop_start);
  if (spec.region.loop_end >= 0) options.loop_end = Seconds(spec.region.loop_end);
  if (spec.priority != 0) options.priority = spec.priority;
  if (spec.region.offset > 0) options.offset = Seconds(spec.region.offset);
  if (spec.fade_in > 0 || spec.music) options.fade_in = seconds(spec.fade_in);
  if (play.kind == Source::Kind::stream) options.stream = true;
  if (spec.lowpass > 0) options.lowpass = spec.lowpass;
  if (spec.spatial) options.position = spec.position;
  if (spec.falloff != Falloff{}) {
    options.min_distance = spec.falloff.min_distance;
    options.max_distance = spec.falloff.max_distance;
    options.attenuation = spec.falloff.attenuation;
    options.rolloff = spec.falloff.rolloff;
  }
  return described;
}

Change Journal::describe(VoiceId id, const JournalEntry& entry, std::span<const BusSettings> buses) const {
  const Command& command = entry.command;
  const auto value = command.payload<float>();
  change::Set set{.voice = id, .over = over(command.ramp)};
  switch (command.op) {
    case Op::fade: return {entry.frame, change::Fade{id, value, set.over}};
    case Op::seek: return {entry.frame, change::Seek{id, Seconds(command.payload<SeekTarget>().seconds)}};
    case Op::stop: return {entry.frame, change::Stop{id, set.over}};
    case Op::pause: return {entry.frame, change::Pause{id, command.payload<bool>(), set.over}};
    case Op::volume: set.volume = value; break;
    case Op::pan: set.pan = value; break;
    case Op::pitch: set.pitch = value; break;
    case Op::loop: set.loop = command.payload<bool>(); break;
    case Op::lowpass: set.lowpass.emplace(value > 0 ? std::optional(value) : std::nullopt); break;
    case Op::falloff: set.falloff = command.payload<Falloff>(); break;
    case Op::position: set.position = command.payload<Position>(); break;
    case Op::priority: set.priority = command.payload<int>(); break;
    case Op::move: set.bus = buses[command.payload<int>()].name; break;
    default: break;
  }
  return {entry.frame, std::move(set)};
}

}  // namespace mixtide::detail

std::vector<mixtide::Change> mixtide::take_changes(Mixer& mixer) {
  detail::Control& control = detail::Access::control(mixer);
  const auto held = control.lock();
  if (!control.journal) return {};
  control.collect();
  for (const detail::Slot* slot : control.voices.live()) {
    if (slot->source->kind != detail::Source::Kind::stream || slot->source->underruns == slot->underruns_seen)
      continue;
    control.journal->note_gap(control.clock(), "a stream ran out of decoded sound");
  }
  return control.journal->read(control.buses.settings());
}
