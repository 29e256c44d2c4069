#include "core/src/render/render_core.hpp"

#include <cstring>

#include "dsp/base/denormals.hpp"

namespace mixtide::detail {

RenderCore::RenderCore(Link& link, const MixerOptions& options, std::shared_ptr<const dsp::Hrtf> hrtf)
    : context_(link, options.resampler, options.speakers == Speakers::headphones),
      voices_(context_, options),
      buses_(context_, voices_, options.limiter, std::move(hrtf)),
      drives_(context_, voices_, buses_),
      commands_(context_, voices_, buses_, drives_),
      output_(options.rate, link.size.channels, options.limiter) {
  if (options.speakers == Speakers::headphones) buses_.add_headphones();
}

void RenderCore::render(std::span<float> samples) noexcept {
  const dsp::FlushToZero flush_to_zero;
  while (samples.size() >= static_cast<std::size_t>(output_.format().channels)) {
    const std::size_t written = output_.write(samples);
    if (written == 0) render_quantum();
    samples = samples.subspan(written);
  }
  std::ranges::fill(samples, 0.0f);
  context_.link.handed.set(context_.clock - output_.buffered_frames());
}

void RenderCore::drain() noexcept {
  const dsp::FlushToZero flush_to_zero;
  commands_.drain(false);
}

void RenderCore::keep_history(dsp::Block master) noexcept {
  float* const mono = context_.resampled.pair()[0];
  const float *left = master[0], *right = master[1];
  for (int i = 0; i < master.frames; ++i) mono[i] = 0.5f * (left[i] + right[i]);
  for (int c = 2; c < master.channels; ++c) {
    for (int i = 0; i < master.frames; ++i) mono[i] += 0.5f * master[c][i];
  }
  Gauge<std::uint64_t>* const history = &context_.link.history[context_.clock % Link::history_frames / 2];
  for (int first = 0; first < master.frames / 2; first += dsp::min_quantum / 2) {
#pragma GCC unroll 16
    for (int i = first; i < first + dsp::min_quantum / 2; ++i) {
      std::uint64_t pair = 0;
      std::memcpy(&pair, mono + 2 * i, sizeof pair);
      history[i].set(pair);
    }
  }
}

void RenderCore::render_quantum() noexcept {
  commands_.drain(true);
  drives_.run();
  buses_.open_quantum();
  if (voices_.crowded()) buses_.trace_path_gains();
  voices_.render();
  buses_.render();

  const dsp::Block master = buses_.at(master_bus).buffer.block(context_.size.quantum);
  output_.take(master);
  keep_history(master);
  context_.clock += master.frames;
  context_.link.clock.store(context_.clock, std::memory_order_release);
}

}  // namespace mixtide::detail
