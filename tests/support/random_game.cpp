#include "tests/support/random_game.hpp"

#include <cmath>
#include <random>

#include "core/src/params/effect_params.hpp"
#include "tests/support/audio_files.hpp"
#include "tests/support/rig.hpp"

namespace mixtide::test {
namespace {

struct Invert : CustomEffect {
  void process(AudioBlock block) noexcept override {
    for (float* plane : block.channels) std::transform(plane, plane + block.frames, plane, std::negate());
  }
};

}  // namespace

Draw seeded(unsigned seed) {
  return [random = std::mt19937(seed)]() mutable { return static_cast<std::uint8_t>(random()); };
}

void RandomGame::stock(const std::filesystem::path& folder) {
  write_wav(folder / "0", noise(3, 0, 0.1f));
  write_wav(folder / "1", noise(700, 1, 0.1f), 22050, 1, LoopPoints{200, 650});
  write_wav(folder / "2", noise(10000, 2, 0.1f), 44100, 2);
  write_wav(folder / "sub/3", noise(60000, 3, 0.1f), 48000, 2, LoopPoints{9000, 20000});
  write_wav(folder / "4", noise(4000, 4, 0.1f), 384000, 2);
  write_wav(folder / "5", noise(6 * 3000, 5, 0.1f), 32000, 6);
}

EngineOptions RandomGame::in_world(EngineOptions options, unsigned seed) {
  options.speakers = static_cast<Speakers>(seed % 7 < 5 ? seed % 7 : 0);
  if (seed % 3 == 1) options.space = {.min_distance = 300, .radius = 200, .left_handed = seed % 2 == 0};
  if (seed % 11 == 5) options.space = {.panning = Panning::offset, .speed_of_sound = 3000};
  return options;
}

RandomGame::RandomGame(Engine& engine, Draw draw, GameRules rules)
    : engine_(engine), draw_(std::move(draw)), rules_(rules) {
  must(engine.define_sound("set", {.files = {"0", "1", "2"},
                                   .volume = Range{0.5f, 1},
                                   .pitch = Range{0.5f, 2},
                                   .max_instances = 3,
                                   .cooldown = 1ms}));
  define_score();
}

float RandomGame::between(float low, float high) {
  constexpr std::array odd{0.0f, -1.0f, 1e-40f, 1e9f, 3e38f, -3e38f, INFINITY, NAN};
  const int choice = draw_();
  if (rules_.wild && choice >= 232) return odd[choice % odd.size()];
  return low + (high - low) * static_cast<float>(choice) / 255;
}

Over RandomGame::over() {
  constexpr std::array common{0.0f, 0.001f, 0.01f, 0.2f};
  return maybe(Seconds(below(2) == 0 ? between(0, 0.1f) : common[below(4)]), 2);
}

std::string RandomGame::sound() {
  return std::array{"0", "1", "2", "sub/3", "sub/3", "4", "5", "set", "stems", "list", "missing"}[below(
      rules_.replayable ? 10 : 11)];
}

std::string RandomGame::bus() {
  return std::array{"master", "music", "sfx", "ui", "voice", "a", "b", "c"}[below(8)];
}

Sends RandomGame::sends() {
  std::vector<Send> list(below(rules_.wild ? 6 : 5));
  for (Send& send : list) send = {below(4) == 0 ? bus() : "ui", between(-0.2f, 1)};
  return list;
}

/// Any kind, with each value somewhere on the lower half of its slider.
Effect RandomGame::effect() {
  std::vector<Effect> kinds;
  detail::for_each_effect_kind([&](const auto&, const auto& values) { kinds.emplace_back(values); });
  std::get<Convolution>(kinds.back()).file = "0";
  if (!rules_.replayable) kinds.emplace_back(std::make_shared<Invert>());
  Effect chosen = kinds[below(static_cast<int>(kinds.size()))];
  detail::describe(chosen, [&](const auto& kind, auto& values) {
    detail::for_each_row(kind.params, [&](const auto& param) {
      auto& field = param.field(values);
      const auto [low, high, logarithmic] = param.slider;
      if constexpr (std::is_enum_v<std::remove_reference_t<decltype(field)>>) {
        detail::from_number(below(detail::names(field).size()), field);
      } else if (below(4) != 0) {
        const double share = between(0, 0.6f);
        const double value =
            logarithmic && !rules_.wild ? low * std::pow(high / low, share) : low + (high - low) * share;
        detail::from_number(std::isfinite(value) ? std::clamp(value, -3e38, 3e38) : value, field);
      }
    });
  });
  return chosen;
}

void RandomGame::step() {
  const int choice = below(26);
  if (choice >= 24) return change_state();
  if (choice >= 22) return change_listener();
  if (choice >= 20) return change_place();
  if (choice < 5) return play();
  if (choice < 12) return change_voice();
  if (choice < 16) return change_bus();
  choice < 18 ? change_many() : change_time();
}

void RandomGame::play() {
  const int kind = below(16);
  PlayOptions options{.volume = maybe(between(0, 1)),
                      .pan = maybe(between(-1, 1)),
                      .pitch = maybe(between(0.2f, 3)),
                      .loop = maybe(kind > 1),
                      .loop_start = maybe(Seconds(between(0, 0.1f)), 8),
                      .loop_end = maybe(Seconds(between(0, 0.2f)), 8),
                      .priority = maybe(below(3)),
                      .offset = maybe(Seconds(between(0, 0.2f)), 5),
                      .fade_in = over(),
                      .stream = rules_.streams && below(kind < 2 ? 2 : 8) == 0,
                      .lowpass = maybe(between(50, 20000), 5),
                      .highpass = maybe(between(20, 2000), 8),
                      .gain_db = maybe(between(-20, 10), 5),
                      .position = maybe(place()),
                      .max_distance = maybe(between(50, 2000)),
                      .cross_fade = over(),
                      .start = maybe(engine_.now() + Frames{3} * draw_() - 100, 4)};
  if (below(3) != 0) options.bus = bus();
  if (below(6) == 0) options.sends = sends();
  if (options.position && below(2) == 0) {
    options.velocity = maybe(vector(300));
    options.doppler = maybe(between(0, 2));
    options.direction = maybe(vector(1), 2);
    options.cone = maybe(cone(), 2);
    options.spread = maybe(between(0, 1));
    options.radius = maybe(between(0, 1000));
    options.relative = maybe(true, 5);
    options.listener = maybe(below(4), 5);
  }
  const std::string name = sound();
  add_music_options(options, name);
  if (kind < 2) return voices_.push_back(engine_.play_music(name, options));
  if (kind > 2 || rules_.replayable) return voices_.push_back(engine_.play(name, options));
  if (ring_) ring_->close();
  ring_ = must(PushSource::create({16000, 1 + below(2)}, 50ms));
  voices_.push_back(engine_.play(ring_, options));
}

void RandomGame::change_voice() {
  if (voices_.empty()) return;
  const Voice voice = voices_[voices_.size() - 1 - below(std::min<int>(voices_.size(), 16))];
  const Over time = over();
  switch (below(17)) {
    case 0: voice.stop(time); break;
    case 1: voice.pause(time); break;
    case 2:
    case 3: voice.resume(time); break;
    case 4: voice.seek(Seconds(between(0, 0.7f))); break;
    case 5: voice.set_volume(between(-0.3f, 1), time); break;
    case 6: voice.set_pan(between(-1, 1), time); break;
    case 7: voice.set_pitch(between(0, 8), time); break;
    case 8: voice.fade_to(between(-0.3f, 1), time); break;
    case 9: voice.set_loop(below(2) == 0); break;
    case 10:
      (voice.*(below(2) == 0 ? &Voice::set_lowpass : &Voice::set_highpass))(maybe(between(10, 30000), 2),
                                                                            time);
      break;
    case 11: below(4) == 0 ? voice.clear_position(time) : voice.set_position(place(), time); break;
    case 12:
      voice.set_falloff({between(0, 200), between(0, 2000), Attenuation(below(3)), between(0, 3)}, time);
      break;
    case 13: voice.set_priority(below(3)); break;
    case 14: voice.set_bus(bus(), time); break;
    case 15: voice.set_gain_db(between(-30, 12), time); break;
    default:
      if (ring_) ring_->push(Samples(2 * std::size_t{draw_()}, between(-0.1f, 0.1f)));
  }
}

void RandomGame::change_place() {
  if (voices_.empty()) return;
  const Voice voice = voices_[voices_.size() - 1 - below(std::min<int>(voices_.size(), 8))];
  const Over time = over();
  switch (below(12)) {
    case 0: voice.set_velocity(vector(400), time); break;
    case 1: voice.set_doppler(between(0, 2), time); break;
    case 2: voice.set_direction(maybe(vector(1), 2), time); break;
    case 3: voice.set_cone(maybe(cone(), 2), time); break;
    case 4: voice.set_spread(between(-0.3f, 1), time); break;
    case 5: voice.set_radius(between(0, 1000), time); break;
    case 6: voice.set_relative(below(2) == 0, time); break;
    case 7: voice.set_listener(maybe(below(4), 2)); break;
    case 8:
    case 9: voice.set_sends(sends(), time); break;
    default: voice.set_position(place(), time);
  }
}

void RandomGame::change_listener() {
  const Over time = over();
  if (below(8) == 0) {
    engine_.set_speakers(below(3) == 0 ? Speakers::headphones : Speakers::stereo, time);
    return;
  }
  const int index = below(2) == 0 ? 0 : below(4);
  engine_.set_listener(
      {place(), between(-4, 4), maybe(vector(1), 2), maybe(vector(1)).value_or(Listener().up),
       maybe(vector(300)).value_or(Position()), maybe(place(), 4), index, below(index == 0 ? 16 : 2) != 0},
      time);
}

// Some of these make a cycle and are refused, as a game's might be.
void RandomGame::change_bus() {
  const Bus target = engine_.bus(bus());
  const Over time = over();
  switch (below(15)) {
    case 0: engine_.apply({.buses = {{bus(), bus(), maybe(between(0, 1))}}}, time); break;
    case 1: engine_.create_bus(bus()); break;
    case 2: target.set_volume(between(0, 1), time); break;
    case 3: target.set_muted(below(4) == 0, time); break;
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
    case 9: target.remove(time); break;
    case 10:
    case 11: target.set_effect(below(2), effect(), time); break;
    default: {
      std::vector<Effect> effects = target.settings().effects.value_or(std::vector<Effect>{});
      if (below(2) == 0) std::ranges::reverse(effects);
      effects.resize(std::min<std::size_t>(effects.size(), below(3)));
      if (below(4) != 0) effects.push_back(effect());
      target.set_effects(effects, time);
    }
  }
}

void RandomGame::change_many() {
  switch (below(14)) {
    case 0: engine_.unload(sound()); break;
    case 1: engine_.preload(sound()); break;
    case 2: engine_.set_cache_budget(std::size_t{draw_()} * 4000); break;
    case 3: engine_.stop_sound(sound(), over()); break;
    case 4: engine_.pause_sound(sound(), over()); break;
    case 5: engine_.resume_sound(sound(), over()); break;
    case 6: engine_.set_sound_volume(sound(), between(0, 1), over()); break;
    case 7: below(2) == 0 ? engine_.stop_all(over()) : engine_.pause_all(over()); break;
    case 8: engine_.stop_music(over()); break;
    case 9:
    case 10: engine_.resume_all(over()); break;
    case 11: {
      std::array<std::uint8_t, 16> bins{};
      must(engine_.spectrum(bins));
      engine_.voices();
      engine_.music();
      engine_.bus(bus()).meter();
      break;
    }
    default: engine_.set_listener({place(), between(-4, 4)}, over());
  }
}

void RandomGame::change_time() {
  const auto calls = [&] {
    ++depth_;
    for (int count = depth_ > 2 ? 0 : below(5); count > 0; --count) step();
    --depth_;
  };
  const Frames frame = engine_.now() + Frames{4} * draw_() - 100;
  switch (below(9)) {
    case 7:
    case 8: synced(calls); break;
    case 0: engine_.schedule_at(frame); break;
    case 1: engine_.together(calls); break;
    case 2:
    case 3: cues_.push_back(engine_.at(frame, calls)); break;
    case 4: cues_[cues_.size() - 1 - below(std::min<int>(cues_.size(), 3))].cancel(); break;
    default: engine_.update();
  }
}

}  // namespace mixtide::test
