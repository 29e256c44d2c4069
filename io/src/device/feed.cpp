#include "io/src/device/feed.hpp"

#include <algorithm>
#include <thread>

namespace mixtide::detail {

void Feed::set_format(int rate, const ChannelMap& map) {
  rate_ = rate;
  map_ = map;
  in_order_ =
      map.rendered == map.streamed && std::ranges::is_sorted(std::span(map.places).first(map.rendered));
  fade_frames_ = std::max(1, rate / 200);  // 5 ms
  meter_.emplace(rate);
}

void Feed::fill(float* samples, Frames frames, bool late) noexcept MIXTIDE_NONBLOCKING {
  Frames filled = 0;
  Gate expected = Gate::open;
  if (gate_.compare_exchange_strong(expected, Gate::rendering, std::memory_order_acquire)) {
    if (late) xruns_.fetch_add(1, std::memory_order_relaxed);
    filled = render(samples, frames);
    gate_.store(Gate::open, std::memory_order_release);
  }
  if (!in_order_) lay_out(samples, filled);
  std::fill(samples + filled * map_.streamed, samples + frames * map_.streamed, 0.0f);
  buffer_.store(static_cast<int>(frames), std::memory_order_relaxed);
  taken_.fetch_add(frames, std::memory_order_release);
}

void Feed::lose(Loss cause) noexcept {
  Loss none = Loss::none;
  loss_.compare_exchange_strong(none, cause, std::memory_order_relaxed);
  fade_out();
}

Frames Feed::render(float* samples, Frames frames) noexcept {
  const bool leaving = leaving_.load(std::memory_order_relaxed);
  // Rendering stops with the fade, so that the mix can go on from the first frame that was not heard.
  if (leaving) frames = std::min(frames, level_);
  const int channels = map_.rendered;
  meter_->time(frames, [&] {
    clock_->time(frames, rate_,
                 [&] { renderer_->render({samples, static_cast<std::size_t>(frames * channels)}); });
  });

  const Frames fading = leaving ? frames : std::min(frames, fade_frames_ - level_);
  for (Frames frame = 0; frame < fading; ++frame) {
    level_ += leaving ? -1 : 1;
    const float gain = static_cast<float>(level_) / static_cast<float>(fade_frames_);
    for (int channel = 0; channel < channels; ++channel) samples[frame * channels + channel] *= gain;
  }
  if (leaving && level_ == 0) faded_out_.store(true, std::memory_order_relaxed);
  return frames;
}

void Feed::lay_out(float* samples, Frames frames) const noexcept {
  std::array<float, limits::channels> rendered{};
  // From the end, since a frame may grow.
  for (Frames frame = frames - 1; frame >= 0; --frame) {
    std::copy_n(samples + frame * map_.rendered, map_.rendered, rendered.begin());
    float* streamed = samples + frame * map_.streamed;
    std::fill_n(streamed, map_.streamed, 0.0f);
    for (int channel = 0; channel < map_.rendered; ++channel)
      streamed[map_.places[channel]] = rendered[channel];
  }
}

void Feed::lend(Renderer& renderer, PlaybackClock& clock, bool fade_in) noexcept {
  renderer_ = &renderer;
  clock_ = &clock;
  level_ = fade_in ? 0 : fade_frames_;
  gate_.store(Gate::open, std::memory_order_release);
}

void Feed::take_back() noexcept {
  // An overloaded callback is nearly always rendering. This makes it stop, so that the gate can be caught
  // open.
  fade_out();
  for (;;) {
    Gate seen = Gate::open;
    if (gate_.compare_exchange_strong(seen, Gate::shut, std::memory_order_acquire) || seen == Gate::shut)
      return;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

}  // namespace mixtide::detail
