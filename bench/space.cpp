// Sound in space: voices that fly round the listener, in ns per voice per output frame, and the convolution.
#include <cmath>
#include <deque>
#include <numbers>
#include <numeric>

#include "bench/mixtide_player.hpp"
#include "bench/race.hpp"
#include "bench/require.hpp"
#include "tests/support/signals.hpp"

namespace mixtide::bench {
namespace {

/// Whole ticks and whole callbacks.
constexpr int lap_frames = std::lcm(callback_frames, tick_frames);

/// A tilted, off-centre circle, flown once in two to ten seconds, 3 to 25 units from the listener.
Flight flight_at(const Score& score, const Part& part, Frames tick) {
  const double phase = 1.0 * part.offset / score.clip_rate, rate = std::numbers::pi * (0.2 + 0.8 * phase);
  const double angle = 100 * phase + rate * static_cast<double>(tick * tick_frames) / output_rate;
  const auto x = static_cast<float>(std::cos(angle)), z = static_cast<float>(std::sin(angle));
  const float radius = 12 + 5 * part.pan, speed = radius * static_cast<float>(rate), tilt = part.pan / 2;
  return {{radius * x + 4, tilt * radius * z + 1, radius * z}, {-speed * z, tilt * speed * x, speed * x}};
}

/// A player whose voices are all moved on every tick.
class Flyer {
 public:
  Flyer(const Contestant& engine, Score score, const Flying& flying)
      : score_(std::move(score)),
        channels_(channels_of(flying.speakers)),
        player_(engine.open(score_, {.flying = flying})),
        output_(lap_frames * channels_) {}

  /// Gives the cost of a lap, the game's calls included.
  double run() {
    const std::size_t voices = score_.parts.size();
    flights_.clear();
    for (int i = 0; i < lap_frames / tick_frames; ++i, ++tick_) {
      for (const Part& part : score_.parts) flights_.push_back(flight_at(score_, part, tick_));
    }
    const double ns = cpu_ns([&] {
      for (int at = 0, tick = 0; at < lap_frames; at += callback_frames) {
        if (tick * tick_frames < at + callback_frames)
          player_->fly(std::span(flights_).subspan(tick++ * voices, voices));
        player_->render(std::span(output_).subspan(at * channels_, callback_frames * channels_));
      }
    });
    return ns / lap_frames / static_cast<double>(voices);
  }

  const std::vector<float>& output() const { return output_; }
  /// Of all channels together, in the latest lap.
  double level() const { return test::rms(output_) * std::sqrt(channels_); }
  Player& player() const { return *player_; }

 private:
  Score score_;
  int channels_;
  std::unique_ptr<Player> player_;
  std::vector<float> output_;
  std::vector<Flight> flights_;
  Frames tick_ = 0;
};

/// The level that the clips, gains and distances give at constant power.
double level_of(const Score& score) {
  double power = 0;
  for (const Part& part : score.parts) {
    const float gain = std::min(Flying::full_within / distance(flight_at(score, part, 2).position, {}), 1.0f);
    power += std::pow(part.gain * gain * test::rms(score.clips[part.clip]), 2);
  }
  return std::sqrt(power);
}

/// Engines differ in their laws, so each is held closely to itself: the whole score must be the sum of small
/// groups of its voices, each played alone.
void check_first_lap(const Contestant& engine, const Score& score, const Flying& flying, Flyer& whole) {
  whole.run();
  std::vector<float> sum(whole.output().size());
  const auto group = std::min<std::ptrdiff_t>(std::ssize(score.parts) / 2, 64);
  for (auto first = score.parts.begin(); first != score.parts.end(); first += group) {
    Score few = score;
    few.parts.assign(first, first + group);
    Flyer alone(engine, std::move(few), flying);
    alone.run();
    std::ranges::transform(sum, alone.output(), sum.begin(), std::plus());
  }
  const double missing = test::to_db(test::rms(whole.output()) / test::rms(sum));
  require(std::abs(missing) <= 0.25, "{} is {:+.2f} dB from the sum of its voices", engine.title, missing);
  const double off = test::to_db(whole.level() / level_of(score));
  require(std::abs(off) <= 6, "{} is {:+.1f} dB from the level that the gains give", engine.title, off);
}

void check_doppler(const Contestant& engine, const Flying& flying) {
  const Score score{.workload = {.voices = 1, .resampler = Resampler::sinc},
                    .clips = {test::sine(900, 0.5, output_rate)},
                    .parts = {Part{}}};
  const std::unique_ptr<Player> player = engine.open(score, {.flying = flying});
  const Flight nearing{{0, 0, -5}, {0, 0, 34.3f}};
  player->fly({&nearing, 1});
  std::vector<float> heard(2 * lap_frames);
  for (int lap = 0; lap < 2; ++lap) player->render(heard);
  require(test::fit_tone(test::channel(heard, 0), 1000).sinad_db() > 10, "{} has no doppler", engine.title);
}

void flights(benchmark::State& state, const Session& session, const Flying& flying, int voices) {
  const Score score = compose({.voices = voices, .resampler = Resampler::sinc});
  std::vector<Contestant> engines{session.engines.front()};
  if (flying.speakers == Speakers::headphones) {
    engines.insert(engines.end(), session.hrtf_modes.begin(), session.hrtf_modes.end());
  } else if (session.engines.back().id == "openal_new") {
    engines.push_back(session.engines.back());
  }
  std::deque<Flyer> flyers;
  std::vector<Entrant> entrants;
  double fastest_peer = INFINITY;
  for (const Contestant& engine : engines) {
    Flyer& flyer = flyers.emplace_back(engine, score, flying);
    check_first_lap(engine, score, flying, flyer);
    if (flying.doppler) check_doppler(engine, flying);
    entrants.push_back({engine.id, [&flyer] { return flyer.run(); }});
  }
  require(flyers.size() < 3 || flyers[1].output() != flyers[2].output(), "OpenAL ignored its HRTF mode");
  race(state, entrants);
  for (std::size_t i = 0; i < engines.size(); ++i) {
    const int sounding = flyers[i].player().sounding();
    require(sounding == voices, "{} ended with {} of {} voices", engines[i].title, sounding, voices);
    if (i > 0) fastest_peer = std::min(fastest_peer, state.counters[engines[i].id].value);
  }
  if (std::isfinite(fastest_peer)) state.counters["ratio"] = fastest_peer / state.counters["mixtide"];
}

/// One voice through a stereo response of 3 s, in microseconds for each quantum. The work repeats, so each
/// place in a cycle is taken at its least, which leaves out the machine's interruptions.
void convolution(benchmark::State& state, int quantum) {
  constexpr int response_frames = 3 * output_rate, cycle = 256;
  const Score score = compose({.voices = 1, .pitched = false, .clips = 1});
  MixtidePlayer player(score, {}, {.quantum = quantum});
  const Clip response = need(Clip::from_samples(test::noise(2 * response_frames, 1), {output_rate, 2}));
  need(player.rig().engine.bus("sfx").set_effects({Convolution{.wet = 1, .response = response}}));
  std::vector<float> samples(2 * quantum);
  for (int frame = 0; frame < response_frames; frame += quantum) player.render(samples);

  std::vector<double> all, least(cycle, INFINITY);
  while (state.KeepRunning()) {
    for (double& own : least) {
      all.push_back(cpu_ns([&] { player.render(samples); }) / 1000);
      own = std::min(own, all.back());
    }
    state.SetIterationTime(1e-6 * all.back());
  }
  count_percentiles(state, "", percentiles(all));
  count_percentiles(state, "own_", percentiles(least));
  state.counters["percent"] =
      std::accumulate(least.begin(), least.end(), 0.0) / cycle * output_rate / quantum / 1e4;
  state.counters["ratio"] = state.counters["own_worst"] / state.counters["own_p50"];

  player.rig().engine.stop_all();
  for (int frame = 0; frame < response_frames / 2; frame += quantum) player.render(samples);
  require(test::rms(samples) > 1e-3, "the convolution left no tail");
}

}  // namespace

void declare_space(const Session& session) {
  const auto compare = [&](const char* name, Flying flying, int voices) {
    declare(fmt::format("space/{}/{}", name, voices), session.rounds,
            [&session, flying, voices](benchmark::State& state) { flights(state, session, flying, voices); });
  };
  compare("headphones", {Speakers::headphones}, 16);
  for (const int voices : {256, 1024}) {
    compare("headphones", {Speakers::headphones}, voices);
    compare("surround", {Speakers::surround_5_1}, voices);
    compare("doppler", {Speakers::stereo, true}, voices);
  }
  for (const int quantum : {32, 128, 512}) {
    declare(fmt::format("space/convolution/{}", quantum), session.rounds,
            [quantum](benchmark::State& state) { convolution(state, quantum); });
  }
}

}  // namespace mixtide::bench
