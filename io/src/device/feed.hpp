#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include <mixtide/renderer.hpp>

#include "io/src/device/load_meter.hpp"
#include "io/src/device/playback_clock.hpp"
#include "io/src/device/wiring.hpp"

namespace mixtide::detail {

/// Why a stream is over.
enum class Loss {
  none,
  gone,     ///< The device has failed or left.
  changed,  ///< The device is still there but must be opened again, as at a new rate. No news to the game.
};

/// All that a stream's callback touches. Its owner lends it the renderer and takes that back; before and
/// after, it plays silence. So a stream that cannot be stopped is harmless for as long as its feed is kept.
class Feed {
 public:
  /// Before the stream starts.
  void set_format(int rate, const ChannelMap& map);
  /// What the renderer must write.
  OutputFormat format() const { return {rate_, map_.rendered}; }
  /// Those of the frames that fill() writes.
  int channels() const { return map_.streamed; }

  /// Audio thread: one callback. `late` says that the driver ran dry before it.
  void fill(float* samples, Frames frames, bool late) noexcept MIXTIDE_NONBLOCKING;
  /// Any of the driver's threads: the stream is over, and any further callbacks fade out. The first cause
  /// holds.
  void lose(Loss cause) noexcept;

  /// Owner, once: hands over the renderer, whose output must be format(), and the clock to tell of each
  /// callback.
  void lend(Renderer& renderer, PlaybackClock& clock, bool fade_in) noexcept;
  /// Owner: asks for a fade to silence, after which nothing more is rendered.
  void fade_out() noexcept { leaving_.store(true, std::memory_order_relaxed); }
  bool faded_out() const noexcept { return faded_out_.load(std::memory_order_relaxed); }
  /// Owner: takes the renderer back for good. Waits only for a render that is under way.
  void take_back() noexcept;

  /// Any thread. The count of frames that the driver has taken is the stream's heartbeat.
  Frames taken() const noexcept { return taken_.load(std::memory_order_acquire); }
  std::uint64_t xruns() const noexcept { return xruns_.load(std::memory_order_relaxed); }
  int buffer() const noexcept { return buffer_.load(std::memory_order_relaxed); }
  Loss loss() const noexcept { return loss_.load(std::memory_order_relaxed); }
  float load() const { return meter_->load(); }

 private:
  enum class Gate { shut, open, rendering };

  /// Gives how many of the frames it filled.
  Frames render(float* samples, Frames frames) noexcept;
  /// Turns the renderer's frames into the stream's, in place.
  void lay_out(float* samples, Frames frames) const noexcept;

  int rate_ = 0;
  ChannelMap map_;
  bool in_order_ = true;  // The two kinds of frame are the same.
  Frames fade_frames_ = 0;
  std::optional<LoadMeter> meter_;

  std::atomic<Gate> gate_{Gate::shut};  // Passes the next three, and the renderer's state, between threads.
  Renderer* renderer_ = nullptr;
  PlaybackClock* clock_ = nullptr;
  Frames level_ = 0;  // The gain, in steps of 1 / fade_frames_.

  std::atomic<bool> leaving_{false};
  std::atomic<bool> faded_out_{false};
  std::atomic<Loss> loss_{Loss::none};
  std::atomic<Frames> taken_{0};
  std::atomic<std::uint64_t> xruns_{0};
  std::atomic<int> buffer_{0};
};

}  // namespace mixtide::detail
