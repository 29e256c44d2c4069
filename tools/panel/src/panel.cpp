#include <mixtide/panel.hpp>

#include "tools/panel/src/server.hpp"

namespace mixtide {

struct Panel::State {
  State(Engine& engine, const PanelOptions& options) : link(engine, options), server(link) {}

  detail::panel::Link link;
  detail::panel::Server server;
  Subscription subscription;
  std::string url;
};

Result<Panel> Panel::open(Engine& engine, PanelOptions options) {
  if (options.port < 0 || options.port > 65535) {
    return Error(ErrorCode::invalid_argument, "the panel's port must be from 0 to 65535");
  }
  if (!(options.timeout.count() > 0 && options.timeout <= std::chrono::hours(1))) {
    return Error(ErrorCode::invalid_argument, "the panel's timeout must be above 0 and at most an hour");
  }
  try {
    if (!options.file.empty()) options.file = detail::MixFiles::of(engine).locate(options.file);
    auto state = std::make_unique<State>(engine, options);
    auto url = state->server.start(options.port);
    if (!url) return url.error();
    state->url = *std::move(url);
    const auto game = state->link.game;
    state->subscription = engine.observe({.on_event = [game](const Event& event) { game->note(event); },
                                          .on_update = [game] { game->update(); }});
    return Panel(std::move(state));
  } catch (const std::exception& error) {
    return Error(ErrorCode::limit, std::string("cannot start the panel: ") + error.what());
  }
}

Panel::Panel(std::unique_ptr<State> state) : state_(std::move(state)) {}
Panel::Panel(Panel&& other) noexcept = default;
Panel& Panel::operator=(Panel&& other) noexcept = default;
Panel::~Panel() = default;

const std::string& Panel::url() const noexcept {
  return state_->url;
}

}  // namespace mixtide
