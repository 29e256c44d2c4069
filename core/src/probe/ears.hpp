#pragma once

#include <optional>

#include "core/src/render/render_core.hpp"

namespace mixtide::detail {

/// A decoder of one's own, to hear a field that the mix itself decodes further up.
class Ears {
 public:
  /// Once a quantum. Adds `field`, which may be null, to `block`.
  void add(const RenderCore& core, const dsp::Block* field, dsp::Block block) {
    if (!decoder_ && field != nullptr && core.buses().filters() != nullptr)
      decoder_.emplace(*core.buses().filters());
    if (decoder_) decoder_->process(field, block);
  }

 private:
  std::optional<dsp::BinauralDecoder> decoder_;
};

}  // namespace mixtide::detail
