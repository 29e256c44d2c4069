#include "io/src/scene/endless.hpp"

#include <fmt/core.h>

#include <set>

#include "io/src/scene/problems.hpp"
#include "io/src/scene/schema.hpp"
#include "io/src/scene/timeline.hpp"

namespace mixtide::detail::scene {
namespace {

Error never_ends(const std::string& sound, Seconds at, std::string_view state) {
  return {
      ErrorCode::invalid_argument,
      fmt::format(R"(the scene never ends: {}, played at {:g} s, {} for ever; stop it, or give a "duration")",
                  quote(sound), at.count(), state)};
}

// What the events after some point could put an end to.
struct LaterEnds {
  bool anything = false;
  bool music = false;
  std::set<std::string_view> ids;

  void note(const std::string& id) {
    anything |= id.empty();
    if (!id.empty()) ids.insert(id);
  }
};

}  // namespace

Result<> check_loops(const Scene& scene, int pool_size) {
  if (std::count_if(scene.events.begin(), scene.events.end(), starts_voice) > pool_size) return {};
  // There is no telling beforehand what a synced event will come after, or be cancelled by.
  if (!std::ranges::all_of(scene.events, &std::string::empty, &SceneEvent::sync)) return {};
  const auto order = running_order(scene.events);
  LaterEnds later;
  for (auto index = order.rbegin(); index != order.rend() && !later.anything; ++index) {
    const SceneEvent& event = scene.events[*index];
    // A definition's own rules may refuse or replace the loop.
    const bool plain = !scene.mix.sounds.contains(sound_of(event));
    bool endless = false;
    std::visit(
        [&]<class T>(const T& what) {
          if constexpr (std::same_as<T, action::Play>) {
            endless = plain && what.options.loop.value_or(false) && !later.ids.contains(what.id);
          } else if constexpr (std::same_as<T, action::Music>) {
            endless =
                plain && what.options.loop.value_or(true) && !later.ids.contains(what.id) && !later.music;
          } else if constexpr (std::same_as<T, action::Set>) {
            if (what.to.loop == false) later.note(what.id);
          } else if constexpr (std::same_as<T, action::Stop>) {
            later.note(what.id);
          }
          later.anything |= std::same_as<T, action::Unload>;
          later.music |= OneOf<T, action::Music, action::StopMusic>;
        },
        event.what);
    if (endless) return never_ends(sound_of(event), event.at, "loops");
  }
  return {};
}

Seconds settling_time(const Scene& scene) {
  Seconds last{0};
  for (const SceneEvent& event : scene.events) {
    last = std::max(last, event.at);
    std::visit(
        [&]<class T>(const T& what) {
          if constexpr (std::same_as<T, action::Pause>)
            last = std::max(last, event.at + what.over.value_or(Seconds(0)));
          if constexpr (requires { what.start; }) last = std::max(last, what.start.value_or(last));
        },
        event.what);
  }
  return last + Seconds(0.5);
}

Seconds longest_sync(const Engine& engine) {
  Seconds longest{0};
  for (const VoiceInfo& voice : engine.voices()) {
    // A playlist has no length.
    const Seconds pass = voice.duration > Seconds(0) ? voice.duration : std::chrono::hours(1);
    if (voice.state == VoiceState::playing)
      longest = std::max(longest, 2 * pass / (voice.pitch * voice.driven_pitch));
  }
  return longest;
}

Result<> check_settled(const Engine& engine, const ScenePlayer& player) {
  for (const SceneVoice& record : player.voices()) {
    Voice voice = engine.voice(record.voice);
    if (voice.state() == VoiceState::paused) return never_ends(record.sound, record.at, "stays paused");
    if (voice.playing() && voice.looping()) return never_ends(record.sound, record.at, "loops");
  }
  return {};
}

}  // namespace mixtide::detail::scene
