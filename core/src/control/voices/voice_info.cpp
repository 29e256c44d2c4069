// Reading a voice: what was asked of it, together with what the renderer has published.
#include "core/src/access.hpp"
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

/// `ended` for a voice that has.
template <class Value, class Read>
Value read(Control* control, VoiceId id, Value ended, Read get) {
  if (control == nullptr) return ended;
  const auto lock = control->lock();
  const Slot* slot = control->voices.find(id);
  return slot != nullptr ? std::invoke(get, *slot) : ended;
}

}  // namespace

namespace detail {

const VoiceStatus* Control::status(const Slot& slot) const noexcept {
  const VoiceStatus& status = link.voices[slot_of(slot.id)];
  return status.generation.load(std::memory_order_acquire) == generation_of(slot.id) ? &status : nullptr;
}

VoiceState Control::state(const Slot& slot) const noexcept {
  const VoiceStatus* published = status(slot);
  if (published != nullptr && published->mode.get() == Mode::ended) return VoiceState::ended;
  if (slot.stopped || (published != nullptr && published->releasing.get())) return VoiceState::stopping;
  if (slot.held) return VoiceState::paused;
  return slot.source->load_state() == LoadState::loading ? VoiceState::loading : VoiceState::playing;
}

Seconds Control::position(const Slot& slot) const noexcept {
  const VoiceStatus* published = status(slot);
  const bool current = published != nullptr && published->mode.get() != Mode::waiting &&
                       published->seek_ticket.get() == slot.seek.ticket;
  if (!current || slot.source->load_state() == LoadState::loading) return Seconds(slot.seek.seconds);
  return Seconds(static_cast<double>(published->frame.get()) / slot.source->format.rate);
}

VoiceInfo Control::describe(const Slot& slot) {
  const VoiceStatus* published = status(slot);
  const Mode mode = published != nullptr ? published->mode.get() : Mode::waiting;
  VoiceInfo info{.voice = Access::voice(this, slot.id),
                 .sound = std::string(slot.sound != nullptr ? slot.sound->name : ""),
                 .bus = buses.settings()[slot.bus].name,
                 .state = state(slot),
                 .begun = mode != Mode::waiting,
                 .is_virtual = mode == Mode::unmixed,
                 .music = slot.music,
                 .loop = slot.loop,
                 .priority = slot.priority,
                 .position = position(slot),
                 .duration = duration_of(slot),
                 .volume = slot.volume,
                 .fade = published != nullptr ? published->fade.get() : slot.fade,
                 .pan = slot.pan,
                 .pitch = slot.pitch};
  if (slot.spatial) {
    info.distance = distance(slot.position, voices.listener().position);
    info.distance_gain =
        info.begun ? published->distance_gain.get() : distance_gain(*info.distance, slot.falloff);
    info.pan = clamp_pan(slot.pan + spatial_pan(slot.position, voices.listener(), slot.falloff.max_distance));
  }
  return info;
}

}  // namespace detail

VoiceState Voice::state() const {
  return read(control_, id_, VoiceState::ended, [&](const Slot& slot) { return control_->state(slot); });
}

bool Voice::playing() const {
  const VoiceState now = state();
  return now == VoiceState::loading || now == VoiceState::playing;
}

bool Voice::is_virtual() const {
  return read(control_, id_, false, [&](const Slot& slot) {
    const detail::VoiceStatus* status = control_->status(slot);
    return status != nullptr && status->mode.get() == Mode::unmixed;
  });
}

Seconds Voice::position() const {
  return read(control_, id_, Seconds{0}, [&](const Slot& slot) { return control_->position(slot); });
}

Seconds Voice::duration() const {
  return read(control_, id_, Seconds{0}, duration_of);
}

float Voice::volume() const {
  return read(control_, id_, 0.0f, &Slot::volume);
}

float Voice::pan() const {
  return read(control_, id_, 0.0f, &Slot::pan);
}

float Voice::pitch() const {
  return read(control_, id_, 0.0f, &Slot::pitch);
}

bool Voice::looping() const {
  return read(control_, id_, false, &Slot::loop);
}

}  // namespace mixtide
