// The music's beats and transitions, and the parameters and snapshots.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "tools/cli/console.hpp"
#include "tools/cli/plot/curves.hpp"
#include "tools/cli/plot/plot.hpp"

namespace mixtide::cli {
namespace {

constexpr std::size_t most_track_panels = 8;
constexpr std::size_t most_tracks_in_panel = 100;
constexpr std::size_t most_inputs = 12;

/// A sound's voices that are music or keep time, in order of play.
struct TrackPanel {
  std::string_view sound;
  std::vector<std::pair<const SceneVoice*, const Trace::Track*>> voices{};
};

void draw_landmarks(Canvas& canvas, const TrackPanel& panel, int rate) {
  using Kind = Trace::Landmark::Kind;
  std::vector<const Trace::Landmark*> all;
  for (const auto& [voice, track] : panel.voices)
    for (const Trace::Landmark& landmark : track->landmarks) all.push_back(&landmark);
  std::ranges::sort(all, {}, &Trace::Landmark::frame);

  std::array<std::string, 3> outlines;
  std::array<double, 3> free_from{};
  double label_from = 0;
  for (const Trace::Landmark* landmark : all) {
    const Seconds time(static_cast<double>(landmark->frame) / rate);
    const double x = canvas.x_of(time);
    const int kind = static_cast<int>(landmark->kind);
    if (x < free_from[kind] || time > canvas.length()) continue;
    free_from[kind] = x + 4;
    if (landmark->kind != Kind::marker) {
      outlines[kind] +=
          fmt::format("M{:.1f} {}v-{}", x, canvas.y + curve_height, landmark->kind == Kind::bar ? 16 : 7);
      continue;
    }
    const std::string tip[]{fmt::format("marker {}, {}", landmark->name, clock_time(time))};
    canvas.path("line marker", fmt::format("M{:.1f} {}v{}", x, canvas.y, curve_height), tip);
    if (x < label_from) continue;
    canvas.label(x + 3, canvas.y + 22, "small", landmark->name, 90);
    label_from = x + std::min(90.0, 6.0 * static_cast<double>(landmark->name.size())) + 6;
  }
  canvas.path("line beat", outlines[static_cast<int>(Kind::beat)]);
  canvas.path("line bar", outlines[static_cast<int>(Kind::bar)]);
}

/// Gives the track that each music voice took over from.
std::map<VoiceId, const SceneVoice*> transitions_of(const Trace& trace, const RenderReport& report) {
  std::vector<const SceneVoice*> music;
  for (const SceneVoice& voice : report.voices) {
    const auto track = trace.tracks().find(voice.voice);
    if (track != trace.tracks().end() && track->second.music && voice.start) music.push_back(&voice);
  }
  std::ranges::sort(music, {},
                    [](const SceneVoice* voice) { return std::pair(*voice->start, voice->voice); });
  std::map<VoiceId, const SceneVoice*> before;
  for (std::size_t i = 1; i < music.size(); ++i) {
    if (music[i - 1]->end.value_or(Seconds::max()) + Seconds(0.001) >= *music[i]->start)
      before[music[i]->voice] = music[i - 1];
  }
  return before;
}

/// From when it was asked for to when it was heard.
void draw_transition(Canvas& canvas, const SceneVoice& from, const SceneVoice& to) {
  const std::string tip[]{fmt::format("{} to {} at {}", from.sound, to.sound, clock_time(*to.start)),
                          "asked for at " + clock_time(to.at)};
  canvas.path("line transition",
              fmt::format("M{:.1f} {}H{:.1f}m0 -{}v{}", canvas.x_of(to.at), canvas.y + curve_height / 2,
                          canvas.x_of(*to.start), curve_height / 2, curve_height),
              tip);
}

}  // namespace

void plot_music(Canvas& canvas, const Trace& trace, const RenderReport& report) {
  const auto transitions = transitions_of(trace, report);
  std::vector<TrackPanel> panels;
  std::map<std::string_view, std::size_t> index;
  bool keeps_time = false;
  for (const SceneVoice& voice : report.voices) {
    const auto track = trace.tracks().find(voice.voice);
    if (track == trace.tracks().end()) continue;
    keeps_time |= !track->second.landmarks.empty();
    const auto [entry, added] = index.emplace(voice.sound, panels.size());
    if (added) panels.push_back({voice.sound});
    panels[entry->second].voices.emplace_back(&voice, &track->second);
  }
  if (!keeps_time && transitions.empty()) return;

  canvas.y += 18;
  legend(canvas, {{"line fade", "fade"},
                  {"line beat", "beat"},
                  {"line bar", "bar"},
                  {"line marker", "marker"},
                  {"line transition", "transition, from when it was asked for"}});
  canvas.time_axis("Music");
  const std::size_t shown = std::min(panels.size(), most_track_panels);
  for (const TrackPanel& panel : std::span(panels).first(shown)) {
    draw_frame(canvas, panel.sound, "");
    draw_landmarks(canvas, panel, report.rate);
    for (const auto& [voice, track] :
         std::span(panel.voices).first(std::min(panel.voices.size(), most_tracks_in_panel))) {
      draw_curve(canvas, {"fade", "line fade", "", track->fade, 0, 1}, report.rate);
      if (const auto from = transitions.find(voice->voice); from != transitions.end())
        draw_transition(canvas, *from->second, *voice);
    }
    canvas.y += curve_height + 10;
  }
  note_the_rest(canvas, shown, panels.size(), "sounds that are music or keep time");
}

void plot_inputs(Canvas& canvas, const Trace& trace, int rate) {
  std::vector<std::pair<std::string_view, Curve>> moving;
  for (const bool snapshot : {false, true}) {
    for (const auto& [name, points] : snapshot ? trace.snapshots() : trace.parameters()) {
      if (points.empty()) continue;
      const auto [low, high] = std::ranges::minmax(points, {}, &Trace::Point::value);
      if (snapshot && high.value > 0)
        moving.emplace_back(name, Curve{"weight", "line input", "", points, 0, 1});
      if (!snapshot && low.value != high.value)
        moving.emplace_back(name, Curve{"value", "line input", "", points, low.value, high.value});
    }
  }
  if (moving.empty()) return;
  canvas.y += 12;
  canvas.time_axis("Game state");
  const std::size_t shown = std::min(moving.size(), most_inputs);
  for (const auto& [name, curve] : std::span(moving).first(shown))
    draw_curves(canvas, name, curve.name == "weight" ? "snapshot" : "parameter", {&curve, 1}, rate);
  note_the_rest(canvas, shown, moving.size(), "parameters that moved and snapshots that were up");
}

}  // namespace mixtide::cli
