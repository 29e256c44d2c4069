#include "core/src/internal/sound_rules.hpp"

#include <fmt/core.h>

#include "core/src/params/bus_params.hpp"
#include "core/src/params/voice_params.hpp"

namespace mixtide::detail {

bool valid_markers(const std::optional<std::vector<Marker>>& markers) noexcept {
  return !markers || std::ranges::all_of(*markers, [](const Marker& marker) {
    return !marker.name.empty() && valid(marker.time) && marker.time >= Seconds(0);
  });
}

Result<> check_definition(std::string_view name, const SoundDefinition& definition) {
  const auto refuse = [&](std::string_view cause) {
    return Error(ErrorCode::invalid_argument, fmt::format("sound '{}': {}", name, cause));
  };
  const std::vector<SoundLayer>& layers = definition.layers;
  if (name.empty()) return refuse("a sound needs a name");
  if (definition.files.empty() && layers.empty()) return refuse("it has no files");
  if (!layers.empty() && !definition.files.empty()) return refuse("it has both files and layers");
  if (!layers.empty() && definition.playlist) return refuse("a playlist is of files, and not of layers");
  if (layers.size() > limits::layers)
    return refuse(fmt::format("there is a limit of {} layers", limits::layers));
  for (const SoundLayer& layer : layers) {
    if (layer.name.empty() || layer.file.empty()) return refuse("a layer needs a name and a file");
    if (std::ranges::count(layers, layer.name, &SoundLayer::name) > 1)
      return refuse("two layers are named '" + layer.name + "'");
    if (!valid(layer.volume)) return refuse("a layer's volume is NaN or infinite");
  }
  if (definition.max_instances < 0) return refuse("maxInstances is negative");
  if (definition.defaults.sends.size() > limits::sends_per_voice)
    return refuse("a voice has a limit of 4 sends");
  if (!valid_markers(definition.defaults.markers))
    return refuse("a marker needs a name, and a time of 0 or more");
  const Range volume = definition.volume.value_or(Range{});
  const Range pitch = definition.pitch.value_or(Range{});
  if (!valid(volume.low, volume.high, pitch.low, pitch.high, definition.cooldown, definition.order) ||
      !all_valid(play_params, definition.defaults) || !valid_sends(definition.defaults.sends)) {
    return refuse("a value is NaN or infinite");
  }
  if (volume.low > volume.high || pitch.low > pitch.high) return refuse("a range has its low above its high");
  return {};
}

}  // namespace mixtide::detail
