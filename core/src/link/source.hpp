#pragma once

#include <array>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <optional>

#include <mixtide/clip.hpp>

#include "core/src/internal/markers.hpp"
#include "core/src/link/region.hpp"
#include "core/src/params/voice_params.hpp"

namespace mixtide::detail {

/// A voice's planar channels. Mono repeats the first pointer.
using Planes = std::array<float*, 2>;

/// A clip's first and last channels, where kernels read them in place.
struct ClipPlanes {
  std::array<const std::byte*, 2> start{};  ///< Frame 0. Null for a source that is not a clip.
  bool in_16_bits = false;
  float scale = 1;  ///< What a 16-bit sample of 1 stands for.
};

struct LayerGains;

/// A stretch of a source in which its time runs straight: all of it, or one pick of a playlist.
struct Pass {
  /// Markers, and the frame that their time counts from.
  struct Cues {
    const Markers* markers = nullptr;
    Frames origin = 0;
  };

  Frames origin = 0;  ///< The frame of its time 0.
  Frames end = endless;
  std::array<Cues, 2> cues{};
};

/// NaN and infinity become silence, as does anything so large that summing voices could overflow.
inline float clean_sample(float sample) noexcept {
  return std::abs(sample) <= 1e12f ? sample : 0.0f;
}

/// Frames that a voice reads: a clip, a stream, or a game's own source. Whoever fills it writes `format` or
/// `error` and then publishes `state`; control owns it, and the renderer borrows it.
class Source {
 public:
  /// Silent frames on either side of a clip, so that kernels may read a little past its ends.
  static constexpr int padding = 48;

  static constexpr int folded = -1;

  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  LoadState load_state() const noexcept { return state.load(std::memory_order_acquire); }
  void fail(Error cause) {
    error = std::move(cause);
    state.store(LoadState::failed, std::memory_order_release);
  }

  /// Before it is ready. Those at no time that makes sense are left out.
  void set_markers(Markers given) {
    std::erase_if(given,
                  [](const Marker& marker) { return !valid(marker.time) || marker.time < Seconds(0); });
    markers = in_order(std::move(given));
    marked = !markers.empty();
  }

  /// Game thread: why it has failed.
  virtual std::optional<Error> why() const { return error; }
  /// Whichever thread has its voice: lets a source that is made of others find that they have loaded.
  virtual void poll() noexcept {}
  /// Audio thread, once it is ready.
  virtual Pass pass_at(Frames /*frame*/) noexcept { return {.cues = {{{&markers, 0}}}}; }
  /// Once it is ready: adds the names of all its markers.
  virtual void list_markers(std::vector<std::string_view>& names) const {
    for (const Marker& marker : markers) names.emplace_back(marker.name);
  }
  /// Audio thread: where reading goes on after a seam that this source knows nothing of, or -1.
  virtual void expect_next(Frames /*frame*/) noexcept {}

  /// Audio thread: whether these frames, all within the length, can be copied now.
  virtual bool has(Frames /*first*/, Frames /*count*/) const noexcept { return true; }
  /// Audio thread: copies frames that are within the length. Any that it lacks are silent. They are of its
  /// one or two channels if `from` is `folded`, and else of its `surround` channels from that one on.
  virtual void copy(Frames first, int count, Planes out, int from) noexcept = 0;
  /// Audio thread: tells a source that is not a clip where its voice has got to. `fading` is the same, except
  /// that during a seek's crossfade it is the place being left.
  virtual void follow(Frames /*frame*/, Frames /*fading*/, bool /*looping*/) noexcept {}

  /// Audio thread: its voice is about to begin. False after give_up().
  virtual bool take_up() noexcept { return true; }
  /// How much its voice needs a stream.
  enum class Need : std::uint8_t { soon, now, none };
  /// Audio thread. With `none`, it may let go of all that it holds.
  virtual void need(Need /*need*/) noexcept {}

  /// Game thread: a voice takes the source. False if it cannot have another. `in_surround` says which
  /// channels it will copy.
  virtual bool attach(const Region& /*region*/, bool /*in_surround*/) noexcept { return true; }
  /// Either thread: that voice is about to seek.
  virtual void expect_seek(double /*seconds*/) noexcept {}
  /// Game thread: that voice has been stopped. If it has not begun, it never will.
  virtual void give_up() noexcept {}
  /// Game thread: that voice has retired.
  virtual void detach() noexcept {}

  /// One that is made of others is a `stream` if any of them is, and else `built`.
  enum class Kind { clip, stream, custom, built };
  Kind kind = Kind::clip;
  const void* origin = this;  ///< What the game played, by which its voices are found.
  std::atomic<LoadState> state{LoadState::loading};
  AudioFormat format{};           ///< With 1 or 2 channels.
  std::atomic<Frames> length{0};  ///< A stream or custom source corrects it on finding its end.
  ClipPlanes planes{};
  int surround = 0;            ///< The channels that those were folded from, if it can give them too.
  std::uint32_t speakers = 0;  ///< Theirs, as in AudioFormat.
  int frames_ahead =
      32768;            ///< What a stream is sure to hold of them, which bounds how fast it can be played.
  bool marked = false;  ///< It has markers, in itself or in a part.
  LayerGains* layers = nullptr;
  Markers markers{};
  std::optional<Error> error{};
  std::atomic<std::uint32_t> underruns{0};  ///< Counted by the renderer.
  std::atomic<bool> came_back_late{false};  ///< A virtual stream was not ready when it could have been heard.
};

}  // namespace mixtide::detail
