#include <mixtide/emitter.hpp>

#include "core/src/control/control.hpp"

namespace mixtide {
namespace {

using detail::falloff_params;

/// Brings a voice from one emitter's settings to the next. What they leave unset is the sound definition's.
void change(detail::Control& control, const Voice& voice, const EmitterSettings& from,
            const EmitterSettings& to) {
  const auto lock = control.enter();
  detail::Slot* slot = control.voices.find(voice.id());
  if (slot == nullptr) return;
  static const PlayOptions none;
  const PlayOptions& usual = slot->sound->definition ? slot->sound->definition->defaults : none;

  if (to.bus != from.bus)
    to.bus.empty() ? control.follow_definition(*slot, {}) : static_cast<void>(voice.set_bus(to.bus.view()));
  if (to.volume != from.volume) voice.set_volume(to.volume);
  if (to.pitch != from.pitch) voice.set_pitch(to.pitch);
  if (to.loop != from.loop) voice.set_loop(to.loop || usual.loop.value_or(false));
  if (to.priority != from.priority) voice.set_priority(to.priority.value_or(usual.priority.value_or(0)));
  bool new_curve = false;
  Falloff curve = control.link.usual.falloff();
  for_each_row(falloff_params, [&](const auto& param) {
    new_curve |= param.field(to) != param.field(from);
    param.field(curve) = param.field(to).value_or(param.field(usual).value_or(param.field(curve)));
  });
  if (new_curve) voice.set_falloff(curve);
  if (to.sends != from.sends) voice.set_sends(to.sends ? to.sends : usual.sends);
  const detail::VoiceValues plain{.radius = control.link.space.radius};
  // One by one, so that a bad value holds up no other.
  for_each_row(detail::space_params, [&](const auto& param) {
    if (param.field(to) == param.field(from)) return;
    action::Set change;
    auto& value = param.field(change.to) = param.field(to) ? param.field(to) : param.field(usual);
    if (!value) value = param.field(plain);
    if (!value) change.cleared.emplace_back(param.key);
    detail::set_values(voice, change);
  });
  if (to.spatial != from.spatial || (to.spatial && to.position != from.position)) {
    const std::optional<Position> place = to.spatial ? to.position : usual.position;
    place ? voice.set_position(*place) : voice.clear_position();
  }
}

}  // namespace

Emitter::Emitter(Mixer& mixer) : mixer_(detail::Access::control(mixer).key) {}

Emitter::Emitter(Emitter&& other) noexcept {
  *this = std::move(other);
}

Emitter& Emitter::operator=(Emitter&& other) noexcept {
  if (this == &other) return *this;
  stop();
  mixer_ = std::exchange(other.mixer_, 0);
  settings_ = std::move(other.settings_);
  voice_ = std::exchange(other.voice_, {});
  return *this;
}

Emitter::~Emitter() {
  stop();
}

void Emitter::set(const EmitterSettings& settings) {
  detail::Control* control = detail::registry::find(mixer_);
  if (control == nullptr || settings == settings_) return;
  const bool same_sound = settings.sound == settings_.sound;
  const bool awakens = settings.enabled && (!settings_.enabled || !same_sound || !settings_.play_on_awake);
  settings.enabled&& same_sound ? change(*control, voice_, settings_, settings) : stop();
  settings_ = settings;
  if (awakens && settings.play_on_awake && !voice_.playing()) play();
}

Voice Emitter::play() {
  detail::Control* control = detail::registry::find(mixer_);
  if (control == nullptr || !settings_.enabled || settings_.sound.empty()) return {};
  stop();
  PlayOptions options{.bus = settings_.bus,
                      .volume = settings_.volume,
                      .pitch = settings_.pitch,
                      .priority = settings_.priority};
  fill_empty(falloff_params, options, settings_);
  fill_empty(detail::space_params, options, settings_);
  options.sends = settings_.sends;
  if (settings_.loop) options.loop = true;
  if (settings_.spatial) options.position = settings_.position;
  const auto lock = control->enter();
  voice_ = control->handle<Voice>(
      control->play({.sound = control->sounds.intern(settings_.sound).get()}, options));
  return voice_;
}

void Emitter::stop(Over over) {
  voice_.stop(over);
}

}  // namespace mixtide
