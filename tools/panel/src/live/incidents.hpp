#pragma once

#include <map>
#include <unordered_set>

#include "io/src/internal/engine_ref.hpp"

namespace mixtide::detail::panel {

/// Why a voice is virtual.
enum class Unheard { no, silent, out_of_earshot, bus_silent, crowded_out };

/// Tells why voices are virtual, at one moment.
class UnheardReasons {
 public:
  explicit UnheardReasons(const Mixer& mixer) : mixer_(mixer) {}
  Unheard of(const VoiceInfo& voice);

 private:
  bool silences(const std::string& bus);

  const Mixer& mixer_;
  std::map<std::string, bool> silent_;
};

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
  /// For each update(). A voice gives no event when it is crowded out, so this looks, while the mix is full.
  void look_for_crowding(std::optional<Frames> origin);
  /// In no order.
  std::vector<Incident> list() const;

 private:
  void add(Incident incident, std::optional<Frames> origin);

  EngineRef engine_;
  std::map<int, std::vector<Incident>> by_kind_;
  std::unordered_set<VoiceId> crowded_out_;
  Frames looked_ = 0;
  Frames scanned_ = 0;
  Frames last_play_ = 0;
  std::uint64_t played_ = 0;
};

}  // namespace mixtide::detail::panel
