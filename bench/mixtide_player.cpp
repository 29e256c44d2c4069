#include "bench/mixtide_player.hpp"

#include "bench/require.hpp"

namespace mixtide::bench {
namespace {

EngineOptions set_up(EngineOptions options, const Setup& setup) {
  options.quantum = options.quantum.value_or(callback_frames);
  if (setup.flying) {
    options.speakers = setup.flying->speakers;
    options.space = {.panning = Panning::direction, .min_distance = Flying::full_within};
  }
  return options;
}

}  // namespace

MixtidePlayer::MixtidePlayer(const Score& score, const Setup& setup, EngineOptions options)
    : score_(score), rig_(need(open_rig(score, set_up(std::move(options), setup)))) {
  if (setup.reverb) need(rig_.engine.bus("sfx").set_effects({Reverb{}}));
  if (setup.idle) rig_.engine.stop_all();
  if (!setup.flying) return;
  doppler_ = setup.flying->doppler;
  rig_.engine.set_listener({.forward = Position{0, 0, -1}}, Seconds{0});
  for (const Voice& voice : rig_.voices) voice.set_pan(0, Seconds{0});
}

void MixtidePlayer::fly(std::span<const Flight> flights) {
  for (std::size_t i = 0; i < flights.size(); ++i) {
    rig_.voices[i].set_position(flights[i].position);
    if (doppler_) rig_.voices[i].set_velocity(flights[i].velocity);
  }
  rig_.engine.update();
}

void MixtidePlayer::place(std::span<const Placement> placements) {
  for (std::size_t i = 0; i < placements.size(); ++i) {
    rig_.voices[i].set_volume(placements[i].gain);
    rig_.voices[i].set_pan(placements[i].pan);
  }
  rig_.engine.update();
}

void MixtidePlayer::play_by_name() {
  for (const Clip& clip : rig_.clips) {
    names_.push_back(fmt::format("sounds/effects/impact_{}.ogg", names_.size()));
    rig_.engine.add_clip(names_.back(), clip);
  }
}

void MixtidePlayer::call(Call call, const Placement& to) {
  this->call(call, to, 0, rig_.voices.size());
}

void MixtidePlayer::call(Call call, const Placement& to, std::size_t first, std::size_t last) {
  for (std::size_t i = first; i < last; ++i) {
    Voice& voice = rig_.voices[i];
    switch (call) {
      case Call::play: voice = play(i, {.volume = to.gain, .pan = to.pan, .pitch = to.gain}); break;
      case Call::play_bare: voice = play(i, {}); break;
      case Call::set_gain: voice.set_volume(to.gain); break;
      case Call::set_pan: voice.set_pan(to.pan); break;
      case Call::set_pitch: voice.set_pitch(to.gain); break;
    }
  }
}

Voice MixtidePlayer::play(std::size_t part, const PlayOptions& options) {
  const int clip = score_.parts[part].clip;
  return names_.empty() ? rig_.engine.play(rig_.clips[clip], options)
                        : rig_.engine.play(std::string_view(names_[clip]), options);
}

int MixtidePlayer::sounding() {
  rig_.engine.update();
  return rig_.engine.stats().mixed_voices;
}

Contestant find_mixtide() {
  return {.id = "mixtide",
          .title = fmt::format("Mixtide {}", version()),
          .open = [](const Score& score, const Setup& setup) {
            return std::make_unique<MixtidePlayer>(score, setup);
          }};
}

}  // namespace mixtide::bench
