// Any bytes, read as a scene, a mix, an Estella project and one event. What is accepted must write and read
// back.
#include <cstdlib>

#include <mixtide/scene_json.hpp>
#include "core/src/internal/bus_model.hpp"

namespace {

template <class Value, class Parse>
void check_round_trip(const Value& value, Parse parse) {
  const auto text = mixtide::to_json(value);
  if (!text) return;
  const auto again = parse(*text);
  if (!again || *mixtide::to_json(*again) != *text) std::abort();
}

/// Every path gives `text`, so a scene that includes a mix includes itself.
mixtide::Result<mixtide::Scene> read_as(const char* name, std::string_view text) {
  bool opened = false;
  auto scene = mixtide::read_scene(name, [&](const std::filesystem::path&) {
    opened = true;
    return mixtide::open_memory(std::as_bytes(std::span(text)));
  });
  if (!opened) std::abort();
  return scene;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  // If an input could not reach the parser, every one would be refused, and that would pass.
  static const bool inputs_arrive = [] {
    const auto scene = read_as("scene.json", R"({"duration": 7})");
    return scene && scene->duration == mixtide::Seconds(7);
  }();
  if (!inputs_arrive) std::abort();

  for (const char* name : {"scene.json", "project.esproject"}) {
    const auto scene = read_as(name, text);
    if (!scene && scene.error().message().empty()) std::abort();
    if (!scene) continue;
    if (!mixtide::detail::BusModel(mixtide::detail::default_buses()).check(scene->mix.buses).empty())
      std::abort();
    for (const mixtide::SceneEvent& event : scene->events) check_round_trip(event, mixtide::parse_event);
  }
  if (const auto mix = mixtide::parse_mix(text)) check_round_trip(*mix, mixtide::parse_mix);
  if (const auto event = mixtide::parse_event(text)) check_round_trip(*event, mixtide::parse_event);
  return 0;
}
