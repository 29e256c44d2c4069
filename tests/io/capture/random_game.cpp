#include "tests/io/capture/random_game.hpp"

namespace mixtide::test {

EngineOptions RandomGame::prepare(const SceneFolder& folder) {
  write_wav(folder / "hiss.wav", noise(2 * 9000, 1, 0.3f), 48000, 2);
  write_wav(folder / "sub/hum.wav", sine(220, 0.4, 12000, 44100), 44100, 1, LoopPoints{500, 9000});
  write_wav(folder / "tick.wav", noise(90, 2), 22050);
  const auto mix = folder.write("mix.json", R"({
    "buses": [{"name": "music", "duck": {"trigger": "voice"}}, {"name": "sfx", "volume": 0.7},
              {"name": "hall", "effects": [{"type": "reverb", "seconds": 0.3}]}],
    "sounds": {
      "step": {"files": ["hiss.wav", "tick.wav"], "pitch": [0.5, 2], "volume": [0.2, 1], "maxInstances": 2, "cooldown": 0.004},
      "odd track": {"files": "sub/hum.wav", "bus": "hall", "pan": 0.4, "pitch": [0.8, 1.2], "offset": 0.05,
                    "lowpass": 900, "position": [200, 0], "stream": false},
      "track": {"files": "hiss.wav", "stream": false}}})");
  return {
      .mix = mix, .voices = 8, .audible_voices = 4, .root = folder.path(), .capture = folder / "run.json"};
}

std::string RandomGame::bus_name() {
  const std::vector<Bus> buses = engine_.buses();
  return buses[below(static_cast<int>(buses.size()))].name();
}

std::vector<Effect> RandomGame::effects() {
  std::vector<Effect> chain(below(3));
  for (Effect& effect : chain) {
    effect =
        one_of<Effect>({Filter{static_cast<FilterType>(below(8)), between(50, 9000), between(0.3f, 4), 3},
                        Reverb{.seconds = Seconds(between(0.1f, 0.4f)), .wet = between(0, 1)},
                        Compressor{.threshold_db = between(-40, -5)}, Gain{between(-12, 6)}});
  }
  return chain;
}

void RandomGame::play() {
  const std::optional<Frames> start = maybe(engine_.now() + below(900));
  if (below(8) == 0) {
    const char* track = one_of({"odd track", "track", streams ? "sub/hum.wav" : "track"});
    return voices_.push_back(
        engine_.play_music(track, {maybe(between(0, 1)), maybe(false), over(), over(), start}));
  }
  const PlayOptions options{.bus = bus_name(),
                            .volume = maybe(between(0, 1)),
                            .pan = maybe(between(-1, 1)),
                            .pitch = maybe(between(0.3f, 3)),
                            .loop = maybe(true),
                            .loop_start = maybe(Seconds(between(0, 0.05f)), 6),
                            .loop_end = maybe(Seconds(between(0, 0.3f)), 6),
                            .priority = maybe(below(3)),
                            .offset = maybe(Seconds(between(0, 0.1f)), 5),
                            .fade_in = over(),
                            .stream = maybe(streams, 8),
                            .lowpass = maybe(between(100, 8000), 5),
                            .position = maybe(place()),
                            .max_distance = maybe(between(50, 2000)),
                            .start = start};
  voices_.push_back(engine_.play(sound(), options));
}

void RandomGame::set(Voice voice) {
  switch (below(14)) {
    case 0: voice.stop(over()); break;
    case 1: voice.pause(over()); break;
    case 2:
    case 3: voice.resume(over()); break;
    case 4: voice.seek(Seconds(between(0, 0.2f))); break;
    case 5: voice.set_volume(one_of({0.0f, 0.5f, between(0, 1)}), over()); break;
    case 6: voice.set_pan(between(-1, 1), over()); break;
    case 7: voice.set_pitch(between(0.3f, 3), over()); break;
    case 8: voice.fade_to(one_of({0.0f, 1.0f, between(0, 1)}), over()); break;
    case 9: below(2) == 0 ? voice.set_loop(below(2) == 0) : voice.set_priority(below(3)); break;
    case 10: voice.set_lowpass(maybe(between(100, 8000), 2), over()); break;
    case 11: voice.set_position(place(), over()); break;
    case 12:
      voice.set_falloff({between(10, 300), between(200, 2000), static_cast<Attenuation>(below(3)), 2},
                        over());
      break;
    default: voice.set_bus(bus_name(), over());
  }
}

// Some of these make a cycle and are refused, as a game's might be.
void RandomGame::edit(Bus bus) {
  switch (below(12)) {
    case 0:
    case 1: bus.set_volume(one_of({0.5f, 1.0f}), over()); break;
    case 2: bus.set_muted(below(4) == 0, over()); break;
    case 3:
    case 4: bus.set_effects(effects(), over()); break;
    case 5: below(3) == 0 ? bus.set_duck_rules({}) : bus.set_ducking({bus_name(), between(0, 1)}); break;
    case 6: bus.set_sends(std::vector<Send>(below(2), {"hall", between(0, 1)}), over()); break;
    case 7: bus.set_parent(one_of({"master", "hall"}), over()); break;
    case 8: below(2) == 0 ? bus.stop(over()) : bus.clear(); break;
    case 9: bus.pause(over()); break;
    case 10: bus.resume(over()); break;
    default:
      engine_.apply({.buses = {{.name = "new " + std::to_string(below(3)),
                                .volume = between(0, 1),
                                .effects = effects()}}},
                    over());
  }
}

void RandomGame::act_on_many() {
  switch (below(13)) {
    case 0: engine_.stop_sound(sound(), over()); break;
    case 1: engine_.pause_sound(sound(), over()); break;
    case 2: engine_.resume_sound(sound(), over()); break;
    case 3: engine_.set_sound_volume(sound(), between(0, 1), over()); break;
    case 4: below(2) == 0 ? engine_.stop_all(over()) : engine_.pause_all(over()); break;
    case 5: engine_.stop_music(over()); break;
    case 6: engine_.unload(sound()); break;
    case 7: engine_.schedule_at(engine_.now() + below(400)); break;
    case 8:
    case 9: engine_.resume_all(over()); break;
    default: engine_.set_listener({place(), between(-3, 3)}, over());
  }
}

void RandomGame::act() {
  const int kind = below(20);
  const int recent = std::min(10, static_cast<int>(voices_.size()));
  if (kind < 6) return play();
  if (kind < 14) return set(voices_[voices_.size() - 1 - below(recent)]);
  if (kind < 17) return edit(engine_.bus(bus_name()));
  act_on_many();
}

}  // namespace mixtide::test
