#include "core/src/render/output_stage.hpp"

#include "dsp/base/bus_kernels.hpp"

namespace mixtide::detail {

OutputStage::OutputStage(int mixer_rate, int channels, bool limited)
    : mixer_rate_(mixer_rate),
      limited_(limited),
      rate_(mixer_rate),
      mixer_channels_(channels),
      channels_(channels),
      planes_(channels),
      buffer_(channels, capacity),
      resampled_(channels, dsp::max_quantum) {}

void OutputStage::set_format(const OutputFormat& format) noexcept {
  channels_ = format.channels;
  if (const int planes = std::clamp(channels_ & -2, 2, mixer_channels_); planes != planes_) {
    // Past the front pair, what is buffered was meant for other speakers.
    for (dsp::Planar* each : {&buffer_, &resampled_})
      each->block(each == &buffer_ ? capacity : dsp::max_quantum).planes(2, mixer_channels_ - 2).clear();
    planes_ = planes;
    // By its mask, since a quad file's own fold would halve the front pair.
    fold_ = remix(mixer_channels_, speakers_of({.channels = mixer_channels_}), planes_);
    fold_limiter_.reset();
    if (limited_ && planes_ < mixer_channels_) fold_limiter_.emplace(mixer_rate_);
  }
  if (format.rate == rate_) return;
  rate_ = format.rate;
  step_ = dsp::to_step(static_cast<double>(mixer_rate_) / format.rate);
  fraction_ = 0;
  ahead_ = 0;
  limiter_.reset();
  if (limited_ && step_ != dsp::unit_step) limiter_.emplace(rate_);
}

void OutputStage::take(dsp::Block quantum) noexcept {
  if (filled_ + quantum.frames > capacity) {
    const int dropped = read_ - history;
    const dsp::Block all = buffer_.block(filled_);
    for (int c = 0; c < planes_; ++c) std::copy(all[c] + dropped, all[c] + filled_, all[c]);
    read_ -= dropped;
    filled_ -= dropped;
  }
  const dsp::Block end = buffer_.block(0).planes(0, planes_).part(filled_, quantum.frames);
  planes_ == mixer_channels_ ? end.copy_from(quantum) : fold(quantum, end);
  filled_ += quantum.frames;
}

void OutputStage::fold(dsp::Block from, dsp::Block to) noexcept {
  to.clear();
  for (int c = 0; c < from.channels; ++c) dsp::distribute(from[c], to, fold_[c].data(), fold_[c].data());
  if (fold_limiter_) fold_limiter_->process(to);
}

std::size_t OutputStage::write(std::span<float> samples) noexcept {
  int frames = static_cast<int>(std::min<std::size_t>(samples.size() / channels_, dsp::max_quantum));
  dsp::Block next = buffer_.block(0).part(read_, 0);
  if (step_ == dsp::unit_step) {
    frames = std::min(frames, buffered_frames());
    read_ += frames;
  } else {
    while (ready() <= 0) {
      if (!resample(frames)) return 0;
    }
    next = resampled_.block(0).part(resampled_frames_ - ready(), 0);
    frames = std::min(frames, ready());
    ahead_ -= frames;
    const dsp::Step position = fraction_ + step_ * frames;
    read_ += static_cast<int>(position >> dsp::fraction_bits);
    fraction_ = static_cast<std::uint32_t>(position);
  }
  interleave(next.planes(0, planes_).part(0, frames), samples.data());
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
  const dsp::Block in = buffer_.block(0).part(read_ + static_cast<int>(position >> dsp::fraction_bits), 0);
  const dsp::Block out = resampled_.block(frames).planes(0, planes_);
  for (int c = 0; c < planes_; c += 2) {
    resample_({.source = {in[c], in[c + 1]},
               .out = {out[c], out[c + 1]},
               .step = step_,
               .table = &table,
               .fraction = static_cast<std::uint32_t>(position),
               .frames = frames});
  }
  if (limiter_) limiter_->process(out);
  resampled_frames_ = frames;
  ahead_ += frames;
  return true;
}

void OutputStage::interleave(dsp::Block block, float* out) const noexcept {
  if (channels_ == planes_) return dsp::interleave(block, out);
  if (channels_ == 1) {
    for (int i = 0; i < block.frames; ++i) out[i] = 0.5f * (block[0][i] + block[1][i]);
    return;
  }
  std::fill_n(out, block.frames * channels_, 0.0f);
  for (int c = 0; c < planes_; ++c) {
    // A larger layout has its centre and LFE ahead of the back pair.
    const int place = planes_ == 4 && c >= 2 && channels_ >= 6 ? c + 2 : c;
    for (int i = 0; i < block.frames; ++i) out[i * channels_ + place] = block[c][i];
  }
}

}  // namespace mixtide::detail
