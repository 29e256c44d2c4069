// From a call of play() to a voice: options, admission, the source, and the command.
#include "core/src/control/voices/acquire.hpp"
#include "core/src/internal/sound_rules.hpp"
#include "core/src/params/bus_params.hpp"
#include "core/src/sources/clip_data.hpp"
#include "core/src/sources/stream_feeder.hpp"

namespace mixtide::detail {
namespace {

[[gnu::noinline]] std::shared_ptr<Source> missing_bus(std::string_view name) {
  return failed_source({ErrorCode::not_found, "there is no bus '" + std::string(name) + "'"});
}

/// Gives a play its place, at the cost of the voice that the ruling names.
void take_place(Control& control, Slot& slot, const VoiceSpec& spec, const Newcomer& play,
                const Ruling& ruling) {
  if (ruling.victim != nullptr) {
    const Verdict verdict{ruling.outcome, ruling.reason, slot.id, hash_of(spec.sound), slot.values.priority};
    control.stop(static_cast<Slot&>(*ruling.victim), {verdict, spec.called}, default_ramp);
  }
  if (play.music) control.timeline.make_way({slot.command(Op::play)}, true);
  control.voices.pool.note_played(play);
  slot.queued = true;
  control.voices.pool.enrol(slot, spec.sound);
  control.outbox.post(slot.command(Op::play));
}

/// With `Plain`, the request is a clip to play now, and the compiler drops all that concerns the rest.
template <bool Plain>
class Launch {
 public:
  Launch(Control& control, const PlayRequest& request, const PlayOptions& given)
      : control_(control),
        request_(request),
        given_(given),
        definition_(request.sound != nullptr && request.recorded == nullptr ? request.sound->definition.get()
                                                                            : nullptr),
        file_(request.file != nullptr ? request.file : request.sound),
        now_(books() ? control.timeline.frame() : control.clock()),
        born_(std::clamp(given.start.value_or(now_), now_, std::max(now_, endless))),
        priority_(option(MIXTIDE_FIELD(priority)).value_or(0)) {}

  VoiceId run() {
    const BusName& bus_name =
        definition() != nullptr && given_.bus.empty() ? definition()->defaults.bus : given_.bus;
    bus_ = !bus_name.empty() ? find_bus(bus_name.view()) : music() ? music_bus : sfx_bus;
    if (bus_ == no_bus) return refuse({Outcome::failed, Reason::unknown_bus}, missing_bus(bus_name.view()));
    if (!all_valid(play_params, given_) || !valid(given_.cross_fade))
      return refuse({Outcome::failed, Reason::invalid_option});
    extended_ = static_cast<bool>(option(MIXTIDE_FIELD(sends)));
    if (extended_) [[unlikely]] {
      if (!valid_sends(given_.sends)) return refuse({Outcome::failed, Reason::invalid_option});
      if (const Send* lost = control_.resolve(option(MIXTIDE_FIELD(sends)), sends_.emplace(), !given_.sends))
        return refuse({Outcome::failed, Reason::unknown_bus}, missing_bus(lost->to));
    }
    // Not `|=`, for which GCC reads each flag wider than it was written, and so waits for the write.
    for_each_row(space_params, [&](const auto& param) {
      if (option(param.field)) [[unlikely]]
        extended_ = true;
    });
    if constexpr (!Plain) {
      extended_ |= option(MIXTIDE_FIELD(bpm)) || option(MIXTIDE_FIELD(markers));
      if (!valid_markers(given_.markers) || !valid(given_.follow))
        return refuse({Outcome::failed, Reason::invalid_option});
      if (const Result<> own = given_.layers || given_.parameters ? check_own() : Result<>(); !own)
        return refuse({Outcome::failed, Reason::invalid_option}, failed_source(own.error()));
    }
    // Nothing is taken from another voice until this one's sound has been found too.
    Newcomer play;
    describe(play);
    const Ruling ruling = books() ? Ruling{} : control_.voices.pool.rule(play);
    if (ruling.rejected()) return refuse({ruling.outcome, ruling.reason});
    if (!control_.voices.has_room()) return refuse({Outcome::rejected, Reason::pool_full});

    if (books() && definition() != nullptr) picks_ = control_.sounds.before_picks(*sound());
    const Region region = make_region();
    std::shared_ptr<Source> source = acquire();
    if (!source || source->load_state() == LoadState::failed) {
      return refuse({Outcome::failed, Reason::unreadable}, std::move(source));
    }
    if (!Plain && !source->attach(region, control_.link.size.channels > 2))
      return refuse({Outcome::failed, Reason::invalid_option});
    if (Plain || !(given_.layers || given_.parameters)) return start(std::move(source), region, play, ruling);
    VoiceId id = 0;
    control_.as_one([&] {
      id = start(std::move(source), region, play, ruling);
      if (Slot* slot = control_.voices.find(id))
        static_cast<void>(control_.set_own(*slot, given_, {}, Seconds(0)));
    });
    return id;
  }

 private:
  Sound* sound() const noexcept { return Plain ? nullptr : request_.sound; }
  const SoundDefinition* definition() const noexcept { return Plain ? nullptr : definition_; }
  bool music() const noexcept { return !Plain && request_.music; }
  bool books() const noexcept { return !Plain && control_.timeline.books(); }

  template <class Field>
  const auto& option(Field field) const noexcept {
    return definition() == nullptr || field(given_) ? field(given_) : field(definition()->defaults);
  }

  /// What it is made of, if that is several files.
  const SoundDefinition* arranged() const noexcept {
    if (!Plain && request_.recorded != nullptr)
      return request_.recorded->parts ? &*request_.recorded->parts : nullptr;
    return definition() != nullptr && is_arranged(*definition()) ? definition() : nullptr;
  }

  Result<> check_own() const {
    std::vector<std::string_view> layers;
    for (std::size_t i = 0; arranged() != nullptr && i < arranged()->layers.size(); ++i)
      layers.emplace_back(arranged()->layers[i].name);
    return control_.check_own(given_, layers);
  }

  BusId find_bus(std::string_view name) const {
    const BusRecord* bus = control_.buses.view().find(name);
    // A definition follows a bus that is removed, and so must a play of it that is dated after the removal.
    if (bus == nullptr && given_.bus.empty()) bus = control_.buses.model().find(name);
    return bus != nullptr ? bus->id : no_bus;
  }

  /// Field by field: a copy of the whole would stall on the stores just made.
  void describe(Newcomer& play) const noexcept {
    play.priority = priority_;
    play.music = music();
    play.sound = sound();
    play.max_instances = definition() != nullptr ? definition()->max_instances : 0;
    play.cooldown =
        definition() != nullptr ? to_frames(definition()->cooldown.count(), control_.options.rate) : 0;
    play.called = now_;
    play.start = born_;
    play.in_earshot = true;
    // Distance costs a root, so it is only looked at where it has a say.
    const auto& position = option(MIXTIDE_FIELD(position));
    if (position && !music() && (definition() != nullptr || control_.voices.pool.full())) {
      VoiceValues place = control_.link.usual;
      for_each_row(voice_params, [&](const auto& param) {
        if (param.ranks && option(param.field)) param.field(place) = clamped(param, *option(param.field));
      });
      play.in_earshot = control_.voices.pool.reach(place) >= audible_floor;
    }
  }

  VoiceId refuse(const Verdict& verdict, std::shared_ptr<Source> cause = nullptr) {
    const VoiceId id = control_.voices.id_without_slot();
    if (control_.count_end(verdict.outcome, false)) {
      control_.events.push(
          EndRecord{id, {verdict, -1, born_}, SoundRef(sound()), bus_, priority_, nullptr, std::move(cause)});
    }
    return id;
  }

  Region make_region() const noexcept {
    if (request_.custom != nullptr) return {};
    const auto seconds = [](const std::optional<Seconds>& time, double none) {
      return time ? std::max(time->count(), 0.0) : none;
    };
    const bool own_loop = arranged() != nullptr && arranged()->playlist;
    return {seconds(option(MIXTIDE_FIELD(offset)), 0),
            own_loop ? -1 : seconds(option(MIXTIDE_FIELD(loop_start)), -1),
            own_loop ? -1 : seconds(option(MIXTIDE_FIELD(loop_end)), -1),
            option(MIXTIDE_FIELD(loop)).value_or(music()),
            !Plain && request_.recorded != nullptr ? request_.recorded->lead.value_or(0) : 0};
  }

  std::shared_ptr<Source> acquire() {
    if (Plain) return Access::data(*request_.clip);
    if (request_.clip != nullptr) return source_of(control_, *request_.clip);
    if (request_.stream != nullptr)
      return *request_.stream ? Access::feeder(*request_.stream)->pages() : nullptr;
    if (request_.custom != nullptr) return source_of(control_, std::move(*request_.custom));
    if (control_.library == nullptr) return nullptr;
    const Holding holding{option(MIXTIDE_FIELD(compressed)).value_or(false),
                          option(MIXTIDE_FIELD(stream)).value_or(music())};
    if (arranged() != nullptr) {
      parts_ = std::make_unique<action::Recorded>(
          request_.recorded != nullptr ? *request_.recorded : pick_parts(control_.sounds, *sound()));
      return source_of(control_, *parts_, holding);
    }
    if (definition() != nullptr) file_ = &control_.sounds.pick_file(*sound());
    return source_of(control_, file_->name, holding);
  }

  Timing make_timing(Slot& slot) const {
    slot.markers = given_.markers            ? std::make_shared<const Markers>(in_order(*given_.markers))
                   : definition() != nullptr ? sound()->markers
                                             : nullptr;
    const auto given = [&](const auto& param) { return clamped(param, option(param.field)); };
    const auto& [bpm, per_bar, first] = tempo_params;
    return {given(bpm) ? 60 / *given(bpm) : 0, given(first).value_or(Seconds(0)).count(),
            given(per_bar).value_or(Timing{}.per_bar), slot.markers.get(), given(bpm).value_or(0)};
  }

  /// Each value goes to both at once. Copying from one to the other would stall on the stores just made.
  void fill(VoiceSpec& spec, Slot& slot, const Region& region) const {
    const VoiceValues& usual = control_.link.usual;
    // Unless the slot's last tenant had any of the rare values, they are at their defaults already.
    const bool with_rare = extended_ || slot.values.extended;
    if (with_rare) {
      spec.values.extended = slot.values.extended = extended_;
      spec.values.sends = slot.values.sends = sends_.value_or(VoiceSendGains{});
      spec.values.timing = slot.values.timing = Plain ? Timing{} : make_timing(slot);
    }
    for_each_row(voice_params, [&](const auto& param) {
      if (param.rare && !with_rare) return;
      const auto& given = param.scaled ? param.field(given_) : option(param.field);
      const auto put = [&](VoiceValues& values) {
        if (given) {
          param.field(values) = clamped(param, *given);
        } else if constexpr (is_optional<std::remove_reference_t<decltype(param.field(values))>>) {
          param.field(values).reset();
        } else {
          param.field(values) = param.field(usual);
        }
      };
      put(spec.values);
      put(slot.values);
    });
    const auto designed = [&](const auto& param, const std::optional<Range>& range) {
      return clamped(
          param, range ? control_.sounds.pick(*range) : param.field(definition()->defaults).value_or(1.0f));
    };
    spec.design = definition() == nullptr
                      ? Design{}
                      : Design{designed(std::get<voice_param("volume")>(voice_params), definition()->volume),
                               designed(std::get<voice_param("pitch")>(voice_params), definition()->pitch)};
    slot.design_volume = spec.design.volume;
    spec.values.loop = slot.values.loop = region.loop;
    spec.region = {region.offset, region.loop_start, region.loop_end, region.loop, region.lead};
    slot.seek = {region.offset, 0};

    spec.id = slot.id;
    spec.sound = sound();
    spec.file = file_;
    spec.called = now_;
    spec.start = slot.born = born_;
    spec.due = given_.start                              ? std::clamp(*given_.start, -endless, endless)
               : books() && control_.timeline.punctual() ? now_
                                                         : endless;
    slot.follows_definition = definition() != nullptr && given_.bus.empty();
    if (sound() != nullptr) {
      slot.sound = SoundRef(sound());
      slot.file = SoundRef(file_);
    }
    spec.bus = slot.bus = bus_;
    spec.music = slot.music = music();
    const int cross_fade = music() ? std::max(control_.ramp(given_.cross_fade), 0) : 0;
    const Over& fade_in = option(MIXTIDE_FIELD(fade_in));
    spec.cross_fade = cross_fade;
    spec.curve = option(MIXTIDE_FIELD(curve)).value_or(FadeCurve::linear);
    spec.follow = music() ? given_.follow.value_or(Follow::no) : Follow::no;
    spec.fade_in = fade_in ? std::max(control_.ramp(fade_in), 0) : cross_fade;
  }

  VoiceId start(std::shared_ptr<Source> source, const Region& region, const Newcomer& play,
                const Ruling& ruling) {
    Slot& slot = control_.voices.claim();
    const VoiceId id = slot.id;
    SharedVoice& shared = control_.link.voices[slot_of(id)];
    fill(shared.spec, slot, region);
    shared.spec.source = source.get();
    shared.spec.cooldown = play.cooldown;
    shared.spec.max_instances = play.max_instances;
    shared.began.set(-1);
    if (region.loop || (!Plain && source->kind == Source::Kind::stream)) {
      slot.watched = true;
      ++control_.watched_voices;
    }
    for (std::size_t i = 0; !Plain && source->layers != nullptr && i < source->layers->layers.size(); ++i)
      slot.layers[i] = source->layers->layers[i].level.value();
    slot.source = std::move(source);
    if (given_.on_end) slot.on_end = given_.on_end;
    if (option(MIXTIDE_FIELD(position))) control_.listener_missed = true;
    if (control_.journal)
      control_.journal->note_play(shared.spec, request_.clip, slot.markers, std::move(parts_));

    const bool cooling = definition() != nullptr && books() && play.too_soon_after(sound()->last_expected);
    if (definition() != nullptr && play.in_earshot) sound()->last_expected = born_;
    if (!Plain && picks_.sound != nullptr) {
      control_.sounds.after_picks(picks_);
      // It will be rejected, unless an earlier play is cancelled first.
      if (cooling) control_.sounds.undo(picks_);
      if (!cooling) slot.picks = picks_;
    }
    slot.booked = books();
    if (!books()) {
      take_place(control_, slot, shared.spec, play, ruling);
      return id;
    }
    slot.queued = false;
    shared.booked.store(generation_of(id), std::memory_order_release);
    control_.timeline.book(slot.command(Op::play));
    return id;
  }

  Control& control_;
  const PlayRequest& request_;
  const PlayOptions& given_;
  const SoundDefinition* definition_;
  const Sound* file_;
  Frames now_;
  Frames born_;
  int priority_;
  BusId bus_ = no_bus;
  bool extended_ = false;
  std::optional<VoiceSendGains> sends_;
  Picks picks_;
  std::unique_ptr<action::Recorded> parts_;
};

template <bool Plain>
VoiceId launch(Control& control, const PlayRequest& request, const PlayOptions& given) {
  if (control.outbox.renderer_full()) control.outbox.drain();
  if (control.link.retired.waiting()) control.collect();
  return Launch<Plain>(control, request, given).run();
}

}  // namespace

[[gnu::noinline]] VoiceId Control::play(const PlayRequest& request, const PlayOptions& given) {
  return launch<false>(*this, request, given);
}

MIXTIDE_FLATTEN VoiceId Control::play(const Clip& clip, const PlayOptions& given) {
  if (timeline.books() || (clip && Access::data(clip)->file) || given.bpm || given.markers || given.layers ||
      given.parameters) [[unlikely]]
    return play(PlayRequest{.clip = &clip}, given);
  return launch<true>(*this, {.clip = &clip}, given);
}

void Control::admit(Slot& slot, bool dated) {
  slot.booked = false;
  if (slot.stopped) return;
  const Newcomer play = voices.pool.newcomer(spec(slot), slot.values);
  if (dated) {
    // The renderer has ruled on it, and will hand back whichever voice lost.
    voices.pool.enrol(slot, play.sound);
    if (play.sound != nullptr && !play.too_soon_after(play.sound->of(Side::control).last_played))
      voices.pool.note_played(play);
    return;
  }
  link.voices[slot_of(slot.id)].booked.store(-1, std::memory_order_relaxed);
  const Ruling ruling = voices.pool.rule(play);
  ruling.rejected() ? finish(slot, {{ruling.outcome, ruling.reason}, -1, play.start})
                    : take_place(*this, slot, spec(slot), play, ruling);
}

}  // namespace mixtide::detail
