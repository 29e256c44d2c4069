#include "tools/cli/explain/voice_tracer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/src/internal/mixer_hooks.hpp"

namespace mixtide::cli {
namespace {

constexpr std::size_t most_spells = 12;
constexpr double moment_seconds = 0.1;
constexpr double noticeable = 0.89;  // -1 dB
// A virtual voice comes back 2 dB above the floor of -80 dB.
constexpr double audible_again = 1.26e-4;

double from_db(double db) {
  return std::pow(10, db / 20);
}

/// Calls `act(param, value)` for each parameter in one of these units that the voice has a value for.
template <detail::Unit... Units, class Act>
void for_each_value(const VoiceInfo& info, Act act) {
  const auto values = detail::voice_values(info.voice).value_or(detail::VoiceValues{});
  detail::for_each_row(detail::voice_params, [&](const auto& row) {
    if constexpr (detail::OneOf<std::remove_cvref_t<decltype(row.field(values))>, float,
                                std::optional<float>>) {
      const double value = detail::to_number(row.field(values));
      if (((row.unit == Units) || ...) && !std::isnan(value)) act(row, value);
    }
  });
}

/// The voice's parameters that are gains, and what links and snapshots make of them.
std::vector<Stage> own_gains(const VoiceInfo& info) {
  std::vector<Stage> stages;
  for_each_value<detail::Unit::gain, detail::Unit::decibels>(
      info, [&](const detail::Param& param, double value) {
        stages.push_back({std::string(param.key), param.unit == detail::Unit::gain ? value : from_db(value)});
      });
  for (const Driven& driven : info.voice.driven()) {
    if (!driven.target.layer.empty() || !driven.target.send.empty()) continue;
    if (driven.target.key == "volume") stages.push_back({"driven volume", info.driven_volume});
    if (driven.target.key == "gainDb")
      stages.push_back({"driven gainDb", from_db(driven.heard.value_or(0) - driven.set.value_or(0))});
  }
  return stages;
}

double product(std::span<const Stage> stages) {
  double gain = 1;
  for (const Stage& stage : stages) gain *= stage.gain;
  return gain;
}

std::string why_virtual(const VoiceInfo& info, const MixerOptions& options) {
  if (info.distance_gain == 0) return "virtual: too far from the listener to be heard";
  std::vector<Stage> stages = own_gains(info);
  for (const Stage& stage : stages) {
    if (stage.gain == 0) return fmt::format("virtual: its {} is 0", stage.name);
  }
  if (info.cone_gain == 0) return "virtual: its cone points away from the listener";
  stages.insert(stages.end(), {{"distance", info.distance_gain}, {"cone", info.cone_gain}});
  if (info.fade == 0 && product(stages) >= audible_again) return "virtual: faded out";
  stages.push_back({"fade", info.fade});
  if (product(stages) < audible_again) {
    return fmt::format("virtual: its own gain is below -80 dB, most of all by its {}",
                       std::ranges::min(stages, {}, &Stage::gain).name);
  }
  return fmt::format("virtual: audibleVoices is {}, and others rank above it by priority ({}), then loudness",
                     options.audible_voices, info.priority);
}

bool has_cone(const VoiceInfo& info) {
  const auto values = detail::voice_values(info.voice);
  return info.distance && values && values->cone;
}

/// Every stage of one quantum, each with the energy that left it.
std::vector<Stage> stages_of(const VoiceInfo& info, std::span<const Driven> driven,
                             detail::Probe::Reading reading) {
  std::vector<Stage> stages = own_gains(info);
  stages.insert(stages.end(), {{"fade", info.fade}, {"distance", info.distance_gain}});
  if (has_cone(info)) stages.push_back({"cone", info.cone_gain});
  stages.push_back({"being mixed", info.is_virtual ? 0.0 : 1.0});
  for (double energy = reading.filtered; Stage& stage : stages)
    stage.energy = energy *= stage.gain * stage.gain;
  std::string filters;
  for_each_value<detail::Unit::hertz>(info, [&](const detail::Param& param, double) {
    filters.append(filters.empty() ? "" : " and ").append(param.key);
  });
  const auto filters_voice = [](const Driven& each) {
    return each.target.key == "lowpass" || each.target.key == "highpass";
  };
  if (std::ranges::any_of(driven, filters_voice)) filters = "driven filters";
  if (!filters.empty()) stages.insert(stages.begin(), {filters, 1, reading.filtered});
  stages.push_back({"pan and ramps", 1, reading.placed});
  std::ranges::move(reading.buses, std::back_inserter(stages));
  return stages;
}

/// Turns energies into gains. A stage that no sound reached keeps the gain that it is set to.
Moment with_gains(Moment moment) {
  double before = moment.source;
  for (Stage& stage : moment.stages) {
    if (before > 0 || stage.energy > 0) stage.gain = std::sqrt(stage.energy / before);
    before = stage.energy;
  }
  moment.total = moment.source > 0 ? std::sqrt(before / moment.source) : product(moment.stages);
  return moment;
}

/// Adds a quantum to the moment being measured, and judges that once it is `length` frames long.
void measure(Story& story, Moment now, Frames length) {
  const Moment& before = story.measuring;
  if (before.to == now.from && before.to - before.from < length &&
      std::ranges::equal(before.stages, now.stages, {}, &Stage::name, &Stage::name)) {
    now.from = before.from;
    now.source += before.source;
    now.passing |= before.passing;
    for (std::size_t i = 0; i < now.stages.size(); ++i) now.stages[i].energy += before.stages[i].energy;
  }
  story.measuring = now;
  const bool whole = now.to - now.from >= length;
  if (!whole && story.moments > 0) return;
  now = with_gains(std::move(now));
  // The first moment has the onset, which is not how the voice goes on, so it stands only as a loud attack.
  if (story.moments == 0) story.loudest = now;
  if (!whole || ++story.moments == 1 || (now.source == 0 && now.total > 0)) return;
  if (story.settled ? now.stages.back().energy > 1.001 * story.loudest->stages.back().energy
                    : now.source >= 0.25 * story.loudest->source) {
    story.loudest = now;
    story.settled = true;
  }
  if (!now.passing && (!story.quietest || now.total < 0.9999 * story.quietest->total)) story.quietest = now;
}

/// Lengthens the spell of that cause if it lasted up to `now.from`.
void note(Story& story, const Spell& now) {
  for (std::vector<Spell>* list : {&story.spells, &story.open_spells}) {
    for (Spell& spell : *list) {
      if (spell.to != now.from || spell.cause != now.cause) continue;
      spell.to = now.to;
      spell.lowest = std::min(spell.lowest, now.lowest);
      if (spell.values && now.values)
        spell.values = {std::min(spell.values->low, now.values->low),
                        std::max(spell.values->high, now.values->high)};
      return;
    }
  }
  if (story.spells.size() < most_spells) return story.spells.push_back(now);
  std::erase_if(story.open_spells, [&](const Spell& spell) { return spell.to < now.from; });
  story.open_spells.push_back(now);
  ++story.further_spells;
}

}  // namespace

void VoiceTracer::add_quantum(Engine& engine, Frames first) {
  probe_.advance(engine);
  std::map<std::string, Route> routes;
  for (const VoiceInfo& info : engine.voices()) {
    if (!sounds_.contains(info.sound)) continue;
    const auto [route, added] = routes.try_emplace(info.bus);
    if (added) route->second = route_from(engine, info.bus);
    follow(engine, info, route->second, first);
  }
}

/// Of the rules whose trigger sounds, the one that ducks furthest. During a release it is the one before.
const std::string& VoiceTracer::ducker_of(const Engine& engine, const BusSettings& bus) {
  std::string& ducker = duckers_[bus.name];
  float lowest = 2;
  for (const DuckRule& rule : *bus.duck) {
    if (ducker.empty()) ducker = rule.trigger;
    if (engine.bus(rule.trigger).meter().rms <= rule.threshold || rule.amount >= lowest) continue;
    lowest = rule.amount;
    ducker = rule.trigger;
  }
  return ducker;
}

VoiceTracer::Route VoiceTracer::route_from(const Engine& engine, std::string name) {
  Route route;
  const std::vector<Driven> driven = engine.driven();
  while (const Bus bus = engine.bus(name)) {
    const BusSettings settings = bus.settings();
    const BusMeter meter = bus.meter();
    const std::string& ducker = ducker_of(engine, settings);
    if (*settings.muted) route.hindrances.push_back({fmt::format("muted: the bus \"{}\" is muted", name), 1});
    if (*settings.volume == 0)
      route.hindrances.push_back({fmt::format("silent: the bus \"{}\" has volume 0", name), 1});
    if (meter.duck_gain < noticeable) {
      route.hindrances.push_back(
          {fmt::format(R"(ducked: "{}" turns "{}" down)", ducker, name), meter.duck_gain});
    }
    std::ranges::copy_if(driven, std::back_inserter(route.driven),
                         [&](const Driven& each) { return each.target.bus == name; });
    if (bus.paused()) route.paused_bus = name;
    name = settings.parent.value_or("");
  }
  return route;
}

void VoiceTracer::follow(Engine& engine, const VoiceInfo& info, const Route& route, Frames first) {
  Story& story = stories_[info.voice.id()];
  const Frames next = first + engine.options().quantum;
  story.priority = info.priority;
  if (info.state == VoiceState::paused) {
    return note(story,
                {route.paused_bus.empty() ? "paused"
                                          : fmt::format("paused: the bus \"{}\" is paused", route.paused_bus),
                 first, next});
  }
  if (!info.begun) return;
  if (info.is_virtual) note(story, {why_virtual(info, engine.options()), first, next});
  for (const Stage& hindrance : route.hindrances) note(story, {hindrance.name, first, next, hindrance.gain});
  if (info.cone_gain < noticeable && !info.is_virtual)
    note(story, {"turned away: the listener is outside its inner cone", first, next, info.cone_gain});
  std::vector<Driven> driven = info.voice.driven();
  driven.insert(driven.end(), route.driven.begin(), route.driven.end());
  for (const Driven& each : driven) {
    for (const Driven::Cause& cause : each.causes) {
      const auto [words, value] = effect_of(each, cause);
      note(story, {words, first, next, 1, Range{value, value}});
    }
  }
  story.lowest_doppler = std::min(story.lowest_doppler, info.doppler);
  story.highest_doppler = std::max(story.highest_doppler, info.doppler);

  detail::Probe::Reading reading = probe_.read(engine, info.voice.id());
  Moment now{.from = first,
             .to = next,
             .source = reading.source,
             .distance = info.distance,
             .facts = facts_of(info, driven)};
  now.stages = stages_of(info, driven, std::move(reading));
  now.passing = info.state == VoiceState::stopping || (info.fade > story.last_fade && info.fade < 1);
  story.last_fade = info.fade;
  measure(story, std::move(now), std::lround(moment_seconds * engine.options().rate));
}

const Story* VoiceTracer::story(VoiceId voice) const {
  const auto found = stories_.find(voice);
  return found == stories_.end() ? nullptr : &found->second;
}

}  // namespace mixtide::cli
