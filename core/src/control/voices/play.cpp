// From a call of play() to a voice: options, admission, the source, and the command.
#include <climits>

#include "core/src/access.hpp"
#include "core/src/control/control.hpp"
#include "core/src/sources/clip_data.hpp"
#include "core/src/sources/pulled_source.hpp"
#include "core/src/sources/stream_feeder.hpp"

namespace mixtide::detail {
namespace {

/// A source that only says why a play failed.
std::shared_ptr<Source> failed_source(Error cause) {
  auto source = std::make_shared<ClipData>();
  source->fail(std::move(cause));
  return source;
}

[[gnu::noinline]] std::shared_ptr<Source> missing_bus(std::string_view name) {
  return failed_source({ErrorCode::not_found, "there is no bus '" + std::string(name) + "'"});
}

/// With `Plain`, the request is a clip and nothing else, and the compiler drops all that concerns the rest.
template <bool Plain>
class Launch {
 public:
  Launch(Control& control, const PlayRequest& request, const PlayOptions& given)
      : control_(control),
        request_(request),
        given_(given),
        definition_(request.sound != nullptr && request.sound->definition ? &*request.sound->definition
                                                                          : nullptr),
        file_(request.sound),
        now_(control.now()),
        born_(std::clamp(given.start.value_or(now_), now_, std::max(now_, endless))),
        priority_(option(&PlayOptions::priority).value_or(0)) {}

  VoiceId run() {
    const BusName& bus_name =
        definition() != nullptr && given_.bus.empty() ? definition()->defaults.bus : given_.bus;
    bus_ = !bus_name.empty()    ? control_.buses.find(bus_name.view())
           : music() != nullptr ? BusTable::music
                                : BusTable::sfx;
    if (bus_ < 0) return refuse({Outcome::failed, Reason::unknown_bus}, missing_bus(bus_name.view()));
    if (!finite(given_) || (music() != nullptr && !finite(music()->cross_fade))) {
      return refuse({Outcome::failed, Reason::invalid_option});
    }
    if (cooling_down()) return refuse({Outcome::rejected, Reason::cooldown});
    if (!find_room()) return refuse({Outcome::rejected, Reason::pool_full});

    const Region region = make_region();
    std::shared_ptr<Source> source = acquire();
    if (!source || source->load_state() == LoadState::failed) {
      return refuse({Outcome::failed, Reason::unreadable}, std::move(source));
    }
    if (!Plain && !source->attach(region)) return refuse({Outcome::failed, Reason::invalid_option});
    return start(std::move(source), region);
  }

 private:
  Sound* sound() const noexcept { return Plain ? nullptr : request_.sound; }
  const SoundDefinition* definition() const noexcept { return Plain ? nullptr : definition_; }
  const MusicOptions* music() const noexcept { return Plain ? nullptr : request_.music; }

  template <class T>
  const std::optional<T>& option(std::optional<T> PlayOptions::* field) const noexcept {
    return definition() == nullptr || given_.*field ? given_.*field : definition()->defaults.*field;
  }
  float ranged(std::optional<float> PlayOptions::* field,
               std::optional<Range> SoundDefinition::* range) const {
    if (!(given_.*field) && definition() != nullptr && definition()->*range)
      return control_.sounds.pick(*(definition()->*range));
    return option(field).value_or(1.0f);
  }

  VoiceId refuse(const Verdict& verdict, std::shared_ptr<Source> cause = nullptr) {
    const VoiceId id = control_.voices.id_without_slot();
    control_.report_end({id, verdict, sound(), bus_, priority_, -1, born_, nullptr, std::move(cause)});
    return id;
  }

  bool cooling_down() const noexcept {
    if (definition() == nullptr || !sound()->last_played) return false;
    return std::abs(born_ - *sound()->last_played) <
           to_frames(definition()->cooldown.count(), control_.options.rate);
  }

  /// Finds whose place the play would take, if anyone's. Nothing is taken until its sound has been found too.
  bool find_room() noexcept {
    VoiceTable& voices = control_.voices;
    if (music() != nullptr && voices.music().size() == Dimensions::music_tracks) {
      victim_ = voices.music().front();
      verdict_ = {Outcome::stopped, Reason::replaced};
      return true;
    }
    if (definition() != nullptr && definition()->max_instances > 0 &&
        sound()->instances >= definition()->max_instances) {
      victim_ = sound()->oldest;
      while (victim_ != nullptr && victim_->music) victim_ = victim_->newer;
      verdict_ = {Outcome::stolen, Reason::max_instances};
      if (victim_ != nullptr) return true;
    }
    if (!voices.pool_full()) return true;
    // The steal is made now, so a start far ahead does not make the others any older.
    const Frames when = std::min(born_, now_ + control_.options.quantum);
    victim_ = voices.victim(music() != nullptr ? INT_MAX : priority_, when);
    verdict_ = {Outcome::stolen, Reason::pool_full};
    return victim_ != nullptr || music() != nullptr;
  }

  Region make_region() const noexcept {
    if (request_.custom != nullptr) return {};
    const auto seconds = [](const std::optional<Seconds>& time, double none) {
      return time ? std::max(time->count(), 0.0) : none;
    };
    return {seconds(option(&PlayOptions::offset), 0), seconds(option(&PlayOptions::loop_start), -1),
            seconds(option(&PlayOptions::loop_end), -1),
            option(&PlayOptions::loop).value_or(music() != nullptr)};
  }

  std::shared_ptr<Source> acquire() {
    if (Plain || request_.clip != nullptr) return Access::data(*request_.clip);
    if (request_.stream != nullptr)
      return *request_.stream ? Access::feeder(*request_.stream)->pages() : nullptr;
    if (request_.custom != nullptr) return acquire_custom(std::move(*request_.custom));
    if (control_.library == nullptr) return nullptr;
    if (definition() != nullptr) file_ = &control_.sounds.pick_file(*sound());
    if (option(&PlayOptions::stream).value_or(music() != nullptr)) {
      if (const Stream stream = control_.library->stream(file_->name)) return Access::feeder(stream)->pages();
    }
    Clip clip = control_.library->clip(file_->name);
    return std::move(Access::data(clip));
  }

  std::shared_ptr<Source> acquire_custom(std::shared_ptr<CustomSource> custom) const {
    if (!custom) return nullptr;
    for (const Slot* slot : control_.voices.live()) {
      if (slot->source->kind != Source::Kind::custom) continue;
      if (static_cast<const PulledSource&>(*slot->source).custom() != custom.get()) continue;
      return failed_source({ErrorCode::invalid_argument, "the custom source still feeds another voice"});
    }
    return std::make_shared<PulledSource>(std::move(custom), control_.options.rate);
  }

  Falloff falloff() const noexcept {
    const auto& near = option(&PlayOptions::min_distance);
    const auto& far = option(&PlayOptions::max_distance);
    const auto& attenuation = option(&PlayOptions::attenuation);
    const auto& rolloff = option(&PlayOptions::rolloff);
    constexpr Falloff usual;
    if (!near && !far && !attenuation && !rolloff) return usual;
    return clamp_falloff({near.value_or(usual.min_distance), far.value_or(usual.max_distance),
                          attenuation.value_or(usual.attenuation), rolloff.value_or(usual.rolloff)});
  }

  /// Each value goes to both at once. Copying from one to the other would stall on the stores just made.
  void fill(VoiceSpec& spec, Slot& slot, const Region& region) const {
    spec.start = slot.born = born_;
    spec.region = {region.offset, region.loop_start, region.loop_end, region.loop};
    slot.loop = region.loop;
    slot.seek = {region.offset, 0};
    spec.bus = slot.bus = bus_;
    spec.priority = slot.priority = priority_;
    spec.volume = slot.volume = clamp_gain(ranged(&PlayOptions::volume, &SoundDefinition::volume));
    spec.pan = slot.pan = clamp_pan(option(&PlayOptions::pan).value_or(0.0f));
    spec.pitch = slot.pitch = clamp_pitch(ranged(&PlayOptions::pitch, &SoundDefinition::pitch));
    spec.lowpass = clamp_lowpass(option(&PlayOptions::lowpass));

    const int cross_fade = music() != nullptr ? std::max(control_.ramp(music()->cross_fade), 0) : 0;
    const Over& fade_in = option(&PlayOptions::fade_in);
    spec.cross_fade = cross_fade;
    spec.fade_in = fade_in ? std::max(control_.ramp(fade_in), 0) : cross_fade;

    const auto& position = option(&PlayOptions::position);
    const Position place = position ? clamp_position(*position) : Position{};
    const Falloff fall = falloff();
    spec.position = place;
    slot.position = place;
    spec.falloff = fall;
    slot.falloff = fall;
    spec.spatial = slot.spatial = position.has_value();
    spec.music = slot.music = music() != nullptr;
    spec.paused = slot.held = control_.buses.holds(bus_);
  }

  VoiceId start(std::shared_ptr<Source> source, const Region& region) {
    Slot& slot = control_.voices.claim();
    if (victim_ != nullptr) {
      control_.stop(*victim_, {verdict_.outcome, verdict_.reason, slot.id, sound(), priority_}, default_ramp);
    }
    VoiceSpec& spec = control_.link.specs[slot_of(slot.id)];
    fill(spec, slot, region);
    spec.source = source.get();
    slot.sound = sound();
    slot.file = file_;
    slot.watched = region.loop || (!Plain && source->kind == Source::Kind::stream);
    slot.source = std::move(source);
    if (given_.on_end) slot.on_end = given_.on_end;

    control_.watched_voices += static_cast<int>(slot.watched);
    if (spec.spatial && !control_.listener_set) control_.need_listener();
    if (definition() != nullptr) sound()->last_played = born_;
    if (control_.journal) {
      control_.journal->note_play(slot.id, spec, file_ != nullptr ? file_->name : "", request_.clip);
    }
    control_.voices.enrol(slot);
    control_.outbox.post(slot.command(Op::play));
    return slot.id;
  }

  Control& control_;
  const PlayRequest& request_;
  const PlayOptions& given_;
  const SoundDefinition* definition_;
  const Sound* file_;
  Frames now_;
  Frames born_;
  int priority_;
  int bus_ = -1;
  Slot* victim_ = nullptr;
  Verdict verdict_;
};

template <bool Plain>
VoiceId launch(Control& control, const PlayRequest& request, const PlayOptions& given) {
  if (control.outbox.renderer_full()) control.outbox.drain();
  if (control.link.retired.waiting() != 0) control.collect();
  if (control.buses.edit_waiting()) control.buses.flush();
  return Launch<Plain>(control, request, given).run();
}

}  // namespace

VoiceId Control::play(const PlayRequest& request, const PlayOptions& given) {
  return launch<false>(*this, request, given);
}

[[gnu::flatten]] VoiceId Control::play(const Clip& clip, const PlayOptions& given) {
  return launch<true>(*this, {.clip = &clip}, given);
}

}  // namespace mixtide::detail
