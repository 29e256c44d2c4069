#include "dsp/effects/convolution.hpp"

#include <cmath>

#include "dsp/base/bus_kernels.hpp"
#include "dsp/base/resample_filter.hpp"
#include "dsp/spatial/speakers.hpp"

namespace mixtide::dsp {
namespace {

using Filters = std::vector<std::vector<float>>;

/// Web Audio's calculateNormalizationScale, for a response at the mixer's rate that lasts `frames`.
float normalizing_scale(const Filters& filters, double frames, int rate, double gain) {
  double energy = 0;
  for (const std::vector<float>& filter : filters) {
    for (const double tap : filter) energy += tap * tap;
  }
  const double level = std::sqrt(energy / (frames * static_cast<double>(filters.size())));
  const double scale = 0.00125 / std::max(level, 0.000125 * gain) * 44100 / rate;
  return static_cast<float>(filters.size() == 4 ? scale / 2 : scale);
}

void drop_closing_silence(Filters& filters) {
  std::size_t taps = 1;
  for (const std::vector<float>& filter : filters) {
    std::size_t end = filter.size();
    while (end > taps && filter[end - 1] == 0) --end;
    taps = end;
  }
  for (std::vector<float>& filter : filters) filter.resize(taps);
}

FilterMatrix matrix_for(Filters filters, int channels) {
  const auto count = static_cast<int>(filters.size());
  if (channels > 4 && count > 1) {
    std::vector<float> mean(filters[0].size());
    for (const std::vector<float>& filter : filters) {
      for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += filter[i] / 2;
    }
    filters.push_back(std::move(mean));
  }
  FilterMatrix matrix{channels, {}, std::move(filters)};
  for (int c = 0; c < channels; ++c) {
    const int side = c % 2;
    if (count == 1) {
      matrix.paths.push_back({c, c, 0});
    } else if (side_of(c, channels) > Side::right) {
      matrix.paths.push_back({c, c, count});
    } else {
      matrix.paths.push_back({count == 4 ? c - side : c, c, side});
      if (count == 4) matrix.paths.push_back({c - side + 1, c, 2 + side});
    }
  }
  return matrix;
}

}  // namespace

Convolution::Convolution(const Shape& shape, const Response& response, float wet, bool normalize)
    : input_(shape.channels, shape.quantum), output_(shape.channels, shape.quantum) {
  Filters filters;
  for (const std::span<const float> channel : response.channels)
    filters.push_back(resample_filter(channel, response.rate, shape.rate));
  // Keeping the filter's gain has scaled its samples by this.
  const double gain = 1.0 * response.rate / shape.rate;
  normal_scale_ =
      normalizing_scale(filters, static_cast<double>(response.channels[0].size()) / gain, shape.rate, gain);
  drop_closing_silence(filters);

  const FilterMatrix matrix = matrix_for(std::move(filters), shape.channels);
  taps_ = matrix.taps();
  const int steps = ConvolutionStage::best_steps(matrix, shape.quantum);
  head_.emplace(matrix, shape.quantum, 1,
                steps > 1 ? ConvolutionStage::first_tap(shape.quantum, steps) : taps_);
  if (steps > 1) tail_.emplace(matrix, shape.quantum, steps, taps_);
  set(wet, normalize, 0);
}

void Convolution::set(float wet, bool normalize, int ramp_frames) noexcept {
  const float scaled = normalize ? wet * normal_scale_ : wet;
  if (1 - wet != dry_.target()) dry_.move_to(1 - wet, ramp_frames);
  if (scaled != wet_.target()) wet_.move_to(scaled, ramp_frames);
}

void Convolution::process(Block block) noexcept {
  if (measure(block).energy != 0) frames_to_ring_ = taps_ + block.frames;
  if (frames_to_ring_ == 0) {
    for (Ramp* ramp : {&intake_, &dry_, &wet_}) ramp->advance(block.frames);
    return;
  }
  const Block in = input_.block(block.frames), out = output_.block(block.frames);
  in.copy_from(block);
  scale(in, intake_);
  out.clear();
  if (head_) head_->process(in, out);
  if (tail_) tail_->process(in, out);
  scale(block, dry_);
  accumulate(block, out, wet_);
  frames_to_ring_ -= block.frames;
  if (frames_to_ring_ <= 0) forget();
}

void Convolution::ease_in(int frames) noexcept {
  intake_.jump_to(0);
  intake_.move_to(1, frames);
}

void Convolution::forget() noexcept {
  frames_to_ring_ = 0;
  if (head_) head_->reset();
  if (tail_) tail_->reset();
}

void Convolution::reset() noexcept {
  forget();
  for (Ramp* ramp : {&intake_, &dry_, &wet_}) ramp->jump_to(ramp->target());
}

Activity Convolution::activity() const noexcept {
  if (frames_to_ring_ > 0) return Activity::ringing;
  return intake_.moving() || dry_.moving() || wet_.moving() ? Activity::settling : Activity::idle;
}

}  // namespace mixtide::dsp
