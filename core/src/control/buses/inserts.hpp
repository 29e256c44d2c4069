#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include <mixtide/effects.hpp>

#include "core/src/link/graph.hpp"
#include "core/src/link/link.hpp"

namespace mixtide::detail {

/// For each of `wanted`, the index in `present` of the effect whose state it takes over, or -1. The n-th of a
/// kind matches the n-th of that kind, and a custom effect itself. Effects that stay must keep their order,
/// so where they change places, those with the longest memory stay.
std::vector<int> match_effects(std::span<const Effect> present, std::span<const Effect> wanted);

/// Makes the renderer's objects for effects.
class InsertFactory {
 public:
  explicit InsertFactory(const Dimensions& size) : size_(size) {}

  /// The effect with its parameters. It is a new object unless `kept` gives one.
  InsertPlan plan(const Effect& effect, std::shared_ptr<dsp::Effect> kept);

 private:
  std::shared_ptr<dsp::Effect> adapt(const std::shared_ptr<CustomEffect>& custom);

  Dimensions size_;
  // A custom effect that comes back while the renderer is still fading it out must not be prepared again.
  std::unordered_map<const CustomEffect*, std::weak_ptr<dsp::Effect>> customs_;
};

}  // namespace mixtide::detail
