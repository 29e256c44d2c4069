// From a call of play() to a voice: options, admission, the source, and the command.
#include <climits>

#include "core/src/access.hpp"
#include "core/src/control/control.hpp"
#include "core/src/sources/clip_data.hpp"
#include "core/src/sources/pulled_source.hpp"
#include "core/src/sources/stream_feeder.hpp"

namespace mixtide::detail {
namespace {

const PlayOptions no_defaults;

class Launch {
 public:
  Launch(Control& control, const PlayRequest& request, const PlayOptions& given)
      : control_(control),
        request_(request),
        given_(given),
        definition_(request.sound != nullptr && request.sound->definition ? &*request.sound->definition
                                                                          : nullptr),
        defaults_(definition_ != nullptr ? definition_->defaults : no_defaults),
        file_(request.sound),
        now_(control.now()),
        born_(std::clamp(given.start.value_or(now_), now_, std::max(now_, endless))),
        priority_(option(&PlayOptions::priority).value_or(0)) {}

  VoiceId run() {
    const BusName& bus_name = given_.bus.empty() ? defaults_.bus : given_.bus;
    bus_ = !bus_name.empty()           ? control_.buses.find(bus_name.view())
           : request_.music != nullptr ? BusTable::music
                                       : BusTable::sfx;
    if (bus_ < 0) {
      auto cause = std::make_shared<ClipData>();
      cause->fail({ErrorCode::not_found, "there is no bus '" + std::string(bus_name.view()) + "'"});
      return refuse({Outcome::failed, Reason::unknown_bus}, std::move(cause));
    }
    if (!finite(given_) || (request_.music != nullptr && !finite(request_.music->cross_fade))) {
      return refuse({Outcome::failed, Reason::invalid_option});
    }
    if (cooling_down()) return refuse({Outcome::rejected, Reason::cooldown});
    if (!find_room()) return refuse({Outcome::rejected, Reason::pool_full});

    const Region region = make_region();
    std::shared_ptr<Source> source = acquire();
    if (!source || source->load_state() == LoadState::failed) {
      return refuse({Outcome::failed, Reason::unreadable}, std::move(source));
    }
    if (!source->attach(region)) return refuse({Outcome::failed, Reason::invalid_option});
    return start(std::move(source), region);
  }

 private:
  template <class T>
  const std::optional<T>& option(std::optional<T> PlayOptions::* field) const noexcept {
    return given_.*field ? given_.*field : defaults_.*field;
  }
  float ranged(std::optional<float> PlayOptions::* field,
               std::optional<Range> SoundDefinition::* range) const {
    if (!(given_.*field) && definition_ != nullptr && definition_->*range)
      return control_.sounds.pick(*(definition_->*range));
    return option(field).value_or(1.0f);
  }

  VoiceId refuse(const Verdict& verdict, std::shared_ptr<Source> cause = nullptr) {
    const VoiceId id = control_.voices.unseated_id();
    control_.report_end({id, verdict, request_.sound, bus_, priority_, -1, born_, nullptr, std::move(cause)});
    return id;
  }

  bool cooling_down() const noexcept {
    if (definition_ == nullptr || !request_.sound->last_played) return false;
    return std::abs(born_ - *request_.sound->last_played) <
           to_frames(definition_->cooldown.count(), control_.options.rate);
  }

  /// Finds whose place the play would take, if anyone's. Nothing is taken until its sound has been found too.
  bool find_room() noexcept {
    VoiceTable& voices = control_.voices;
    if (request_.music != nullptr && voices.music().size() == Dimensions::music_tracks) {
      victim_ = voices.music().front();
      verdict_ = {Outcome::stopped, Reason::replaced};
      return true;
    }
    if (definition_ != nullptr && definition_->max_instances > 0 &&
        request_.sound->instances >= definition_->max_instances) {
      victim_ = request_.sound->oldest;
      while (victim_ != nullptr && victim_->music) victim_ = victim_->newer;
      verdict_ = {Outcome::stolen, Reason::max_instances};
      if (victim_ != nullptr) return true;
    }
    if (!voices.pool_full()) return true;
    // The steal is made now, so a start far ahead does not make the others any older.
    const Frames when = std::min(born_, now_ + control_.options.quantum);
    victim_ = voices.victim(request_.music != nullptr ? INT_MAX : priority_, when);
    verdict_ = {Outcome::stolen, Reason::pool_full};
    return victim_ != nullptr || request_.music != nullptr;
  }

  Region make_region() const noexcept {
    if (request_.custom != nullptr) return {};
    const auto seconds = [](const std::optional<Seconds>& time, double none) {
      return time ? std::max(time->count(), 0.0) : none;
    };
    return {seconds(option(&PlayOptions::offset), 0), seconds(option(&PlayOptions::loop_start), -1),
            seconds(option(&PlayOptions::loop_end), -1),
            option(&PlayOptions::loop).value_or(request_.music != nullptr)};
  }

  std::shared_ptr<Source> acquire() {
    if (request_.clip != nullptr) return Access::data(*request_.clip);
    if (request_.stream != nullptr)
      return *request_.stream ? Access::feeder(*request_.stream)->pages() : nullptr;
    if (request_.custom != nullptr) return acquire_custom(std::move(*request_.custom));
    if (control_.library == nullptr) return nullptr;
    if (definition_ != nullptr) file_ = &control_.sounds.pick_file(*request_.sound);
    if (option(&PlayOptions::stream).value_or(request_.music != nullptr)) {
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
      auto cause = std::make_shared<ClipData>();
      cause->fail({ErrorCode::invalid_argument, "the custom source still feeds another voice"});
      return cause;
    }
    return std::make_shared<PulledSource>(std::move(custom), control_.options.rate);
  }

  void write_spec(VoiceSpec& spec, Source& source, const Region& region) const {
    const Over cross_fade = request_.music != nullptr ? request_.music->cross_fade : std::nullopt;
    const Over& fade_in = option(&PlayOptions::fade_in);
    const auto& position = option(&PlayOptions::position);
    constexpr Falloff usual;
    spec.source = &source;
    spec.start = born_;
    spec.region = region;
    spec.bus = bus_;
    spec.priority = priority_;
    spec.volume = clamp_gain(ranged(&PlayOptions::volume, &SoundDefinition::volume));
    spec.pan = clamp_pan(option(&PlayOptions::pan).value_or(0.0f));
    spec.pitch = clamp_pitch(ranged(&PlayOptions::pitch, &SoundDefinition::pitch));
    spec.lowpass = clamp_lowpass(option(&PlayOptions::lowpass));
    spec.fade_in = std::max(control_.ramp(fade_in ? fade_in : cross_fade), 0);
    spec.cross_fade = std::max(control_.ramp(cross_fade), 0);
    spec.position = position ? clamp_position(*position) : Position{};
    spec.falloff = clamp_falloff({option(&PlayOptions::min_distance).value_or(usual.min_distance),
                                  option(&PlayOptions::max_distance).value_or(usual.max_distance),
                                  option(&PlayOptions::attenuation).value_or(usual.attenuation),
                                  option(&PlayOptions::rolloff).value_or(usual.rolloff)});
    spec.spatial = position.has_value();
    spec.music = request_.music != nullptr;
    spec.paused = control_.buses.holds(bus_);
  }

  VoiceId start(std::shared_ptr<Source> source, const Region& region) {
    Slot& slot = control_.voices.claim();
    if (victim_ != nullptr) {
      control_.stop(*victim_, {verdict_.outcome, verdict_.reason, slot.id, request_.sound, priority_},
                    default_ramp);
    }
    VoiceSpec& spec = control_.link.specs[slot_of(slot.id)];
    write_spec(spec, *source, region);
    slot.volume = spec.volume;
    slot.pan = spec.pan;
    slot.pitch = spec.pitch;
    slot.priority = priority_;
    slot.bus = bus_;
    slot.loop = region.loop;
    slot.spatial = spec.spatial;
    slot.music = spec.music;
    slot.held = spec.paused;
    slot.position = spec.position;
    slot.falloff = spec.falloff;
    slot.born = born_;
    slot.sound = request_.sound;
    slot.file = file_;
    slot.seek = {region.offset, 0};
    slot.watched = region.loop || source->kind == Source::Kind::stream;
    slot.source = std::move(source);
    if (given_.on_end) slot.on_end = given_.on_end;

    control_.watched_voices += static_cast<int>(slot.watched);
    if (spec.spatial && !control_.listener_set) control_.need_listener();
    if (definition_ != nullptr) request_.sound->last_played = born_;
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
  const PlayOptions& defaults_;
  const Sound* file_;
  Frames now_;
  Frames born_;
  int priority_;
  int bus_ = -1;
  Slot* victim_ = nullptr;
  Verdict verdict_;
};

}  // namespace

VoiceId Control::play(const PlayRequest& request, const PlayOptions& given) {
  if (outbox.seats_full()) outbox.drain();
  if (link.retired.waiting() != 0) collect();
  if (buses.edit_waiting()) buses.flush();
  return Launch(*this, request, given).run();
}

}  // namespace mixtide::detail
