#include "dsp/spatial/binaural.hpp"

#include <algorithm>

#include "dsp/base/convolution_kernels.hpp"
#include "dsp/base/resample_filter.hpp"

namespace mixtide::dsp {
namespace {

/// The least rate of taps that holds all that can be heard.
constexpr int full_band_rate = 44100;
/// In taps. The lowpass is flat to 16 kHz, and delays by this much.
constexpr int lowpass_reach = 8;

}  // namespace

BinauralFilters::BinauralFilters(const Hrtf& hrtf, int rate, int quantum)
    : spacing_(std::max(rate / full_band_rate, 1)), quantum_(quantum), sums_(4, quantum) {
  hrtf_.rate = rate / spacing_;
  // The filters fade out, so only a lower rate makes them ring on.
  const int ring = hrtf_.rate < std::min(hrtf.rate, full_band_rate) ? 8 : 0;
  for (int c = 0; c < field_channels; ++c) {
    hrtf_.mid[c] = resample_filter(hrtf.mid[c], hrtf.rate, hrtf_.rate, ring);
    hrtf_.side[c] = resample_filter(hrtf.side[c], hrtf.rate, hrtf_.rate, ring);
    memory_ =
        std::max(memory_, spacing_ * static_cast<int>(std::max(hrtf_.mid[c].size(), hrtf_.side[c].size())));
  }
  for (int i = 1 - lowpass_reach * spacing_; spacing_ > 1 && i < lowpass_reach * spacing_; ++i)
    lowpass_.push_back(static_cast<float>(windowed_sinc(1.0 * i / spacing_, lowpass_reach) / spacing_));
  memory_ = (std::max(memory_, static_cast<int>(lowpass_.size())) + max_lanes - 1) / max_lanes * max_lanes;
  line_ = Planar(1, memory_ + quantum);
  const PinkPower power = pink_power(hrtf_);
  omni_share_ = power.total > 0 ? static_cast<float>(power.omni / power.total) : 1;
}

BinauralDecoder::BinauralDecoder(BinauralFilters& filters)
    : filters_(&filters), past_(lines, filters.memory_) {}

const float* BinauralDecoder::advance(int line, const float* samples) noexcept {
  const int memory = line < field_channels ? filters_->memory_ : static_cast<int>(filters_->lowpass_.size());
  const int frames = filters_->quantum_;
  const bool sounds =
      samples != nullptr && std::any_of(samples, samples + frames, [](float x) { return x != 0; });
  int& to_ring = frames_to_ring_[line];
  if (!sounds && to_ring == 0) return nullptr;

  float* const past = past_.block(0)[line];
  float* const joined = filters_->line_.block(0)[0];
  float* const now = to_ring > 0 ? std::copy_n(past, memory, joined) : std::fill_n(joined, memory, 0.0f);
  sounds ? std::copy_n(samples, frames, now) : std::fill_n(now, frames, 0.0f);
  std::copy_n(joined + frames, memory, past);
  to_ring = sounds ? memory : std::max(to_ring - frames, 0);
  return now;
}

void BinauralDecoder::process(const Block* field, Block ears) noexcept {
  if (field == nullptr && !ringing()) return;
  const BinauralFilters& filters = *filters_;
  const int frames = filters.quantum_;
  Block sums = filters_->sums_.block(frames).planes(0, 2);
  sums.clear();
  for (int c = 0; c < field_channels; ++c) {
    const float* const in = advance(c, field != nullptr ? (*field)[c] : nullptr);
    if (in == nullptr) continue;
    if (!filters.hrtf_.mid[c].empty())
      add_filtered(in, filters.hrtf_.mid[c], filters.spacing_, sums[0], frames);
    if (!filters.hrtf_.side[c].empty())
      add_filtered(in, filters.hrtf_.side[c], filters.spacing_, sums[1], frames);
  }
  if (filters.spacing_ > 1) {
    const Block smooth = sums.planes(2, 2);
    smooth.clear();
    for (int c = 0; c < 2; ++c) {
      if (const float* const in = advance(field_channels + c, sums[c]))
        add_filtered(in, filters.lowpass_, 1, smooth[c], frames);
    }
    sums = smooth;
  }
  const float *const mid = sums[0], *const side = sums[1];
  float *const left = ears[0], *const right = ears[1];
  for (int i = 0; i < frames; ++i) left[i] += mid[i] + side[i];
  for (int i = 0; i < frames; ++i) right[i] += mid[i] - side[i];
}

bool BinauralDecoder::ringing() const noexcept {
  return std::ranges::any_of(frames_to_ring_, [](int frames) { return frames > 0; });
}

}  // namespace mixtide::dsp
