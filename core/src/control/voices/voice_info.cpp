// Reading a voice: what was asked of it, together with what the renderer has published.
#include <numbers>
#include "core/src/control/control.hpp"

namespace mixtide {
namespace {

using detail::Control;
using detail::Slot;
using Mode = detail::VoiceStatus::Mode;

Seconds duration_of(const Slot& slot) noexcept {
  if (slot.source->load_state() != LoadState::ready || slot.source->length == detail::endless)
    return Seconds{0};
  return Seconds(static_cast<double>(slot.source->length) / slot.source->format.rate);
}

/// `get(control, slot)`, or a blank value for a voice that has ended.
template <class Read, class Value = std::invoke_result_t<Read, const Control&, Slot&>>
Value read(const Voice& voice, Read get, Value ended = {}) {
  Control* control = detail::registry::find(detail::Access::key(voice));
  if (control == nullptr) return ended;
  const auto lock = control->enter();
  Slot* slot = control->voices.find(voice.id());
  return slot != nullptr ? std::invoke(get, *control, *slot) : ended;
}

}  // namespace

namespace detail {

const VoiceStatus* Control::status(const Slot& slot) const noexcept {
  const VoiceStatus& status = link.statuses[slot_of(slot.id)];
  return status.generation.load(std::memory_order_acquire) == generation_of(slot.id) ? &status : nullptr;
}

VoiceState Control::state(const Slot& slot) const noexcept {
  const VoiceStatus* published = status(slot);
  if (published != nullptr && published->mode.get() == Mode::ended) return VoiceState::ended;
  if (slot.stopped || (published != nullptr && published->releasing.get())) return VoiceState::stopping;
  if (slot.paused || buses.model().holds(slot.bus)) return VoiceState::paused;
  return slot.source->load_state() == LoadState::loading ? VoiceState::loading : VoiceState::playing;
}

Seconds Control::position(const Slot& slot) const noexcept {
  const VoiceStatus* published = status(slot);
  const bool current = published != nullptr && published->mode.get() != Mode::waiting &&
                       published->seek_ticket.get() >= slot.seek.ticket;
  if (!current || slot.source->load_state() == LoadState::loading) return Seconds(slot.seek.seconds);
  return Seconds(static_cast<double>(std::max<Frames>(published->frame.get(), 0)) / slot.source->format.rate);
}

Seconds Control::heard_position(Slot& slot) const {
  const Progress way = link.progress[slot_of(slot.id)].get();
  // Until then it is the last tenant's.
  if (way.clock <= slot.born || slot.source->load_state() == LoadState::loading)
    return Seconds(slot.seek.seconds);
  const Frames handed = link.handed.get();
  const double heard = (output_clock ? output_clock(handed) : static_cast<double>(handed)) -
                       static_cast<double>(limiter_delay);
  const double since = heard - static_cast<double>(way.clock);
  double frame =
      std::max(way.frame + (way.stands != 0 ? std::min(since, 0.0) : since) * way.speed, way.floor);
  if (std::exchange(slot.heard_asked, true) && slot.heard.first == way.seeks)
    frame = std::max(frame, slot.heard.second);
  slot.heard = {way.seeks, frame};
  return Seconds(frame / slot.source->format.rate);
}

VoiceInfo Control::describe(const Slot& slot) const {
  const VoiceValues values = spec(slot).design.heard(slot.values);
  const VoiceStatus* published = status(slot);
  const Mode mode = published != nullptr ? published->mode.get() : Mode::waiting;
  VoiceInfo info{.voice = handle<Voice>(slot.id),
                 .sound = std::string(Sound::name_of(spec(slot).sound)),
                 .bus = buses.name_of(slot.bus),
                 .state = state(slot),
                 .begun = mode != Mode::waiting,
                 .is_virtual = mode == Mode::unmixed,
                 .music = slot.music,
                 .loop = values.loop,
                 .priority = values.priority,
                 .position = position(slot),
                 .duration = duration_of(slot),
                 .volume = values.volume,
                 .fade = published != nullptr ? published->fade.get() : slot.fade,
                 .pan = values.pan,
                 .pitch = values.pitch,
                 .gain_db = values.gain_db};
  if (const Frames began = link.voices[slot_of(slot.id)].began.get(); began >= 0) info.start = began;
  if (values.position) describe_place(slot, info);
  for (const SendGain& send : values.sends) {
    if (send.to != 0 && buses.model().find(send.to) != nullptr)
      info.sends.push_back({buses.name_of(send.to), send.gain});
  }
  if (values.timing.beat > 0) info.beat = (info.position.count() - values.timing.first) / values.timing.beat;
  info.beats_per_bar = values.timing.per_bar;
  describe_drives(slot, info);
  return info;
}

void Control::describe_place(const Slot& slot, VoiceInfo& info) const {
  const VoiceValues& values = slot.values;
  const Hearing& hearing = voices.pool.hearing();
  Audience audience;
  for (const Listener& listener : hearing.listeners)
    audience.poses[listener.index] = pose_of(listener, link.space);
  audience.follow(hearing, link.space, link.size.channels);
  const Emission emission{*values.position, values.velocity,
                          Vector(values.direction.value_or(Position{})).unit(), values.spread};
  const Heard heard =
      info.begun && status(slot)->placed.get()
          ? link.places[slot_of(slot.id)].get()
          : hear(emission, values, audience, audience.choose(emission.position, values, -1), link.space);
  info.distance_gain = info.begun ? status(slot)->distance_gain.get() : heard.distance_gain;
  if (heard.listener < 0) return;
  info.listener = heard.listener;
  info.distance = heard.distance;
  info.spread = heard.spread;
  info.cone_gain = heard.cone_gain;
  info.doppler = heard.doppler;
  float pan = heard.pan;
  if (audience.by_direction) {
    constexpr float degrees = 180 / std::numbers::pi_v<float>;
    const auto [right, up, front] = heard.direction;
    info.azimuth = std::atan2(right, front + 0.0f) * degrees;
    info.elevation = std::atan2(up, std::hypot(right, front)) * degrees;
    pan = std::atan2(right, std::abs(front)) * degrees / 90 * (1 - std::max(heard.spread, std::abs(up)));
  }
  info.pan = clamped(std::get<voice_param("pan")>(voice_params), values.pan + pan);
}

std::optional<VoiceInfo> voice_info(const Voice& voice) {
  return read(voice,
              [](const Control& control, const Slot& slot) { return std::optional(control.describe(slot)); });
}

std::optional<VoiceValues> voice_values(const Voice& voice) {
  return read(voice, [](const Control& control, const Slot& slot) {
    return std::optional(control.spec(slot).design.heard(slot.values));
  });
}

}  // namespace detail

VoiceState Voice::state() const {
  return read(*this, &Control::state, VoiceState::ended);
}

bool Voice::playing() const {
  const VoiceState now = state();
  return now == VoiceState::loading || now == VoiceState::playing;
}

bool Voice::is_virtual() const {
  return read(*this, [](const Control& control, const Slot& slot) {
    const detail::VoiceStatus* status = control.status(slot);
    return status != nullptr && status->mode.get() == Mode::unmixed;
  });
}

Seconds Voice::position() const {
  return read(*this, &Control::position);
}

Seconds Voice::heard_position() const {
  return read(*this, &Control::heard_position);
}

std::vector<Driven> Voice::driven() const {
  return read(*this, [](const Control& control, const Slot& slot) { return control.drives.driven(slot); });
}

Seconds Voice::duration() const {
  return read(*this, [](const Control&, const Slot& slot) { return duration_of(slot); });
}

float Voice::volume() const {
  return read(*this, [](const Control&, const Slot& slot) { return slot.values.volume; });
}

float Voice::pan() const {
  return read(*this, [](const Control&, const Slot& slot) { return slot.values.pan; });
}

float Voice::pitch() const {
  return read(*this, [](const Control&, const Slot& slot) { return slot.values.pitch; });
}

bool Voice::looping() const {
  return read(*this, [](const Control&, const Slot& slot) { return slot.values.loop; });
}

}  // namespace mixtide
