#include "tools/cli/bench_workload.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <random>

namespace mixtide::bench {
namespace {

constexpr double clip_rms = 0.2;
constexpr double mix_rms = 0.1;

// Like most game sound it has little above 3 kHz, so every resampler and lowpass passes it at one level.
std::vector<float> noise_clip(int frames, int channels, std::minstd_rand& random) {
  std::vector<float> samples(static_cast<std::size_t>(frames) * channels);
  double energy = 0;
  for (int channel = 0; channel < channels; ++channel) {
    std::array<float, 4> poles{};
    for (std::size_t i = channel; i < samples.size(); i += channels) {
      float value = static_cast<float>(random()) * 0x1p-30f - 1;
      for (float& pole : poles) value = pole = 0.72f * pole + 0.28f * value;
      samples[i] = value;
      energy += value * value;
    }
  }
  const auto scale = static_cast<float>(clip_rms / std::sqrt(energy / static_cast<double>(samples.size())));
  for (float& sample : samples) sample *= scale;
  return samples;
}

}  // namespace

Part Score::part_at(std::size_t voice, Frames tick) const {
  Part part = parts[voice];
  if (!workload.moving) return part;
  const double hertz = 0.2 + 0.8 * part.offset / clip_rate;
  const double turn = 2 * std::numbers::pi * hertz * static_cast<double>(tick * tick_frames) / output_rate;
  part.gain *= static_cast<float>(1 + 0.3 * std::sin(turn + static_cast<double>(voice)));
  part.pan = static_cast<float>(std::sin(turn + std::asin(part.pan)));
  return part;
}

Score compose(const Workload& workload) {
  Score score{.workload = workload, .clip_rate = workload.clip_rate};
  std::minstd_rand random(1);
  for (int i = 0; i < workload.clips; ++i)
    score.clips.push_back(noise_clip(score.clip_rate, workload.channels, random));

  const auto between = [&](float low, float high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  // Gains even in 0.2..1 have a mean square of 0.41, and a mono voice gives each side half its power.
  const double power = workload.voices * 0.41 * workload.channels / 2;
  const auto loudest = static_cast<float>(std::min(0.75, mix_rms / clip_rms / std::sqrt(power)));
  for (int i = 0; i < workload.voices; ++i) {
    score.parts.push_back({.clip = i % workload.clips,
                           .offset = static_cast<int>(random() % score.clip_rate),
                           .gain = loudest * between(0.2f, 1),
                           .pan = workload.channels == 1 ? between(-1, 1) : 0,
                           .pitch = workload.pitched ? between(0.8f, 1.25f) : 1});
  }
  return score;
}

std::vector<std::int16_t> to_pcm16(std::span<const float> samples) {
  std::vector<std::int16_t> rounded(samples.size());
  std::ranges::transform(samples, rounded.begin(), [](float sample) {
    return static_cast<std::int16_t>(std::lrint(std::clamp(sample * 32768, -32768.0f, 32767.0f)));
  });
  return rounded;
}

PlayOptions play_options(const Score& score, const Part& part) {
  return {.volume = part.gain,
          .pan = part.pan,
          .pitch = part.pitch,
          .loop = true,
          .offset = Seconds{static_cast<double>(part.offset) / score.clip_rate},
          .lowpass = score.workload.filtered ? std::optional(lowpass_hz) : std::nullopt};
}

Result<Rig> open_rig(const Score& score, EngineOptions options) {
  options.output = Output::host;
  options.resampler = score.workload.resampler;
  options.voices = options.voices.value_or(std::min(2 * score.workload.voices, limits::voices));
  options.audible_voices = options.audible_voices.value_or(*options.voices);
  auto engine = Engine::open(std::move(options));
  if (!engine) return engine.error();

  Rig rig{*std::move(engine)};
  for (const std::vector<float>& samples : score.clips) {
    const AudioFormat format{.rate = score.clip_rate, .channels = score.workload.channels};
    auto clip = score.workload.floats ? Clip::from_samples(samples, format)
                                      : Clip::from_pcm16(to_pcm16(samples), format);
    if (!clip) return clip.error();
    rig.clips.push_back(*std::move(clip));
  }
  for (std::size_t i = 0; i < score.parts.size(); ++i) {
    const Part part = score.part_at(i, 0);
    rig.voices.push_back(rig.engine.play(rig.clips[part.clip], play_options(score, part)));
  }
  return rig;
}

}  // namespace mixtide::bench
