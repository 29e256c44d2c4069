// The routes under /api/v1/, as functions from JSON text to JSON text. docs/panel.md is their contract.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tools/panel/src/editor.hpp"
#include "tools/panel/src/mailbox.hpp"

namespace mixtide::detail::panel {

/// What the game's thread and the server's share.
struct Link {
  Link(Engine& engine, const PanelOptions& options) : mailbox(options.timeout), editor(engine, options) {}
  Mailbox mailbox;
  Editor editor;  ///< Server threads reach it only through the mailbox.
};

struct Route {
  bool post;  ///< Otherwise GET.
  std::string_view name;
  /// Server thread. Throws a Refusal.
  std::string (*answer)(Link& link, const std::string& body);
};

std::span<const Route> routes();

/// The body of a refusal.
std::string error_json(std::string_view message);

}  // namespace mixtide::detail::panel
