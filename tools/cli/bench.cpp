#include <fmt/core.h>

#include <cmath>

#include "core/src/params/param.hpp"
#include "tools/cli/bench_callbacks.hpp"
#include "tools/cli/bench_places.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/json_output.hpp"

namespace mixtide::cli {
namespace {

using namespace bench;

/// Enough that what a mixer costs with no voice at all is lost among them.
constexpr int costed_voices = 1024;

/// The median, in ns of CPU time per voice per frame, over half a second.
Result<double> voice_cost(Resampler resampler, const EngineOptions& options) {
  auto rig = open_placed_rig(compose({.voices = costed_voices, .resampler = resampler}), options);
  if (!rig) return rig.error();
  std::vector<float> samples(channels_of(rig->engine.speakers()) * callback_frames);
  std::vector<double> costs;
  double spent = 0;
  while (spent < 0.5e9) spent += costs.emplace_back(cpu_ns([&] { rig->engine.render(samples); }));
  return percentiles(costs).p50 / costed_voices / callback_frames;
}

double rounded(double value) {
  return std::round(value * 1000) / 1000;
}

/// Gives a table line by line, or gathers its rows for JSON.
class Report {
 public:
  explicit Report(bool json) : json_(json) {}

  void line(std::string_view text) const {
    if (!json_) print(text);
  }

  void resampler(const char* name, double ns) {
    const double fit = std::min<double>(std::floor(1e9 / output_rate / ns), limits::voices);
    line(fmt::format("  {:<9} {:>16.2f} {:>20.0f}{}", name, ns, fit,
                     fit == limits::voices ? " (the limit)" : ""));
    resamplers_.push_back({{"name", name}, {"nsPerVoiceFrame", ns}, {"voicesInRealTime", std::lround(fit)}});
  }

  void callback(int frames, const CallbackTimes& times) {
    const Percentiles& us = times.us;
    line(fmt::format("  {:>6} {:>9.0f} {:>7.0f} {:>7.0f} {:>7.0f} {:>7.0f}   {} of {}", frames,
                     times.deadline_us, us.p50, us.p99, us.p999, us.worst, times.late, times.callbacks));
    callbacks_.push_back({{"frames", frames},
                          {"deadlineUs", rounded(times.deadline_us)},
                          {"p50Us", rounded(us.p50)},
                          {"p99Us", rounded(us.p99)},
                          {"p999Us", rounded(us.p999)},
                          {"worstUs", rounded(us.worst)},
                          {"count", times.callbacks},
                          {"late", times.late}});
  }

  void finish(int voices, std::string_view speakers) const {
    if (!json_) return;
    print_json({{"version", version()},
                {"simd", simd_target()},
                {"rate", output_rate},
                {"speakers", speakers},
                {"voices", voices},
                {"resamplers", resamplers_},
                {"callbacks", callbacks_}});
  }

 private:
  bool json_;
  Json resamplers_ = Json::array();
  Json callbacks_ = Json::array();
};

}  // namespace

Status run(const Bench& bench) {
  EngineOptions options;
  bench.flags.apply_to(options);
  // With no device, automatic is stereo.
  if (!options.speakers || options.speakers == Speakers::automatic) options.speakers = Speakers::stereo;
  const std::string_view speakers = detail::names(Speakers{})[static_cast<int>(*options.speakers)];
  Report report(bench.json);
  report.line(
      fmt::format("Mixtide {} with {}, 48 kHz {}, pitched mono voices", version(), simd_target(), speakers));
  report.line("");
  report.line("With the whole of one core:");
  report.line("  resampler   ns/voice/frame  voices in real time");
  for (const auto& [name, resampler] : resamplers) {
    const auto ns = voice_cost(resampler, options);
    if (!ns) return fail(ns.error());
    report.resampler(name, rounded(*ns));
  }

  report.line("");
  report.line(fmt::format("Callback time in microseconds, for {} that a game thread moves:",
                          counted(bench.voices, "sinc voice", "sinc voices")));
  report.line("  frames  deadline     p50     p99   p99.9   worst   late");
  for (const int frames : callback_sizes) {
    const auto times = time_callbacks(bench.voices, frames, Seconds{1.5}, options);
    if (!times) return fail(times.error());
    report.callback(frames, *times);
  }
  report.finish(bench.voices, speakers);
  return Status::done;
}

}  // namespace mixtide::cli
