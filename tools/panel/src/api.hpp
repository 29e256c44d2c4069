// The routes under /api/v1/, as functions from JSON to JSON. docs/panel.md is their contract.
#pragma once

#include <string>
#include <string_view>

#include "tools/panel/src/editor.hpp"

namespace mixtide::detail::panel {

/// What the routes work on.
struct Link {
  Link(Engine& engine, const PanelOptions& options)
      : game(std::make_shared<GameSide>(engine, options)), editor(*game) {}
  /// Waits for update().
  PlainBuses live_buses() const;

  /// Shared with the observer, which update() may be calling on another thread when the panel closes.
  std::shared_ptr<GameSide> game;
  Editor editor;
};

/// A request's object. Its calls throw a Refusal for a key that is missing or of the wrong type.
class Asked {
 public:
  explicit Asked(Json object) : json(std::move(object)) {}

  bool has(const char* key) const { return json.contains(key); }
  std::string text(const char* key, const std::optional<std::string>& otherwise = {}) const;
  bool flag(const char* key) const;
  /// These two are 0 if they are left out, and never less.
  std::uint64_t whole(const char* key) const;
  double amount(const char* key) const;

  Json json;
};

struct Route {
  bool post;  ///< Otherwise GET.
  std::string_view name;
  std::vector<std::string_view> keys;  ///< All that a request may have.
  /// Server thread. Throws a Refusal.
  Json (*answer)(Link& link, const Asked& asked);
};

const std::vector<Route>& routes();
/// The routes that read and edit the document, and those that read and play the engine.
std::vector<Route> document_routes();
std::vector<Route> engine_routes();
/// Answers `POST edit`.
Json edit_buses(Link& link, const Asked& asked);

/// `input` is a POST's body, or a GET's `since`.
std::string answer(const Route& route, Link& link, const std::string& input);

/// The body of a refusal.
std::string error_json(std::string_view message);

/// The engine's keys of `GET state`.
Json describe_state(const EngineState& now);

}  // namespace mixtide::detail::panel
