// What a sound definition may be, and what it is made of. It needs no mixer.
#pragma once

#include <mixtide/mix.hpp>

namespace mixtide::detail {

MIXTIDE_API Result<> check_definition(std::string_view name, const SoundDefinition& definition);

/// Whether each has a name, and a time of 0 or more.
MIXTIDE_API bool valid_markers(const std::optional<std::vector<Marker>>& markers) noexcept;

/// Calls `act(file)` for each file that it names.
template <class Definition, class Act>
  requires std::same_as<std::remove_const_t<Definition>, SoundDefinition>
void for_each_file(Definition& definition, Act act) {
  for (auto& file : definition.files) act(file);
  for (auto& layer : definition.layers) act(layer.file);
  if (!definition.intro.empty()) act(definition.intro);
}

/// Whether one voice of it reads several files.
inline bool is_arranged(const SoundDefinition& definition) noexcept {
  return !definition.intro.empty() || !definition.layers.empty() || definition.playlist;
}

}  // namespace mixtide::detail
