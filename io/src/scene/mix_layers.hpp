// Decides which of a mix's files takes each changed value, and how that file spells it.
#pragma once

#include <filesystem>

#include <mixtide/mix.hpp>
#include "io/src/scene/json.hpp"

namespace mixtide::detail::scene {

/// A file as it is written.
struct Layer {
  std::filesystem::path file;
  Json tree;
};

/// `layers`, each of which includes the next, add up to `before`. Gives them edited so that they add up to
/// `after`. Both mixes are completed(), unless `before` is empty: then each key that `after` gives is
/// written.
///
/// A value is changed in the first layer that gives it. A new one joins its bus or sound, and a new bus or
/// sound joins the first layer that has any. Since an included mix must stand alone, a value that names a bus
/// which its layer does not know overrides it from the layer that does. So does a value that belongs past
/// the layer `deepest`.
Result<std::vector<Layer>> edit_layers(std::vector<Layer> layers, const Mix& before, const Mix& after,
                                       std::size_t deepest);

/// Makes an object's member of that key equal to `value`, and touches only what differs.
void patch_in(Json& object, const Json& value);

}  // namespace mixtide::detail::scene
