#pragma once

#include <string>
#include <vector>

#include "dsp/base/ramp.hpp"

namespace mixtide::detail {

/// The volumes of a voice's layers. They are summed before the voice resamples them, so that it does that
/// once. Only the names and the designer's volumes are for the game thread to read.
struct LayerGains {
  struct Layer {
    std::string name;
    float design = 1;
    dsp::Ramp level{1.0f};
    dsp::Ramp driven{1.0f};
    float first = 0;  ///< Its gain where the present run starts.
    float last = 0;   ///< And where it ends.

    float gain() const noexcept { return design * level.value() * driven.value(); }
  };

  /// Once for each run.
  void advance(int frames) noexcept {
    for (Layer& layer : layers) {
      layer.first = layer.gain();
      layer.level.advance(frames);
      layer.driven.advance(frames);
      layer.last = layer.gain();
    }
  }

  /// Null if there is none of that name.
  Layer* find(std::string_view name) noexcept {
    const auto found = std::ranges::find(layers, name, &Layer::name);
    return found == layers.end() ? nullptr : &*found;
  }

  std::vector<Layer> layers;
  /// Where in the memory that Source::copy() fills the run starts, and how many frames of it the run covers.
  const float* start = nullptr;
  float span = 1;
};

}  // namespace mixtide::detail
