#pragma once

#include <span>

#include <mixtide/bus.hpp>

namespace mixtide {
namespace detail {
class RenderCore;
}

/// The shape of the frames that Renderer::render() writes.
struct OutputFormat {
  int rate = 48000;  ///< The mix is resampled if this is not the mixer's rate.
  int channels = 2;  ///< In WAV order. Too few get a fold-down, and those that the mix lacks are silent.
  bool operator==(const OutputFormat&) const = default;
};

/// The audio side of a Mixer. It belongs to one thread at a time, and lives as long as its mixer.
class MIXTIDE_API Renderer {
 public:
  /// Fills `samples` with interleaved frames, any number of them. Never locks, allocates, frees or makes a
  /// system call. The output does not depend on how it is cut into calls.
  void render(std::span<float> samples) noexcept MIXTIDE_NONBLOCKING;

  /// Changes the output from the mixer's own channels and rate. Call it between renders; the mix plays on.
  Result<> set_output(const OutputFormat& format);
  /// The format in force.
  OutputFormat output() const noexcept;

  /// Frames of the latest quantum that render() has not handed out yet. At 0, the next frame starts a
  /// quantum.
  int buffered_frames() const noexcept;

 private:
  friend struct detail::Access;
  explicit Renderer(detail::RenderCore& core) : core_(&core) {}
  detail::RenderCore* core_;
};

}  // namespace mixtide
