#include "tools/panel/src/api.hpp"

#include <fmt/core.h>

#include "tools/panel/src/refusal.hpp"

namespace mixtide::detail::panel {
namespace {

Json parse_request(const std::string& body, const std::vector<std::string_view>& keys) {
  const auto shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth <= limits::scene_depth) return true;
    throw Refusal(Status::bad_request, fmt::format("nested past the limit of {}", limits::scene_depth));
  };
  Json json;
  try {
    json = Json::parse(body, shallow);
  } catch (const Json::exception& error) {
    throw Refusal(Status::bad_request, fmt::format("the request is not JSON: {}", error.what()));
  }
  if (!json.is_object()) throw Refusal(Status::bad_request, "the request must be a JSON object");
  for (const auto& item : json.items()) {
    if (std::ranges::count(keys, item.key()) > 0) continue;
    throw Refusal(Status::bad_request, fmt::format("unknown key \"{}\"", item.key()));
  }
  return json;
}

void demand(bool fits, const char* key, const char* wanted) {
  if (!fits) throw Refusal(Status::bad_request, fmt::format("\"{}\" must be {}", key, wanted));
}

}  // namespace

PlainBuses Link::live_buses() const {
  PlainBuses live;
  game->mailbox.run([&] { live = game->mix.buses(); });
  return live;
}

std::string Asked::text(const char* key, const std::optional<std::string>& otherwise) const {
  const Json value = json.value(key, otherwise ? Json(*otherwise) : Json());
  demand(value.is_string(), key, "a string");
  return value;
}

bool Asked::flag(const char* key) const {
  const Json value = json.value(key, Json());
  demand(value.is_boolean(), key, "true or false");
  return value;
}

std::uint64_t Asked::whole(const char* key) const {
  const Json value = json.value(key, Json(0U));
  demand(value.is_number_unsigned(), key, "a whole number from 0");
  return value;
}

double Asked::amount(const char* key) const {
  const Json value = json.value(key, Json(0));
  demand(value.is_number() && value >= 0, key, "a number from 0");
  return value;
}

const std::vector<Route>& routes() {
  static const std::vector<Route> all = [] {
    std::vector<Route> both = document_routes();
    std::ranges::move(engine_routes(), std::back_inserter(both));
    return both;
  }();
  return all;
}

std::string answer(const Route& route, Link& link, const std::string& input) {
  const std::string body = route.post      ? input
                           : input.empty() ? "{}"
                                           : fmt::format(R"({{"since": {}}})", input);
  const Json given = route.answer(link, Asked(parse_request(body, route.keys)));
  return given.is_null() ? "{}" : json_text(given);
}

std::string error_json(std::string_view message) {
  return json_text({{"error", message}});
}

}  // namespace mixtide::detail::panel
