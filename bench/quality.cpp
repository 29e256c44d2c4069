// What each engine's resamplers do to a tone, in dB, so that speed is read beside quality.
#include <algorithm>
#include <cmath>

#include "bench/performance.hpp"
#include "bench/race.hpp"
#include "bench/require.hpp"
#include "tests/support/signals.hpp"

namespace mixtide::bench {
namespace {

constexpr int clip_rate = 44100;

/// The left side of a looped tone.
test::Samples play_tone(const Contestant& engine, const Workload& workload, double hertz, float pitch = 1) {
  const Score score{.workload = workload,
                    .clip_rate = clip_rate,
                    .clips = {test::sine(hertz, 0.5, clip_rate, clip_rate)},
                    .parts = {{.pitch = pitch}}};
  Performance performance(score, engine.open(score, {}));
  return test::channel(listen(performance, 2048, 4096), 0);
}

/// An engine with a coarse step plays slightly off pitch, which is not distortion, so the frequency is
/// fitted.
double sinad_db(const test::Samples& heard, double hertz) {
  double low = hertz * 0.9997;
  double high = hertz * 1.0003;
  for (int i = 0; i < 24; ++i) {
    const double middle = (low + high) / 2;
    const double nudge = (high - low) / 100;
    const bool lower = test::fit_tone(heard, middle - nudge).residual_rms <
                       test::fit_tone(heard, middle + nudge).residual_rms;
    (lower ? high : low) = middle + (lower ? nudge : -nudge);
  }
  return test::fit_tone(heard, (low + high) / 2).sinad_db();
}

void resampler_quality(benchmark::State& state, const Contestant& engine, const Workload& workload) {
  while (state.KeepRunning()) {
    const double full = test::rms(play_tone(engine, workload, 1000));
    require(full > 0.15 && full < 0.3, "{} played the tone at an RMS of {}", engine.title, full);
    for (const int kilohertz : {1, 5, 10, 15}) {
      const double hertz = 1000 * kilohertz;
      // Unpitched voices have a path of their own, so the worse of two pitches counts.
      state.counters[fmt::format("sinad_{}k", kilohertz)] =
          std::min(sinad_db(play_tone(engine, workload, hertz), hertz),
                   sinad_db(play_tone(engine, workload, hertz, 0.89f), hertz * 0.89f));
    }
    state.counters["alias"] = test::to_db(test::rms(play_tone(engine, workload, 15000, 2)) / full);
  }
}

/// The workloads' noise lies below the lowpass, so their levels cannot show that it is on. This does.
void lowpass_quality(benchmark::State& state, const Contestant& engine) {
  while (state.KeepRunning()) {
    const double left =
        test::to_db(test::rms(play_tone(engine, {.voices = 1, .filtered = true}, lowpass_hz)) /
                    test::rms(play_tone(engine, {.voices = 1}, lowpass_hz)));
    require(left < -1 && left > -5, "{} is {:+.1f} dB at its cutoff", engine.title, left);
    state.counters["at_cutoff"] = left;
  }
}

}  // namespace

void declare_quality(const Session& session) {
  for (const Contestant& engine : session.engines) {
    for (const auto& [name, resampler] : resamplers) {
      for (const bool floats : {false, true}) {
        const Workload workload{.voices = 1, .resampler = resampler, .floats = floats};
        if (!engine.plays(workload)) continue;
        declare(fmt::format("quality/{}{}/{}", floats ? "float_" : "", name, engine.id), 1,
                [&engine, workload](benchmark::State& state) { resampler_quality(state, engine, workload); });
      }
    }
    declare("quality/lowpass/" + engine.id, 1,
            [&](benchmark::State& state) { lowpass_quality(state, engine); });
  }
}

}  // namespace mixtide::bench
