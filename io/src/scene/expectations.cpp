#include "io/src/scene/expectations.hpp"

#include <fmt/core.h>

#include <limits>

#include "io/src/build_options.hpp"
#include "io/src/scene/problems.hpp"
#include "io/src/scene/timeline.hpp"

namespace mixtide::detail::scene {
namespace {

// Silence counts as this level, so that a finite lower bound can admit it.
constexpr double silence_db = -200;

const char* spelled(std::optional<Outcome> outcome) {
  return outcome ? to_string(*outcome) : "playing";
}

}  // namespace

Judge::Judge(std::vector<Expectation> expectations, int rate, int channels)
    : expectations_(std::move(expectations)), rate_(rate), channels_(channels) {
  for (std::size_t i = 0; i < expectations_.size(); ++i) {
    const Expectation& expected = expectations_[i];
    if (!expected.id.empty()) continue;
    Frames to = expected.to ? frame_at(*expected.to, rate) : std::numeric_limits<Frames>::max();
    buses_[expected.bus].waiting.push_back({i, frame_at(expected.from, rate), to});
  }
  for (auto& [name, windows] : buses_) {
    windows.waiting.sort([](const Window& a, const Window& b) { return a.from < b.from; });
  }
}

void Judge::hear(const std::string& bus, Frames first, std::span<const float> samples) {
  auto found = buses_.find(bus);
  if (found == buses_.end()) return;
  auto& [waiting, open] = found->second;
  const Frames end = first + std::ssize(samples) / channels_;
  while (!waiting.empty() && waiting.front().from < end) open.splice(open.end(), waiting, waiting.begin());
  open.remove_if([&](Window& window) {
    Frames from = std::max(window.from, first);
    Frames to = std::min(window.to, end);
    if (from < to) measure(window, samples.subspan(channels_ * (from - first), channels_ * (to - from)));
    if (window.to <= end) close(window);
    return window.to <= end;
  });
}

void Judge::measure(Window& window, std::span<const float> samples) const {
  if (window.heard == 0) {
    std::copy_n(samples.begin(), channels_, window.previous.begin());
    if (expectations_[window.index].lufs) {
      if (auto meter = LoudnessMeter::create({.rate = rate_, .channels = channels_}))
        window.meter = *std::move(meter);
    }
  }
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const float sample = samples[i];
    window.energy += static_cast<double>(sample) * sample;
    window.peak = std::max(window.peak, std::abs(sample));
    window.step = std::max(window.step, std::abs(sample - window.previous[i % channels_]));
    window.previous[i % channels_] = sample;
  }
  if (window.meter) window.meter->add(samples);
  window.heard += std::ssize(samples) / channels_;
}

void Judge::close(const Window& window) {
  const Expectation& expected = expectations_[window.index];
  if (window.heard == 0) {
    failures_.emplace(window.index, fmt::format("from: the render has no frames to measure at {} s",
                                                expected.from.count()));
    return;
  }
  auto fail = [&](std::string_view key, const std::string& wanted, const std::string& found) {
    failures_.emplace(window.index, fmt::format("{}: expected {} on {} from {:g} to {:g} s, measured {}", key,
                                                wanted, quote(expected.bus), expected.from.count(),
                                                time_at(window.from + window.heard, rate_).count(), found));
  };
  auto compare = [&](std::string_view key, const std::optional<Bounds>& bounds, double db) {
    double level = std::max(db, silence_db);
    if (!bounds || (level >= bounds->low && level <= bounds->high)) return;
    fail(key, fmt::format("{}..{}", bounds->low, bounds->high),
         db > silence_db ? fmt::format("{:.2f}", db) : "silence (-200)");
  };
  // As on a meter, a sound has the same level whichever speakers it is on.
  compare("rmsDb", expected.rms_db, 10 * std::log10(window.energy / static_cast<double>(2 * window.heard)));
  compare("peakDb", expected.peak_db, 20 * std::log10(static_cast<double>(window.peak)));
  if (expected.lufs && time_at(window.heard, rate_) < Seconds(0.4)) {
    fail("lufs", "a loudness", "none, because it needs 0.4 s");
  } else if (expected.lufs && !with_analysis) {
    fail("lufs", "a loudness", with_analysis.left_out("none, since that").message());
  } else {
    compare("lufs", expected.lufs, window.meter ? window.meter->loudness().lufs : silence_db);
  }
  if (expected.max_step && window.step > *expected.max_step) {
    fail("maxStep", fmt::format("at most {}", *expected.max_step), fmt::format("{:.6g}", window.step));
  }
}

std::vector<std::string> Judge::failures(const std::vector<SceneVoice>& voices) {
  for (const auto& [name, windows] : buses_) {
    for (const Window& window : windows.open) close(window);
    for (const Window& window : windows.waiting) close(window);
  }
  buses_.clear();
  std::map<std::string_view, const SceneVoice*> latest;
  for (const SceneVoice& voice : voices) latest[voice.id] = &voice;
  for (std::size_t i = 0; i < expectations_.size(); ++i) {
    const Expectation& expected = expectations_[i];
    if (expected.id.empty()) continue;
    const SceneVoice* voice = latest[expected.id];
    if (voice != nullptr && voice->outcome == expected.outcome) continue;
    std::string found = voice == nullptr ? "never played" : spelled(voice->outcome);
    if (voice != nullptr && !voice->message.empty()) found += fmt::format(" ({})", voice->message);
    failures_.emplace(i, fmt::format("outcome: expected {} to be {}, but it was {}", quote(expected.id),
                                     spelled(expected.outcome), found));
  }
  std::vector<std::string> messages;
  messages.reserve(failures_.size());
  for (const auto& [index, text] : failures_) messages.push_back(fmt::format("expect[{}].{}", index, text));
  return messages;
}

}  // namespace mixtide::detail::scene
