#include "tests/io/engine/random_game.hpp"

#include <cmath>

namespace mixtide::test {
namespace {

struct Invert : CustomEffect {
  void process(AudioBlock block) noexcept override {
    for (float* plane : block.channels) std::transform(plane, plane + block.frames, plane, std::negate());
  }
};

}  // namespace

void RandomGame::stock(const FaultyFiles& files) {
  files.add("0", noise(3, 0, 0.1f));
  files.add("1", noise(700, 1, 0.1f), LoopPoints{200, 650}, 22050);
  files.add("2", noise(5000, 2, 0.1f), {}, 44100);
  files.add("3", noise(30000, 3, 0.1f), LoopPoints{9000, 20000});
  files.add("4", noise(2000, 4, 0.1f), {}, 384000);
}

RandomGame::RandomGame(Engine& engine, std::function<std::uint8_t()> draw, bool wild)
    : engine_(engine), draw_(std::move(draw)), wild_(wild) {
  must(engine.define_sound(
      "set", {.files = {"0", "1", "2"}, .pitch = Range{0.5f, 2}, .max_instances = 3, .cooldown = 1ms}));
}

float RandomGame::between(float low, float high) {
  constexpr std::array odd{0.0f, -1.0f, 1e-40f, 1e9f, 3e38f, -3e38f, INFINITY, NAN};
  const int choice = draw_();
  if (wild_ && choice >= 232) return odd[choice % odd.size()];
  return low + (high - low) * static_cast<float>(choice) / 255;
}

Over RandomGame::over() {
  return below(3) == 0 ? Over(between(0, 0.1f)) : Over();
}

/// The last is missing.
std::string RandomGame::file() {
  const int index = below(7);
  return index == 6 ? "set" : std::to_string(index);
}

std::string RandomGame::bus() {
  return std::array{"master", "music", "sfx", "ui", "voice", "a", "b", "c"}[below(8)];
}

Effect RandomGame::effect() {
  switch (below(5)) {
    case 0: return Filter{FilterType(below(8)), between(10, 24000), between(0.1f, 10), between(-12, 12)};
    case 1:
      return Reverb{Seconds(between(0.1f, 1)), between(0, 1), between(0, 1), Seconds(between(0, 0.05f)),
                    between(1, 5)};
    case 2:
      return Compressor{between(-60, 0), between(1, 20), between(0, 40), Seconds(between(0, 0.01f)),
                        Seconds(between(0, 0.3f))};
    case 3: return Gain{between(-20, 6)};
    default: return std::make_shared<Invert>();
  }
}

void RandomGame::step() {
  const int choice = below(16);
  if (choice < 4) return play();
  if (choice < 11) return change_voice();
  if (choice < 14) return change_bus();
  change_engine();
}

void RandomGame::play() {
  const int kind = below(16);
  if (kind == 0) return voices_.push_back(engine_.play_music(file(), {.cross_fade = over()}));
  PlayOptions options{bus(), between(0, 1), between(-1, 1), between(0.2f, 3), below(4) == 0};
  options.priority = below(3);
  options.fade_in = over();
  options.stream = kind < 3;
  if (below(4) == 0) options.offset = Seconds(between(0, 0.2f));
  if (below(8) == 0) options.loop_start = Seconds(between(0, 0.1f));
  if (below(8) == 0) options.loop_end = Seconds(between(0, 0.2f));
  if (below(4) == 0) options.lowpass = between(50, 20000);
  if (below(4) == 0) options.position = Position{between(-1200, 1200), between(-100, 100)};
  if (below(4) == 0) options.start = engine_.now() + draw_();
  if (kind != 3) return voices_.push_back(engine_.play(file(), options));
  if (ring_) ring_->close();
  ring_ = must(PushSource::create({16000, 1 + below(2)}, 50ms));
  voices_.push_back(engine_.play(ring_, options));
}

void RandomGame::change_voice() {
  if (voices_.empty()) return;
  const Voice voice = voices_[voices_.size() - 1 - below(std::min<int>(voices_.size(), 40))];
  const Over time = over();
  switch (below(15)) {
    case 0: voice.stop(time); break;
    case 1: voice.pause(time); break;
    case 2: voice.resume(time); break;
    case 3: voice.seek(Seconds(between(0, 0.7f))); break;
    case 4: voice.set_volume(between(-0.3f, 1), time); break;
    case 5: voice.set_pan(between(-1, 1), time); break;
    case 6: voice.set_pitch(between(0, 8), time); break;
    case 7: voice.fade_to(between(-0.3f, 1), time); break;
    case 8: voice.set_loop(below(2) == 0); break;
    case 9: voice.set_lowpass(below(3) == 0 ? std::nullopt : std::optional(between(10, 30000)), time); break;
    case 10: voice.set_position({between(-1200, 1200), between(-100, 100)}, time); break;
    case 11:
      voice.set_falloff({between(0, 200), between(0, 2000), Attenuation(below(3)), between(0, 3)}, time);
      break;
    case 12: voice.set_priority(below(3)); break;
    case 13: voice.set_bus(bus(), time); break;
    default:
      if (ring_) ring_->push(Samples(2 * std::size_t{draw_()}, between(-0.1f, 0.1f)));
  }
}

void RandomGame::change_bus() {
  const Bus target = engine_.bus(bus());
  const Over time = over();
  switch (below(12)) {
    case 0: engine_.apply({.buses = {{bus(), bus()}}}, time); break;
    case 1: engine_.create_bus(bus()); break;
    case 2: target.set_volume(between(0, 1), time); break;
    case 3: target.set_muted(below(3) == 0, time); break;
    case 4: target.set_sends({{bus(), between(0, 1)}}, time); break;
    case 5:
      target.set_ducking({bus(), between(0, 1), Seconds(between(0, 0.05f)), Seconds(between(0, 0.1f))});
      break;
    case 6:
      engine_.apply(
          {.buses = {{.name = bus(), .duck = std::vector<DuckRule>{}, .sends = std::vector<Send>{}}}}, time);
      break;
    case 7: below(3) == 0 ? target.pause(time) : target.resume(time); break;
    case 8: below(2) == 0 ? target.stop(time) : target.clear(); break;
    default: {
      std::vector<Effect> effects = target.settings().effects.value_or(std::vector<Effect>{});
      if (below(2) == 0) std::ranges::reverse(effects);
      effects.resize(std::min<std::size_t>(effects.size(), below(4)));
      if (below(4) != 0) effects.push_back(effect());
      target.set_effects(effects, time);
    }
  }
}

void RandomGame::change_engine() {
  switch (below(12)) {
    case 0: engine_.unload(file()); break;
    case 1: engine_.preload(file()); break;
    case 2: engine_.set_cache_budget(std::size_t{draw_()} * 1000); break;
    case 3: engine_.set_listener({{between(-500, 500)}, between(-4, 4)}, over()); break;
    case 4: engine_.stop_sound(file()); break;
    case 5: engine_.resume_all(over()); break;
    case 6: engine_.stop_music(over()); break;
    case 7: engine_.schedule_at(engine_.now() + draw_()); break;
    case 8: {
      std::array<std::uint8_t, 16> bins{};
      must(engine_.spectrum(bins));
      engine_.voices();
      engine_.bus(bus()).meter();
      break;
    }
    default: engine_.update();
  }
}

}  // namespace mixtide::test
