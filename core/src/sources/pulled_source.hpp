#pragma once

#include <memory>
#include <vector>

#include <mixtide/custom_source.hpp>

#include "core/src/link/source.hpp"

namespace mixtide::detail {

/// A game's CustomSource as a Source. It pulls as far as the voice reads, and keeps the latest frames,
/// because a resampler reads some of them again.
class PulledSource final : public Source {
 public:
  /// Game thread. Prepares the source, and is failed if that gives a format that cannot be played.
  PulledSource(std::shared_ptr<CustomSource> source, int mixer_rate);

  void copy(Frames first, int count, Planes out, int from) noexcept override;
  void follow(Frames frame, Frames /*fading*/, bool /*looping*/) noexcept override { pull_to(frame); }

 private:
  static constexpr int pull_frames = 512;

  void pull_to(Frames end) noexcept;

  std::shared_ptr<CustomSource> source_;
  Frames pulled_ = 0;
  Frames ring_frames_ = 0;   // A power of two.
  std::vector<float> ring_;  // One channel after the other.
};

}  // namespace mixtide::detail
