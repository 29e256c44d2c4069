#include "bench/levels.hpp"

#include <array>
#include <cmath>
#include <map>

#include "bench/require.hpp"
#include "tests/support/signals.hpp"

namespace mixtide::bench {
namespace {

using Sides = std::array<float, 2>;

constexpr int fade_frames = 960;  // Past every engine's fade-in.
constexpr int checked_frames = 3840;
constexpr int pan_steps = 64;

/// What one voice of constant 1 gives at even steps of pan.
std::vector<Sides> measure_pan_law(const Contestant& engine) {
  const Score score{.workload = {.voices = 1}, .clips = {std::vector(output_rate, 1.0f)}, .parts = {Part{}}};
  Performance solo(score, engine.open(score, {}));
  std::vector<Sides> law;
  for (int step = 0; step <= pan_steps; ++step) {
    const Placement placement(Part{.pan = 2.0f * static_cast<float>(step) / pan_steps - 1});
    solo.player().place({&placement, 1});
    const std::vector<float> frame = listen(solo, fade_frames, 1);
    const float size = std::hypot(frame[0], frame[1]);
    require(size > 0.7f && size < 1.1f, "{} plays a lone voice at a gain of {}", engine.title, size);
    law.push_back({frame[0], frame[1]});
  }
  return law;
}

Sides side_gains(const Contestant& engine, const Part& part, int channels) {
  if (channels == 2) return {part.gain, part.gain};
  if (!engine.own_pan_law) {
    const Placement placement(part);
    return {part.gain * placement.sides[0], part.gain * placement.sides[1]};
  }
  static std::map<std::string, std::vector<Sides>> laws;
  std::vector<Sides>& law = laws[engine.id];
  if (law.empty()) law = measure_pan_law(engine);
  const Sides& nearest = law[std::lround((part.pan + 1) / 2 * pan_steps)];
  return {part.gain * nearest[0], part.gain * nearest[1]};
}

/// The checked frames, from the plainest mixer there is. Noise of this length varies too much in level for a
/// sum of the squared gains to show a few voices missing.
std::vector<float> work_out(const Contestant& engine, const Score& score) {
  std::vector<float> mix(2 * checked_frames);
  const int channels = score.workload.channels;
  for (std::size_t voice = 0; voice < score.parts.size(); ++voice) {
    const Part& part = score.parts[voice];
    const std::vector<float>& clip = score.clips[part.clip];
    const auto length = static_cast<int>(clip.size()) / channels;
    const double step = static_cast<double>(part.pitch) * score.clip_rate / output_rate;
    Sides gains{};
    for (int i = 0; i < checked_frames; ++i) {
      const int frame = fade_frames + i;
      if (i == 0 || frame % tick_frames == 0)
        gains = side_gains(engine, score.part_at(voice, frame / tick_frames), channels);
      int at = part.offset + static_cast<int>(frame * step);
      if (at >= length) at -= length;
      mix[2 * i] += gains[0] * clip[at * channels];
      mix[2 * i + 1] += gains[1] * clip[at * channels + channels - 1];
    }
  }
  return mix;
}

}  // namespace

double check_opening(const Contestant& engine, Performance& performance) {
  const std::vector<float> heard = listen(performance, fade_frames, checked_frames);
  const std::vector<float> expected = work_out(engine, performance.score());
  for (int side = 0; side < 2; ++side) {
    const double off =
        test::to_db(test::rms(test::channel(heard, side)) / test::rms(test::channel(expected, side)));
    require(std::abs(off) <= 0.25, "{} is {:+.2f} dB from the level that the gains give", engine.title, off);
  }
  return test::rms(heard);
}

void check_ending(const Contestant& engine, Performance& performance, double opening) {
  const int voices = performance.score().workload.voices;
  const int sounding = performance.player().sounding();
  require(sounding == voices, "{} ended with {} of {} voices", engine.title, sounding, voices);
  const double drift = test::to_db(performance.level() / opening);
  require(std::abs(drift) <= 1.5, "{} moved {:+.2f} dB while it was timed", engine.title, drift);
}

}  // namespace mixtide::bench
