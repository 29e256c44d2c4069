#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include <mixtide/engine.hpp>
#include "core/src/internal/probe.hpp"
#include "tools/cli/explain/facts.hpp"

namespace mixtide::cli {

/// One factor of a voice's gain on its way to the output.
using Stage = detail::Probe::Stage;

/// Every stage over a short time.
struct Moment {
  Frames from = 0;
  Frames to = 0;
  double source = 0;  ///< The energy of the sound itself.
  double total = 0;
  std::vector<Stage> stages{};
  std::optional<float> distance{};  ///< From the listener.
  std::vector<Fact> facts{};        ///< At its end.
  bool passing = false;             ///< It has part of a fade-in or of the stop.
};

/// Frames in which something kept a voice from being heard in full.
struct Spell {
  std::string cause;
  Frames from = 0;
  Frames to = 0;
  double lowest = 1;              ///< The gain that it came down to, for causes that vary.
  std::optional<Range> values{};  ///< Those that a link or snapshot gave, which end its `cause`.
};

/// What one voice went through.
struct Story {
  int priority = 0;
  std::vector<Spell> spells{};       ///< The first few, in order.
  std::size_t further_spells = 0;    ///< How many more there were.
  std::vector<Spell> open_spells{};  ///< The further ones that still last.
  std::optional<Moment> loudest{};
  std::optional<Moment> quietest{};  ///< Leaving out its fade-in and its stop.
  float lowest_doppler = 4;
  float highest_doppler = 0;
  float last_fade = 0;
  Moment measuring{};
  bool settled = false;  ///< `loudest` is a later moment than the first.
  int moments = 0;       ///< Those that were measured to their end.
};

/// Follows the voices of some sounds through a render.
class VoiceTracer {
 public:
  /// `sounds` are named as the engine knows them.
  explicit VoiceTracer(std::set<std::string> sounds) : sounds_(std::move(sounds)) {}

  /// For RenderOptions::on_quantum.
  void add_quantum(Engine& engine, Frames first);
  /// Null for a voice that did not outlast a quantum.
  const Story* story(VoiceId voice) const;

 private:
  /// What the buses above a voice do to keep it from being heard, and what drives them.
  struct Route {
    std::vector<Stage> hindrances{};
    std::string paused_bus{};
    std::vector<Driven> driven{};
  };
  Route route_from(const Engine& engine, std::string name);
  const std::string& ducker_of(const Engine& engine, const BusSettings& bus);
  void follow(Engine& engine, const VoiceInfo& info, const Route& route, Frames first);

  std::set<std::string> sounds_;
  detail::Probe probe_;
  std::map<VoiceId, Story> stories_;
  std::map<std::string, std::string> duckers_;  // By bus: the trigger that last held it down.
};

}  // namespace mixtide::cli
