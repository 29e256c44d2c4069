#include "core/src/control/journal/journal.hpp"

#include <algorithm>
#include <utility>

#include "core/src/control/control.hpp"
#include "core/src/params/effect_params.hpp"

namespace mixtide::detail {
namespace {

/// An effect that only code can make keeps its place, but is not kept alive.
BusSettings without_objects(BusSettings edit) {
  for (std::size_t i = 0; edit.effects && i < edit.effects->size(); ++i) {
    Effect& effect = (*edit.effects)[i];
    if (lives_in_code(effect)) effect = CustomInsert();
    if (auto* convolution = std::get_if<Convolution>(&effect)) convolution->response = {};
  }
  return edit;
}

}  // namespace

void Journal::note_play(const VoiceSpec& spec, const Clip* clip, std::shared_ptr<const Markers> markers,
                        std::unique_ptr<action::Recorded> parts) {
  // Without update() the renderer's side overflows, and nothing more is worth keeping.
  if (fresh_plays_.size() < Link::journal_capacity)
    fresh_plays_.push_back({spec, spec.source->kind, clip != nullptr ? *clip : Clip{}, SoundRef(spec.file),
                            SoundRef(spec.sound), std::move(markers), std::move(parts)});
}

void Journal::note_end(VoiceId id) {
  if (fresh_plays_.size() < Link::journal_capacity)
    fresh_plays_.push_back({.spec = {.id = id}, .ended = true});
}

void Journal::note_edit(const BusEdit& edit) {
  std::vector<BusChange>& noted = edits_[edit.serial];
  noted.clear();
  for (const BusChange& change : edit.changes)
    noted.push_back({.bus = change.bus,
                     .creates = change.creates,
                     .inherited = change.inherited,
                     .said = without_objects(change.said),
                     .cleared = change.cleared});
}

std::vector<Change> Journal::read(const BusModel& buses) {
  std::vector<std::uint32_t> ended;
  for (Play& play : fresh_plays_) {
    if (play.ended) ended.push_back(generation_of(play.spec.id));
    if (!play.ended) plays_[generation_of(play.spec.id)] = std::move(play);
  }
  fresh_plays_.clear();

  std::vector<JournalEntry> entries(link_.journal->waiting());
  entries.resize(link_.journal->pop(entries));
  for (const JournalEntry& entry : entries) {
    const Command& command = entry.command;
    if (for_hearing(command.op)) {
      read_hearing(entry);
    } else if (for_drives(command.op)) {
      read_drives(entry);
    } else {
      for_voice(command.op) ? read_voice(entry) : read_bus(entry);
    }
  }
  for (const std::uint32_t generation : ended) plays_.erase(generation);
  for (const std::uint32_t serial : std::exchange(edits_done_, {})) edits_.erase(serial);

  if (link_.journal_overflowed.get()) {
    link_.journal_overflowed.set(false);
    // Whichever entries were lost, later changes must find their buses.
    std::vector<BusChange> all;
    for (const BusRecord* bus : buses.buses())
      all.push_back({.bus = bus->id, .said = without_objects(bus->settings)});
    read_edit(link_.clock, {}, std::move(all), EditPart::whole);
    note_gap(link_.clock, "update() was called too seldom, and commands went unrecorded");
  }
  std::ranges::move(std::exchange(gaps_, {}), std::back_inserter(out_));
  return std::exchange(out_, {});
}

void Journal::read_hearing(const JournalEntry& entry) {
  const Command& command = entry.command;
  if (command.op == Op::speakers) {
    out_.push_back(
        {entry.frame, action::Switch{command.payload<bool>() ? Speakers::headphones : Speakers::stereo,
                                     over(command.ramp)}});
    return;
  }
  action::Listen& move = moves_[command.target];
  if (command.op == Op::listener_vector) {
    const std::array vectors{&move.forward, &move.up, &move.velocity, &move.focus};
    *vectors[command.generation] = command.payload<std::optional<Position>>();
    if (command.generation == listener_forward) move.no_forward = !move.forward;
    if (command.generation == listener_focus) move.no_focus = !move.focus;
    return;
  }
  move.position = command.payload<ListenerPlace>().position;
  move.angle = command.payload<ListenerPlace>().angle;
  move.over = over(command.ramp);
  if (command.target != 0) move.index = static_cast<int>(command.target);
  if ((command.generation & listener_disabled) != 0) move.enabled = false;
  out_.push_back({entry.frame, std::exchange(move, {})});
}

void Journal::read_drives(const JournalEntry& entry) {
  const Command& command = entry.command;
  if (command.op == Op::drives) {
    programs_.erase(programs_.begin(), programs_.lower_bound(command.generation));
    if (programs_.contains(command.generation))
      out_.push_back({entry.frame, action::Links{programs_.begin()->second->said, over(command.ramp)}});
  } else if (const DriveInput* input = input_at(command.target)) {
    const auto value = command.payload<float>();
    out_.push_back({entry.frame, input->snapshot
                                     ? Action(action::Snapshot{input->name, value, over(command.ramp)})
                                     : action::SetParameter{input->name, value, over(command.ramp)}});
  }
}

/// Null unless the program in force has it.
const DriveInput* Journal::input_at(std::size_t index) const noexcept {
  if (programs_.empty()) return nullptr;
  const std::vector<DriveInput>& inputs = programs_.begin()->second->inputs;
  return index < inputs.size() && inputs[index].defined ? &inputs[index] : nullptr;
}

/// Those whose buses are still there.
Sends Journal::describe(const VoiceSendGains& gains) const {
  std::vector<Send> sends;
  for (const auto& [to, gain] : gains) {
    if (const KnownBus& bus = buses_[index_of(to)]; to != no_bus && bus.id == to && !bus.removed)
      sends.push_back({bus.name, gain});
  }
  return sends;
}

void Journal::read_voice(const JournalEntry& entry) {
  const Command& command = entry.command;
  const auto found = plays_.find(command.generation);
  if (found == plays_.end()) return;
  Play& play = found->second;
  const auto tell_voice = [&](const Command& told) {
    if (told.op == Op::first_sends || told.op == Op::sends) store(told, play.spec.values);
    if (told.op == Op::ending && !told.payload<Leaving>().join) {
      play.leaves_on = told.payload<Leaving>().frame;
      return;
    }
    if (told.op == Op::first_sends ||
        (own_value_of(told.op) >= 0 && input_at(told.payload<OwnValue>().input) == nullptr))
      return;
    out_.push_back({.frame = entry.frame, .what = describe(told, play), .voice = play.spec.id});
    if (told.op == Op::stop) play.leaves_on = 0;
  };
  if (command.op == Op::entrance) {
    VoiceSpec& spec = play.spec;
    spec.region.offset = command.payload<Entrance>().offset;
    spec.region.lead = command.payload<Entrance>().lead;
    if (spec.fade_in == spec.cross_fade) spec.fade_in = command.ramp;
    spec.cross_fade = command.ramp;
    std::erase_if(play.early, [](const Command& earlier) { return earlier.op == Op::seek; });
    return;
  }
  if (play.begun) return tell_voice(command);
  if (command.op != Op::play) {
    // Before it begins, a setter with no time of its own jumps, and so wipes out those of its kind. A
    // filter does not: it keeps a ramp that is heading the same way.
    bool wipes = command.ramp == default_ramp && command.op != Op::stop;
    with_row(voice_params, param_of(command.op),
             [&](const Param& param) { wipes = wipes && !param.clearable; });
    if (wipes) std::erase_if(play.early, [&](const Command& earlier) { return earlier.op == command.op; });
    // It cannot begin while paused, and its play says which bus it began on.
    if (command.op != Op::pause && command.op != Op::move) play.early.push_back(command);
    return;
  }

  play.begun = true;
  if (play.kind == Source::Kind::custom)
    out_.push_back({.frame = entry.frame, .gap = "a custom source played"});
  out_.push_back({.frame = entry.frame,
                  .what = describe(play, entry),
                  .voice = play.spec.id,
                  .clip = std::exchange(play.clip, {})});
  std::ranges::for_each(std::exchange(play.early, {}), tell_voice);
}

void Journal::read_bus(const JournalEntry& entry) {
  const Command& command = entry.command;
  if (command.op == Op::edit)
    return read_edit(entry.frame, over(command.ramp), edits_.at(command.generation),
                     command.payload<EditPart>());
  KnownBus& bus = buses_[index_of(command.target)];
  BusSettings edit{bus.name};
  if (command.op == Op::effect_value) {
    const auto [place, number] = command.payload<EffectValue>();
    if (place < bus.effects.size())
      set_number(bus.effects[place], static_cast<int>(command.generation), number);
    return;
  }
  if (command.op == Op::effect_tune) edit.effects = bus.effects;
  if (command.op == Op::bus_volume) edit.volume = command.payload<float>();
  if (command.op == Op::bus_pitch) edit.pitch = command.payload<float>();
  if (command.op == Op::bus_mute) edit.muted = command.payload<bool>();
  tell(entry.frame, {std::move(edit)}, over(command.ramp));
}

void Journal::read_edit(Frames frame, Over ramp, std::vector<BusChange> changes, EditPart part) {
  // The first edit makes the default buses, which every scene has.
  const bool first = buses_.front().id == no_bus;
  std::vector<BusSettings> emptied;
  std::vector<BusSettings> edits;
  for (BusChange& change : changes) {
    const BusSettings& said = change.said;
    if (!includes(part, change) || said.name.empty()) continue;
    KnownBus& bus = buses_[index_of(change.bus)];
    const bool is_new = bus.id != change.bus;
    if (is_new) bus = {change.bus, said.name};
    bus.removed |= said.remove;
    inherit(change, bus.effects);
    if (said.effects) bus.effects = *said.effects;
    if (said.effects && std::ranges::any_of(*said.effects, is_custom))
      out_.push_back(
          {.frame = frame,
           .gap = "a custom effect, or a response with no file, was put on the bus '" + said.name + "'"});
    if (change.cleared && said.effects)
      emptied.push_back({.name = said.name, .effects = std::vector<Effect>{}});
    if (first) continue;
    edits.push_back(said);
    // Without a parent, a scene's reader would suspect a slip in the name of another bus.
    if (is_new && !said.parent) edits.back().parent = "master";
  }
  tell(frame, std::move(emptied), ramp);
  tell(frame, std::move(edits), ramp);
}

void Journal::tell(Frames frame, std::vector<BusSettings> edits, Over ramp) {
  for (BusSettings& edit : edits) {
    if (edit.effects) std::erase_if(*edit.effects, is_custom);
  }
  if (!edits.empty()) out_.push_back({frame, action::Buses{std::move(edits), ramp}});
}

Action Journal::describe(const Play& play, const JournalEntry& entry) const {
  const VoiceSpec& spec = play.spec;
  const auto [frame, bus, late] = entry.command.payload<Beginning>();
  action::Play told{std::string(Sound::name_of(spec.file)), std::to_string(spec.id)};
  if (frame > entry.frame) told.start = seconds(frame);
  if (late > 0) told.late = seconds(late);
  PlayOptions& options = told.options;
  const VoiceValues values = spec.design.heard(spec.values);
  options.bus = buses_[index_of(bus)].name;
  VoiceValues usual = link_.usual;
  usual.loop = spec.music;
  if (const Sends sends = describe(values.sends); sends.size() > 0) options.sends = sends;
  for_each_row(voice_params, [&](const auto& param) {
    if (param.field(values) != param.field(usual)) param.field(options) = param.field(values);
  });
  if (spec.region.loop_start >= 0) options.loop_start = Seconds(spec.region.loop_start);
  if (spec.region.loop_end >= 0) options.loop_end = Seconds(spec.region.loop_end);
  if (spec.region.offset > 0) options.offset = Seconds(spec.region.offset);
  if (spec.fade_in > 0 || spec.music) options.fade_in = seconds(spec.fade_in);
  if ((play.kind == Source::Kind::stream) != spec.music) options.stream = !spec.music;
  if (spec.curve != FadeCurve::linear) options.curve = spec.curve;
  if (const Timing& timing = values.timing; timing.bpm > 0) {
    options.bpm = timing.bpm;
    options.beats_per_bar = timing.per_bar;
    options.first_beat = Seconds(timing.first);
  }
  if (play.markers) options.markers = *play.markers;
  if (play.parts) told.recorded = *play.parts;
  if (play.parts) told.sound.clear();
  if (play.parts || spec.sound != spec.file) told.recorded.as = Sound::name_of(spec.sound);
  if (spec.region.lead > 0) told.recorded.lead = spec.region.lead;
  if (!spec.music) return told;
  options.cross_fade = seconds(spec.cross_fade);
  return action::Music{std::move(told.sound),   std::move(told.id), std::move(options), told.start, told.late,
                       std::move(told.recorded)};
}

Action Journal::describe(const Command& command, const Play& play) const {
  const VoiceSpec& voice = play.spec;
  std::string id = std::to_string(voice.id);
  const Over ramp = over(command.ramp);
  switch (command.op) {
    case Op::fade: {
      const auto [gain, curve] = command.payload<FadeTarget>();
      return action::Fade{std::move(id), gain, ramp,
                          curve != FadeCurve::linear ? std::optional(curve) : std::nullopt};
    }
    case Op::ending: return action::Stop{.id = std::move(id), .join = true};
    case Op::seek: return action::Seek{std::move(id), Seconds(command.payload<SeekTarget>().seconds)};
    case Op::stop:
      return action::Stop{
          .id = std::move(id),
          .over = ramp,
          .start = play.leaves_on > 0 ? std::optional(seconds(play.leaves_on)) : std::nullopt};
    case Op::pause:
      if (command.payload<bool>())
        return action::Pause{.id = std::move(id), .over = ramp, .alone = voice.music};
      return action::Resume{.id = std::move(id), .over = ramp, .alone = voice.music};
    default: break;
  }
  if (own_value_of(command.op) >= 0) {
    const auto [input, value] = command.payload<OwnValue>();
    return action::SetParameter{input_at(input)->name, value, ramp, std::move(id)};
  }
  action::Set set{.id = std::move(id), .over = ramp};
  if (const int layer = layer_of(command.op); layer >= 0)
    set.to.layers = {{{play.parts->parts->layers[layer].name, command.payload<float>()}}};
  if (command.op == Op::move) set.to.bus = buses_[index_of(command.payload<BusId>())].name;
  if (command.op == Op::sends) set.to.sends = describe(voice.values.sends);
  VoiceValues values;
  store(command, values);
  values = voice.design.heard(values);
  with_row(voice_params, param_of(command.op), [&](const auto& param) {
    param.field(set.to) = param.field(values);
    if (!param.field(set.to)) set.cleared.emplace_back(param.key);
  });
  return set;
}

std::vector<Change> take_changes(Mixer& mixer) {
  Control& control = Access::control(mixer);
  const auto held = control.enter();
  if (!control.journal) return {};
  control.collect();
  for (const Slot* slot : control.voices.live()) {
    if (slot->source->kind == Source::Kind::stream && slot->source->underruns != slot->underruns_seen)
      control.journal->note_gap(control.clock(), "a stream ran out of decoded sound");
    if (slot->source->came_back_late)
      control.journal->note_gap(control.clock(), "a stream was late in coming back from being virtual");
  }
  return control.journal->read(control.buses.model());
}

}  // namespace mixtide::detail
