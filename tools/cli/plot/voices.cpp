// The voices' bars, in one band for each sound.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "tools/cli/console.hpp"
#include "tools/cli/plot/plot.hpp"

namespace mixtide::cli {
namespace {

constexpr double lane_height = 16;
constexpr double bar_height = 12;
constexpr std::size_t most_bars = 2500;
constexpr std::size_t most_lanes = 80;
constexpr std::size_t most_bands = 30;

/// One voice or stretch, or several that have been merged.
struct Bar {
  Seconds from;
  Seconds to;
  std::string_view style;
  const SceneVoice* voice;  ///< Null for a stretch, and once merged.
  std::size_t count = 1;
};
using Lane = std::vector<Bar>;

struct Band {
  std::string name;
  std::vector<const SceneVoice*> voices{};
  std::vector<Lane> lanes{};
};

class VoicePlot {
 public:
  VoicePlot(Canvas& canvas, const Trace& trace, const RenderReport& report)
      : canvas_(canvas), trace_(trace), rate_(report.rate) {
    std::map<std::string_view, std::size_t> index;
    for (const SceneVoice& voice : report.voices) {
      const auto [entry, added] = index.emplace(voice.sound, bands_.size());
      if (added) bands_.push_back({voice.sound});
      bands_[entry->second].voices.push_back(&voice);
    }
    merged_ = report.voices.size() > most_bars || !lay_out_singly();
    if (merged_) lay_out_merged();
  }

  void draw() {
    for (const Band& band : bands_) {
      const double height = lane_height * static_cast<double>(band.lanes.size()) + 4;
      canvas_.box(Canvas::left, canvas_.y, Canvas::right - Canvas::left, height, "panel");
      canvas_.grid(canvas_.y, height);
      canvas_.label(Canvas::margin, canvas_.y + 14, "name", band.name, Canvas::left - Canvas::margin - 10);
      canvas_.text(Canvas::right + 8, canvas_.y + 13.5, "note small", fmt::format("×{}", band.voices.size()));
      for (canvas_.y += 4; const Lane& lane : band.lanes) {
        for (const Bar& bar : lane) draw(bar);
        canvas_.y += lane_height;
      }
      canvas_.y += 4;
    }
    if (!merged_ && !bands_.empty()) return;
    canvas_.text(
        Canvas::left, canvas_.y + 12, "note",
        merged_ ? "There are too many voices to draw singly, so each bar is a run of voices that fared alike."
                : "Nothing was played.");
    canvas_.y += 16;
  }

 private:
  Bar bar_of(const SceneVoice& voice) const {
    return {voice.start.value_or(voice.at), voice.end.value_or(canvas_.length()),
            voice.outcome ? to_string(*voice.outcome) : "playing", &voice};
  }

  /// Where the voice was virtual or paused, within its bar.
  Lane stretches_of(const SceneVoice& voice) const {
    const Bar whole = bar_of(voice);
    const auto time = [&](Frames frame) {
      return std::min(std::max(Seconds(static_cast<double>(frame) / rate_), whole.from), whole.to);
    };
    Lane lane;
    for (const Trace::Stretch& stretch : trace_.stretches(voice.voice)) {
      if (time(stretch.from) == time(stretch.to)) continue;
      lane.push_back({time(stretch.from), time(stretch.to), stretch.paused ? "paused" : "virtual", nullptr});
    }
    return lane;
  }

  /// Puts each voice in the first lane of its band that has room. False if that takes too much.
  bool lay_out_singly() {
    std::size_t lanes = 0;
    std::size_t bars = 0;
    for (Band& band : bands_) {
      std::vector<double> free_from;
      for (const SceneVoice* voice : band.voices) {
        const Bar bar = bar_of(*voice);
        const double x = canvas_.x_of(bar.from) - (bar.style == "rejected" ? 6 : 0);
        const auto free = std::ranges::find_if(free_from, [&](double from) { return from <= x; });
        const std::size_t lane = free - free_from.begin();
        if (free == free_from.end()) {
          free_from.push_back(0);
          band.lanes.emplace_back();
          ++lanes;
        }
        free_from[lane] = std::max(canvas_.x_of(bar.to), x + (bar.style == "rejected" ? 6 : 2)) + 1;
        band.lanes[lane].push_back(bar);
        bars += 1 + trace_.stretches(voice->voice).size();
        if (lanes > most_lanes || bars > most_bars) return false;
      }
    }
    return true;
  }

  /// Gives each band one lane for each outcome, and one each for virtual and paused.
  void lay_out_merged() {
    if (bands_.size() > most_bands) {
      std::ranges::sort(bands_, {}, [](const Band& band) {
        return std::pair(-std::ssize(band.voices), band.voices.front());
      });
      Band rest{fmt::format("{} other sounds", bands_.size() - most_bands + 1)};
      for (; bands_.size() >= most_bands; bands_.pop_back())
        std::ranges::copy(bands_.back().voices, std::back_inserter(rest.voices));
      bands_.push_back(std::move(rest));
    }
    for (Band& band : bands_) {
      std::map<std::string_view, Lane> by_style;
      for (const SceneVoice* voice : band.voices) {
        by_style[bar_of(*voice).style].push_back(bar_of(*voice));
        for (const Bar& stretch : stretches_of(*voice)) by_style[stretch.style].push_back(stretch);
      }
      band.lanes.clear();
      for (auto& [style, lane] : by_style) {
        std::ranges::sort(lane, {}, &Bar::from);
        band.lanes.push_back(std::move(lane));
      }
    }
    for (Seconds gap = canvas_.length() / 400; merge_within(gap) > most_bars;) gap *= 2;
  }

  /// Gives the number of bars left.
  std::size_t merge_within(Seconds gap) {
    std::size_t bars = 0;
    for (Band& band : bands_) {
      for (Lane& lane : band.lanes) {
        Lane merged;
        for (const Bar& bar : lane) {
          if (merged.empty() || bar.from > merged.back().to + gap) {
            merged.push_back(bar);
          } else {
            Bar& last = merged.back();
            last = {last.from, std::max(last.to, bar.to), last.style, nullptr, last.count + bar.count};
          }
        }
        bars += merged.size();
        lane = std::move(merged);
      }
    }
    return bars;
  }

  std::vector<std::string> tip(const Bar& bar) const {
    const std::string when = clock_time(bar.from) + (bar.to > bar.from ? " to " + clock_time(bar.to) : "");
    if (bar.voice == nullptr) return {fmt::format("{} × {}", bar.count, bar.style), when};
    const SceneVoice& voice = *bar.voice;
    std::vector<std::string> lines{
        fmt::format("{}{} on {}", voice.sound, voice.id.empty() ? "" : " (" + voice.id + ")", voice.bus),
        when, voice.outcome ? fmt::format("{}: {}", bar.style, voice.message) : "still playing at the end"};
    for (const Bar& stretch : stretches_of(voice)) {
      if (lines.size() < 6)
        lines.push_back(
            fmt::format("{} {} to {}", stretch.style, clock_time(stretch.from), clock_time(stretch.to)));
    }
    return lines;
  }

  void draw(const Bar& bar) {
    const double x = canvas_.x_of(bar.from);
    const double across = std::max(canvas_.x_of(bar.to) - x, 2.0);
    if (bar.style == "rejected") {
      return canvas_.path(bar.style,
                          fmt::format("M{:.1f} {}h{:.1f}l6 6l-6 6H{:.1f}l-6-6z", x, canvas_.y, across - 2, x),
                          tip(bar));
    }
    const bool stretch = bar.style == "virtual" || bar.style == "paused";
    canvas_.box(x, canvas_.y, across, bar_height, stretch ? "playing" : bar.style, tip(bar));
    if (stretch) canvas_.box(x, canvas_.y, across, bar_height, bar.style);
    if (merged_) return;
    double plain = across;
    for (const Bar& part : stretches_of(*bar.voice)) {
      const double from = canvas_.x_of(part.from);
      canvas_.box(from, canvas_.y, canvas_.x_of(part.to) - from, bar_height, part.style);
      plain = std::min(plain, from - x);
    }
    const std::string& id = bar.voice->id;
    if (!id.empty() && plain > 8 + 6.5 * static_cast<double>(id.size()))
      canvas_.text(x + 4, canvas_.y + 9.5, "inside", id);
  }

  Canvas& canvas_;
  const Trace& trace_;
  const int rate_;
  std::vector<Band> bands_;
  bool merged_ = false;
};

}  // namespace

void plot_voices(Canvas& canvas, const Trace& trace, const RenderReport& report) {
  VoicePlot(canvas, trace, report).draw();
}

}  // namespace mixtide::cli
