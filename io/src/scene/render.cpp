// Renders a scene offline, a quantum at a time.
#include <fmt/core.h>

#include <limits>

#include "core/src/internal/bus_tap.hpp"
#include "core/src/internal/mixer_hooks.hpp"
#include "io/src/internal/paths.hpp"
#include "io/src/scene/endless.hpp"
#include "io/src/scene/expectations.hpp"
#include "io/src/scene/json.hpp"
#include "io/src/scene/outputs.hpp"
#include "io/src/scene/timeline.hpp"

namespace mixtide {
namespace detail::scene {
namespace {

// Frames that go to the files at once. As many again are held back, because a scene with no duration is only
// known to have ended a little after it has.
constexpr Frames chunk = 8192;
constexpr std::size_t max_warnings = 1000;

// One bus's output on its way to the files and the judge.
struct Track {
  std::string name;
  Bus bus{};
  BusTap tap{};
  std::vector<float> samples{};  // From the first frame not yet flushed.
};

// Every bus that exists now or that an event makes, the master first.
std::vector<std::string> bus_names(const Engine& engine, const Scene& scene) {
  std::vector<std::string> names{"master"};
  auto add = [&](const std::string& name) {
    if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
  };
  for (const Bus& bus : engine.buses()) add(bus.name());
  for (const BusSettings& bus : scene.mix.buses) add(bus.name);
  for (const SceneEvent& event : scene.events) {
    const auto* buses = std::get_if<action::Buses>(&event.what);
    for (std::size_t i = 0; buses != nullptr && i < buses->edits.size(); ++i) add(buses->edits[i].name);
  }
  return names;
}

class Render {
 public:
  Render(Engine& engine, const RenderOptions& options, Scene& scene, RenderReport& report)
      : engine_(engine),
        options_(options),
        report_(report),
        name_(scene.files.empty() ? "" : text_of(scene.files.front()) + ": "),
        judge_(std::move(scene.expectations), rate_, channels_) {}

  Result<> run(Scene scene) {
    if (auto prepared = prepare(scene); !prepared) return prepared;
    auto player = ScenePlayer::start(engine_, std::move(scene), player_options());
    if (!player) return about_scene(player.error());
    // One quantum past the end, so that a voice that ends on the last frame is known to have.
    while (!length_ || engine_.now() < *length_ + latency_ + quantum_) {
      player->update();
      render_quantum();
      if (failure_) return about_scene(*failure_);
      if (auto looked = look_for_end(*player); !looked) return about_scene(looked.error());
      if (engine_.now() - latency_ < flushed_ + 2 * chunk) continue;
      if (auto flushed = flush(chunk); !flushed) return flushed;
    }
    if (auto flushed = flush(*length_ - flushed_); !flushed) return flushed;
    complete_report(*player);
    return outputs_.commit(report_, [&](double) {
      return !options_.on_progress || options_.on_progress(time_at(flushed_, rate_));
    });
  }

 private:
  Error about_scene(const Error& error) const { return {error.code(), name_ + error.message()}; }

  Result<> prepare(const Scene& scene) {
    if (scene.duration) {
      length_ = frame_at(*scene.duration, rate_);
    } else {
      if (auto ends = check_loops(scene, engine_.options().voices); !ends) return about_scene(ends.error());
      next_check_ = frame_at(settling_time(scene), rate_);
    }
    const auto names = bus_names(engine_, scene);
    for (const std::string& name : names) {
      if (name == "master" || !options_.stems.empty() || judge_.listens_to(name)) tracks_.push_back({name});
    }
    if (options_.loudness || !options_.report.empty()) {
      auto meter = LoudnessMeter::create({.rate = rate_, .channels = channels_, .true_peak = true});
      if (!meter) return meter.error();
      meter_ = *std::move(meter);
    }
    return outputs_.open(scene, options_, names, rate_, channels_);
  }

  ScenePlayerOptions player_options() {
    return {.ahead = Seconds(0),
            .preload = false,
            .on_play = [this](const SceneVoice& voice) { report_.voices.push_back(voice); },
            .on_end =
                [this](const SceneVoice& voice) {
                  record_of(voice.voice) = voice;
                  last_sound_ = std::max(last_sound_, frame_at(*voice.end, rate_));
                  if (voice.outcome != Outcome::failed || failure_) return;
                  bool unreadable = voice.reason == Reason::unreadable;
                  failure_ =
                      Error(unreadable ? ErrorCode::bad_file : ErrorCode::invalid_argument,
                            fmt::format("the play at {:g} s failed: {}", voice.at.count(), voice.message));
                },
            .on_error = [this](const Error& error) { failure_ = failure_.value_or(error); }};
  }

  SceneVoice& record_of(VoiceId id) {
    return *std::partition_point(report_.voices.begin(), report_.voices.end(),
                                 [&](const SceneVoice& voice) { return voice.voice < id; });
  }

  std::span<float> extend(Track& track) const {
    track.samples.resize(track.samples.size() + channels_ * quantum_);
    return std::span(track.samples).last(channels_ * quantum_);
  }

  // Callbacks of `block` frames, which are also cut at each quantum so that its events can be posted.
  void render_quantum() {
    const Frames first = engine_.now();
    const std::span<float> master = extend(tracks_.front());
    for (Frames done = 0, count = 0; done < quantum_; done += count) {
      count = std::min(quantum_ - done, options_.block - (first + done) % options_.block);
      engine_.render(master.subspan(channels_ * done, channels_ * count));
    }
    auto sounding = std::find_if(master.rbegin(), master.rend(), [](float sample) { return sample != 0; });
    if (sounding != master.rend()) {
      last_sound_ =
          std::max(last_sound_, first + (master.rend() - sounding + channels_ - 1) / channels_ - latency_);
    }
    if (first < latency_) {
      auto& samples = tracks_.front().samples;
      samples.erase(samples.begin(), samples.begin() + channels_ * std::min(quantum_, latency_ - first));
    }
    for (Track& track : std::span(tracks_).subspan(1)) {
      if (!track.bus) track.bus = engine_.bus(track.name);
      const std::span<float> samples = extend(track);
      if (track.bus) track.tap.read(engine_, track.bus, samples);
    }
    engine_.update();
    if (options_.on_quantum) options_.on_quantum(engine_, first);
  }

  Result<> look_for_end(const ScenePlayer& player) {
    if (length_) return {};
    if (player.finished()) {
      length_ = std::max(last_sound_, flushed_);
    } else if (engine_.now() >= next_check_) {
      const int synced = engine_.stats().synced;
      const bool progressed = std::exchange(synced_, synced) != synced;
      if (progressed) synced_until_ = engine_.now() + frame_at(longest_sync(engine_), rate_);
      next_check_ = engine_.now() + rate_ / 2;
      if (progressed || (synced > 0 && engine_.now() < synced_until_)) return {};
      next_check_ = std::numeric_limits<Frames>::max();
      return check_settled(engine_, player);
    }
    return {};
  }

  Result<> flush(Frames frames) {
    if (length_) frames = std::min(frames, *length_ - flushed_);
    for (Track& track : tracks_) {
      const auto samples = std::span(track.samples).first(channels_ * frames);
      if (auto written = outputs_.write(track.name, samples); !written) return written;
      judge_.hear(track.name, flushed_, samples);
      if (meter_ && &track == &tracks_.front()) meter_->add(samples);
      track.samples.erase(track.samples.begin(), track.samples.begin() + channels_ * frames);
    }
    flushed_ += frames;
    if (!options_.on_progress || options_.on_progress(time_at(flushed_, rate_))) return {};
    return Error(ErrorCode::cancelled, name_ + "the render was cancelled");
  }

  void complete_report(const ScenePlayer& player) {
    report_.frames = *length_;
    report_.rate = rate_;
    report_.channels = channels_;
    if (meter_) report_.loudness = meter_->loudness();
    if (*length_ == 0) report_.warnings.push_back(name_ + "the scene has no length, so the output is empty");
    for (const SceneVoice& voice : player.voices()) record_of(voice.voice) = voice;
    // What happened in the frames rendered past the end is not part of the output.
    const Seconds end = time_at(*length_, rate_);
    for (SceneVoice& voice : report_.voices) {
      if (voice.start >= end) voice.start.reset();
      if (voice.end <= end) continue;
      voice.end.reset();
      voice.outcome.reset();
      voice.reason.reset();
      voice.message.clear();
    }
    report_.failures = judge_.failures(report_.voices);
  }

  Engine& engine_;
  const RenderOptions& options_;
  RenderReport& report_;
  const int rate_ = engine_.options().rate;
  const int channels_ = channels_of(engine_.speakers());
  const Frames quantum_ = engine_.options().quantum;
  const Frames latency_ = engine_.latency();
  const std::string name_;  // The start of a message about the scene.
  Judge judge_;
  Outputs outputs_;
  std::optional<LoudnessMeter> meter_;
  std::vector<Track> tracks_;
  std::optional<Frames> length_;
  Frames flushed_ = 0;
  Frames last_sound_ = 0;  // Just past the last frame of any voice or tail so far.
  Frames next_check_ = 0;
  int synced_ = 0;  // The calls that were waiting then, and when they are given up on.
  Frames synced_until_ = 0;
  std::optional<Error> failure_;
};

}  // namespace
}  // namespace detail::scene

Result<RenderReport> render_scene(Scene scene, const RenderOptions& options) {
  if (options.block < 1) return Error(ErrorCode::invalid_argument, "the block must be at least 1 frame");
  if (scene.duration &&
      !(scene.duration->count() >= 0 && scene.duration->count() <= limits::scene_time.count())) {
    return Error(ErrorCode::limit, "the duration must be from 0 to the limit of 7 days");
  }
  return detail::scene::within_memory("the scene", [&]() -> Result<RenderReport> {
    RenderReport report;
    EngineOptions settings = with_settings(options.engine, scene.settings);
    settings.output = Output::offline;
    settings.channels = 0;
    settings.log = [&](std::string_view warning) {
      if (report.warnings.size() < detail::scene::max_warnings) report.warnings.emplace_back(warning);
      if (options.engine.log) options.engine.log(warning);
    };
    {
      auto engine = Engine::open(std::move(settings));
      if (!engine) return engine.error();
      if (options.on_start) options.on_start(*engine);
      detail::scene::Render render(*engine, options, scene, report);
      if (auto rendered = render.run(std::move(scene)); !rendered) return rendered.error();
    }
    return report;
  });
}

}  // namespace mixtide
