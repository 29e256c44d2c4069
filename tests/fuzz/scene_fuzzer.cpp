// Any bytes, read as a scene, a mix, an Estella project and one event. What is accepted must write and read
// back.
#include <cstdlib>

#include <mixtide/scene_json.hpp>
#include "core/src/internal/bus_rules.hpp"

namespace {

template <class Value, class Parse>
void check_round_trip(const Value& value, Parse parse) {
  const auto text = mixtide::to_json(value);
  if (!text) return;
  const auto again = parse(*text);
  if (!again || *mixtide::to_json(*again) != *text) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::span bytes = std::as_bytes(std::span(data, size));
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  // Every path gives these bytes, so a scene that includes a mix includes itself.
  const mixtide::FileReader reader = [&](const std::filesystem::path&) {
    return mixtide::open_memory(bytes);
  };

  for (const char* name : {"scene.json", "project.esproject"}) {
    const auto scene = mixtide::read_scene(name, reader);
    if (!scene && scene.error().message().empty()) std::abort();
    if (!scene) continue;
    if (!mixtide::check_buses(mixtide::default_buses(), scene->mix.buses).empty()) std::abort();
    for (const mixtide::SceneEvent& event : scene->events) check_round_trip(event, mixtide::parse_event);
  }
  if (const auto mix = mixtide::parse_mix(text)) check_round_trip(*mix, mixtide::parse_mix);
  if (const auto event = mixtide::parse_event(text)) check_round_trip(*event, mixtide::parse_event);
  return 0;
}
