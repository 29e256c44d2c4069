#include <mixtide/emitter.hpp>

#include "core/src/control/control.hpp"

namespace mixtide {
namespace {

Falloff falloff_of(const EmitterSettings& settings) {
  return {settings.min_distance, settings.max_distance, settings.attenuation, settings.rolloff};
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
  if (settings == settings_ || detail::registry::find(mixer_) == nullptr) return;
  const EmitterSettings& old = settings_;
  const bool awakens =
      settings.enabled && (!old.enabled || settings.sound != old.sound || !old.play_on_awake);
  // A voice can be made spatial but not the other way, so that one change goes through a new voice.
  const bool restarts = old.spatial && !settings.spatial && settings.sound == old.sound && voice_.playing();
  const Seconds place = restarts ? voice_.position() : Seconds{0};

  if (!settings.enabled || settings.sound != old.sound) {
    stop();
  } else {
    if (settings.bus != old.bus) voice_.set_bus(settings.bus.empty() ? "sfx" : settings.bus.view());
    if (settings.volume != old.volume) voice_.set_volume(settings.volume);
    if (settings.pitch != old.pitch) voice_.set_pitch(settings.pitch);
    if (settings.loop != old.loop) voice_.set_loop(settings.loop);
    if (settings.priority != old.priority) voice_.set_priority(settings.priority);
    if (falloff_of(settings) != falloff_of(old)) voice_.set_falloff(falloff_of(settings));
    if (settings.spatial && (!old.spatial || settings.position != old.position))
      voice_.set_position(settings.position);
  }
  settings_ = settings;
  if (restarts) {
    play().seek(place);
  } else if (awakens && settings.play_on_awake && !voice_.playing()) {
    play();
  }
}

Voice Emitter::play() {
  detail::Control* control = detail::registry::find(mixer_);
  if (control == nullptr || !settings_.enabled || settings_.sound.empty()) return {};
  stop();
  PlayOptions options{.bus = settings_.bus,
                      .min_distance = settings_.min_distance,
                      .max_distance = settings_.max_distance,
                      .attenuation = settings_.attenuation,
                      .rolloff = settings_.rolloff};
  // Fields at their defaults leave room for a sound definition's.
  if (settings_.volume != 1) options.volume = settings_.volume;
  if (settings_.pitch != 1) options.pitch = settings_.pitch;
  if (settings_.loop) options.loop = true;
  if (settings_.priority != 0) options.priority = settings_.priority;
  if (settings_.spatial) options.position = settings_.position;
  const auto lock = control->enter();
  voice_ =
      control->handle<Voice>(control->play({.sound = &control->sounds.intern(settings_.sound)}, options));
  return voice_;
}

void Emitter::stop(Over over) {
  voice_.stop(over);
}

}  // namespace mixtide
