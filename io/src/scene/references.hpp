// Checks that the buses and ids a scene names exist when it names them.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include <mixtide/scene.hpp>
#include "core/src/internal/bus_model.hpp"
#include "io/src/scene/problems.hpp"

namespace mixtide::detail::scene {

class References {
 public:
  explicit References(Problems& problems) : problems_(problems) {}

  /// Checks one file's mix, on top of those checked before. `place` is the object that holds it.
  void check_mix(const Mix& mix, const std::string& place);
  /// Checks the events in the order they run, and then the expectations.
  void check_timeline(const Scene& scene);

 private:
  struct Place;
  void check_edits(const std::vector<BusSettings>& edits, const std::string& place, bool listed);
  void check_bus_event(const action::Buses& event, const std::string& place);
  void check_event(const SceneEvent& event, std::size_t index);
  void use_bus(std::string_view name, const Place& place);
  void check_move(const action::Listen& move, std::size_t index);
  void use_buses(const PlayOptions& options, const std::string& place);
  void use_id(const std::string& id, const Place& place);
  bool has_bus(std::string_view name) const;
  std::vector<std::string_view> bus_names() const;

  Problems& problems_;
  std::array<Listener, limits::listeners> listeners_{};
  bool surround_ = false;
  BusModel buses_{default_buses()};
  Mix whole_;                                   // The files so far.
  std::set<std::string, std::less<>> removed_;  // An expectation may still name these.
  std::map<std::string_view, bool> ids_;        // Whether each has been played yet.
  // Buses that an event made with no parent and nothing has used since, which a misspelt name would explain.
  std::map<std::string, Error, std::less<>> suspects_;
};

}  // namespace mixtide::detail::scene
