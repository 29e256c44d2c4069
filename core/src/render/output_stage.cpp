#include "core/src/render/output_stage.hpp"

#include "dsp/base/bus_kernels.hpp"

namespace mixtide::detail {

void OutputStage::set_format(const OutputFormat& format) noexcept {
  channels_ = format.channels;
  if (format.rate == rate_) return;
  rate_ = format.rate;
  step_ = dsp::to_step(static_cast<double>(mixer_rate_) / format.rate);
  fraction_ = 0;
  ahead_ = 0;
  limiter_.reset();
  if (limited_ && step_ != dsp::unit_step) limiter_.emplace(rate_);
}

void OutputStage::take(dsp::Block quantum) noexcept {
  if (filled_ + quantum.frames > static_cast<int>(buffer_.left.size())) {
    const int dropped = read_ - history;
    for (float* plane : buffer_.planes()) std::copy(plane + dropped, plane + filled_, plane);
    read_ -= dropped;
    filled_ -= dropped;
  }
  const Planes end = buffer_.planes(filled_);
  dsp::Block{end[0], end[1], quantum.frames}.copy_from(quantum);
  filled_ += quantum.frames;
}

std::size_t OutputStage::write(std::span<float> samples) noexcept {
  int frames = static_cast<int>(std::min<std::size_t>(samples.size() / channels_, dsp::max_quantum));
  Planes planes = buffer_.planes(read_);
  if (step_ == dsp::unit_step) {
    frames = std::min(frames, buffered_frames());
    read_ += frames;
  } else {
    while (ready() <= 0) {
      if (!resample(frames)) return 0;
    }
    planes = resampled_.planes(resampled_frames_ - ready());
    frames = std::min(frames, ready());
    ahead_ -= frames;
    const dsp::Step position = fraction_ + step_ * frames;
    read_ += static_cast<int>(position >> dsp::fraction_bits);
    fraction_ = static_cast<std::uint32_t>(position);
  }
  interleave(planes, frames, samples.data());
  return static_cast<std::size_t>(frames) * channels_;
}

bool OutputStage::resample(int wanted) noexcept {
  const dsp::SincTable& table = tables_.for_step(step_);
  const dsp::Step usable = (buffered_frames() - table.taps / 2 - 2) * dsp::unit_step;
  const int possible = static_cast<int>(std::max<dsp::Step>(usable, 0) / step_) - ahead_;
  const int frames =
      std::min({wanted - ready() + dsp::max_lanes - 1, possible, dsp::max_quantum}) & -dsp::max_lanes;
  if (frames <= 0) return false;
  const dsp::Step position = fraction_ + step_ * ahead_;
  const Planes planes = buffer_.planes(read_ + static_cast<int>(position >> dsp::fraction_bits));
  resample_({{planes[0], planes[1]},
             resampled_.planes(),
             {},
             step_,
             0,
             &table,
             static_cast<std::uint32_t>(position),
             frames});
  if (limiter_) limiter_->process(resampled_.block(frames));
  resampled_frames_ = frames;
  ahead_ += frames;
  return true;
}

void OutputStage::interleave(Planes planes, int frames, float* out) const noexcept {
  if (channels_ == 2) return dsp::interleave(planes[0], planes[1], frames, out);
  if (channels_ == 1) {
    for (int i = 0; i < frames; ++i) out[i] = 0.5f * (planes[0][i] + planes[1][i]);
    return;
  }
  std::fill_n(out, frames * channels_, 0.0f);
  for (int i = 0; i < frames; ++i) {
    out[i * channels_] = planes[0][i];
    out[i * channels_ + 1] = planes[1][i];
  }
}

}  // namespace mixtide::detail
