#pragma once

#include <map>
#include <unordered_set>

#include "tools/panel/src/live/census.hpp"

namespace mixtide::detail::panel {

/// Something that cost a sound, or other trouble, with its repeats.
struct Incident {
  Event event{};             ///< The latest.
  bool crowded_out = false;  ///< It is about a voice that had no place in the mix, and not about its end.
  std::uint64_t count = 1;
  std::optional<Seconds> scene_time{};
};

/// Keeps the latest incidents of each kind, so that many of one kind flush out no other. Game thread.
class Incidents {
 public:
  explicit Incidents(EngineRef engine) : engine_(engine) {}

  /// `origin` is time 0 of the scene that is playing, if one is.
  void note(const Event& event, std::optional<Frames> origin);
  /// A voice gives no event when it is crowded out, so a census has to find it.
  void note(std::span<const ListedVoice> voices, std::optional<Frames> origin);
  /// In no order.
  std::vector<Incident> list() const;

 private:
  void add(Incident incident, std::optional<Frames> origin);

  EngineRef engine_;
  std::map<int, std::vector<Incident>> by_kind_;
  std::unordered_set<VoiceId> crowded_out_;
};

}  // namespace mixtide::detail::panel
