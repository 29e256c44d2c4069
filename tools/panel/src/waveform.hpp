#pragma once

#include <functional>
#include <vector>

#include "tools/panel/src/editor.hpp"

namespace mixtide::detail::panel {

/// A sound's outline.
struct Waveform {
  Seconds duration{0};
  std::vector<float> peaks{};  ///< Over all channels, in at most 512 equal stretches.
};

/// Server thread. Reads a file in constant memory. Throws a Refusal if it cannot, or once `cancelled`.
Waveform outline(const SampleSource& source, const std::function<bool()>& cancelled);

}  // namespace mixtide::detail::panel
