#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include <mixtide/scene_render.hpp>
#include "core/src/internal/sound_rules.hpp"
#include "io/src/internal/suggest.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/explain/voice_tracer.hpp"
#include "tools/cli/interrupt.hpp"
#include "tools/cli/open_scene.hpp"
#include "tools/cli/plain_text.hpp"

namespace mixtide::cli {
namespace {

namespace fs = std::filesystem;

/// Decides which plays were asked about.
class Question {
 public:
  Question(const Explain& explain, const Scene& scene) : id_(explain.id) {
    std::set<std::string> known;
    for (const SceneEvent& event : scene.events) {
      const auto* play = std::get_if<action::Play>(&event.what);
      const auto* music = std::get_if<action::Music>(&event.what);
      if (play == nullptr && music == nullptr) continue;
      const std::string& id = play != nullptr ? play->id : music->id;
      const std::string& sound = play != nullptr ? play->sound : music->sound;
      if (!id_.empty() && id == id_) written_.insert(sound);
      if (!id_.empty() && !id.empty()) known.insert(id);
      if (id_.empty() && known.insert(sound).second && means(scene, sound, explain.sound))
        written_.insert(sound);
    }
    for (const std::string& sound : written_) sounds.insert(resolve_sound(scene, sound));
    if (!written_.empty() || scene.mix.sounds.contains(explain.sound)) return;
    for (const auto& [name, definition] : scene.mix.sounds) {
      if (id_.empty()) known.insert(name);
    }
    for (const std::string& sound : id_.empty() ? std::set(known) : std::set<std::string>())
      known.insert(text_of(path_of(sound).filename()));
    unknown = unknown_name(id_.empty() ? "sound" : "id", id_.empty() ? explain.sound : id_,
                           {known.begin(), known.end()});
  }

  bool covers(const SceneVoice& voice) const {
    return id_.empty() ? written_.contains(voice.sound) : voice.id == id_;
  }

  std::set<std::string> sounds;  ///< As the engine knows them.
  std::string unknown;           ///< What to say if the scene has no such name.

 private:
  /// A file may be named as the scene does, from the working folder, or by its name alone.
  static bool means(const Scene& scene, const std::string& written, const std::string& asked) {
    const auto same_file = [&](const std::string& name) {
      const fs::path file = path_of(name);
      std::error_code missing;
      return file.filename() == path_of(asked) ||
             fs::equivalent(file, scene.folder / path_of(asked), missing) ||
             fs::equivalent(file, path_of(asked), missing);
    };
    if (written == asked || scene.mix.sounds.contains(asked)) return written == asked;
    const auto definition = scene.mix.sounds.find(written);
    if (definition == scene.mix.sounds.end()) return same_file(resolve_sound(scene, written));
    bool listed = false;
    detail::for_each_file(definition->second, [&](const std::string& file) { listed |= same_file(file); });
    return listed;
  }

  std::string id_;
  std::set<std::string> written_;
};

std::string decibels(double gain) {
  // Adding 0 turns a negative zero into a plain one.
  return gain > 0 ? fmt::format("{:.1f} dB", std::round(200 * std::log10(gain)) / 10 + 0.0) : "silent";
}

void print_moments(std::span<const std::pair<const char*, const Moment*>> moments, int rate) {
  const std::vector<Stage>& stages = moments.front().second->stages;
  std::size_t width = 16;
  const auto widen = [&](const auto& rows) {
    for (const auto& each : rows)
      width = std::max(width, std::min<std::size_t>(printable(each.name).size(), 40));
  };
  widen(stages);
  for (const auto& [title, moment] : moments) widen(moment->facts);
  const auto row = [&](std::string_view name, const auto& cell) {
    std::string line = fmt::format("  {:<{}}", printable(name), width);
    for (const auto& [title, moment] : moments) line += fmt::format("{:>24}", cell(title, *moment));
    print(line);
  };
  const auto both_ways = [](double gain) {
    return std::isinf(gain) ? "all that is heard" : fmt::format("{:.3f} {:>9}", gain, decibels(gain));
  };
  print("");
  row("gain", [&](const char* title, const Moment& moment) {
    return fmt::format("{}, {}", title, clock_time(Seconds(static_cast<double>(moment.from) / rate)));
  });
  for (std::size_t i = 0; i < stages.size(); ++i) {
    row(stages[i].name, [&](const char*, const Moment& moment) { return both_ways(moment.stages[i].gain); });
    if (stages[i].name != "distance" || !moments.back().second->distance) continue;
    row("", [](const char*, const Moment& moment) {
      return moment.distance ? fmt::format("({:.6g} away)", *moment.distance) : "";
    });
  }
  row("total", [&](const char*, const Moment& moment) { return both_ways(moment.total); });

  std::vector<std::string> told;
  for (const auto& [title, moment] : moments) {
    for (const Fact& fact : moment->facts) {
      if (std::ranges::count(told, fact.key()) > 0) continue;
      if (told.empty()) print("");
      told.push_back(fact.key());
      row(fact.name, [&](const char*, const Moment& each) {
        const auto found = std::ranges::find(each.facts, fact.key(), &Fact::key);
        return found != each.facts.end() ? found->value : "-";
      });
    }
  }
}

void print_gains(const Story& story, int rate) {
  const Moment& loudest = *story.loudest;
  const bool varies = story.quietest && decibels(story.quietest->total) != decibels(loudest.total);
  const std::pair<const char*, const Moment*> moments[] = {{"loudest", &loudest},
                                                           {"quietest", varies ? &*story.quietest : nullptr}};
  if (varies && std::ranges::equal(loudest.stages, story.quietest->stages, {}, &Stage::name, &Stage::name)) {
    print_moments(moments, rate);
  } else {
    print_moments({moments, 1}, rate);
    if (varies) print_moments({moments + 1, 1}, rate);
  }
}

std::string spell_in_words(const Spell& spell) {
  if (!spell.values) return spell.cause + (spell.lowest < 1 ? ", as far as " + decibels(spell.lowest) : "");
  const auto [low, high] = *spell.values;
  return low == high ? fmt::format("{} {:.5g}", spell.cause, low)
                     : fmt::format("{} {:.5g}..{:.5g}", spell.cause, low, high);
}

void tell(const SceneVoice& voice, const Story* story, const RenderReport& report) {
  const Seconds length(static_cast<double>(report.frames) / report.rate);
  const auto line = [&](Seconds from, std::optional<Seconds> to, std::string_view what) {
    const std::size_t width = clock_time(length).size();
    print(fmt::format("  {:>{}} {} {:>{}}  {}", clock_time(from), width, to ? "to" : "  ",
                      to ? clock_time(*to) : "", width, what));
  };
  print(fmt::format("\"{}\"{} on \"{}\"{}", voice.sound,
                    voice.id.empty() ? "" : fmt::format(", id \"{}\",", voice.id), voice.bus,
                    story != nullptr ? fmt::format(", priority {}", story->priority) : ""));
  line(voice.at, {}, voice.start == voice.at ? "began" : "was played");
  bool start_told = !voice.start || voice.start == voice.at;
  const auto time_of = [&](Frames frame) {
    return std::max(voice.at, std::min(Seconds(static_cast<double>(frame) / report.rate), length));
  };
  for (const Spell& spell : story != nullptr ? std::span(story->spells) : std::span<const Spell>()) {
    if (!start_told && time_of(spell.to) > *voice.start) {
      line(*voice.start, {}, "began");
      start_told = true;
    }
    if (time_of(spell.from) >= length) continue;
    line(time_of(spell.from), time_of(spell.to), spell_in_words(spell));
  }
  if (story != nullptr && story->further_spells > 0)
    print(fmt::format("  and {} more such spells", story->further_spells));
  if (!start_told) line(*voice.start, {}, "began");
  const char* unheard = voice.start || voice.outcome == Outcome::rejected ? "" : " before it began";
  line(voice.end.value_or(length), {},
       voice.outcome ? fmt::format("{}{}: {}", to_string(*voice.outcome), unheard, voice.message)
       : voice.start ? "still playing when the scene ended"
                     : "still waiting to begin when the scene ended");
  if (story != nullptr && (story->lowest_doppler < 0.9995f || story->highest_doppler > 1.0005f)) {
    print(fmt::format("  doppler multiplied its pitch by {:.3f} to {:.3f}", story->lowest_doppler,
                      story->highest_doppler));
  }
  if (story != nullptr && story->loudest) print_gains(*story, report.rate);
  print("");
}

}  // namespace

Status run(const Explain& explain) {
  if (explain.sound.empty() == explain.id.empty()) {
    return fail(Error(ErrorCode::invalid_argument, "explain needs either --sound or --id"));
  }
  auto scene = open_scene(explain.scene);
  if (!scene) return Status::bad_input;
  explain.flags.apply_to(scene->settings);
  const Question question(explain, *scene);
  if (!question.unknown.empty())
    return fail(Error(ErrorCode::not_found, explain.scene + ": " + question.unknown));

  VoiceTracer tracer(question.sounds);
  Progress progress;
  scene->expectations.clear();
  catch_interrupts();
  const auto report =
      render_scene(*std::move(scene),
                   {.on_quantum = [&](Engine& engine, Frames first) { tracer.add_quantum(engine, first); },
                    .on_progress = [&](Seconds done) { return progress.show(clock_time(done, 0)); }});
  if (!report) return fail(report.error());
  for (const std::string& warning : report->warnings) warn(warning);

  std::map<std::string_view, std::size_t> tally;
  std::size_t plays = 0;
  for (const SceneVoice& voice : report->voices) {
    if (!question.covers(voice) || interrupted() || !output_works()) continue;
    tell(voice, tracer.story(voice.voice), *report);
    ++tally[voice.outcome ? to_string(*voice.outcome) : "still playing"];
    ++plays;
  }
  std::string summary =
      plays == 0 ? "It is not played before the scene ends" : counted(plays, "play", "plays");
  for (const char* before = ": "; const auto& [outcome, count] : tally)
    summary += fmt::format("{}{} {}", std::exchange(before, ", "), count, outcome);
  print(summary);
  return Status::done;
}

}  // namespace mixtide::cli
