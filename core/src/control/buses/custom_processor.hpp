#pragma once

#include "core/src/link/link.hpp"
#include "dsp/base/bus_kernels.hpp"
#include "dsp/effects/effect.hpp"

namespace mixtide::detail {

/// A game's effect as one of ours. It counts down the tail, so that the bus can sleep.
class CustomProcessor final : public dsp::Effect {
 public:
  CustomProcessor(std::shared_ptr<CustomEffect> effect, const Dimensions& size)
      : effect_(std::move(effect)),
        glide_(size.glide),
        declick_(size.declick),
        channels_(effect_->max_channels() >= size.channels ? size.channels : 2) {
    effect_->prepare(size.rate, size.quantum, channels_);
    const double stated = effect_->tail().count();
    watched_ = !(stated > 0);
    tail_ = to_frames(watched_ ? longest_gap : stated, size.rate);
    tail_left_ = watched_ ? 0 : tail_;
  }

  void process(dsp::Block block) noexcept override {
    if (output_.target() == 0 && !output_.moving()) {
      reset();
      ease_in(0);
      output_.jump_to(0);
      output_.move_to(1, declick_);
    }
    block = block.planes(0, channels_);
    std::array<float*, dsp::max_speakers> channels{};
    for (int side = 0; side < channels_; ++side) {
      channels[side] = block[side];
      dsp::Ramp old_share = joining_;
      for (float* sample = channels[side]; old_share.moving() && sample != channels[side] + block.frames;
           ++sample) {
        *sample += old_share.value() * (joined_from_[side] - *sample);
        old_share.advance(1);
      }
      last_input_[side] = channels[side][block.frames - 1];
    }
    joining_.advance(block.frames);
    const bool fed = dsp::measure(block).peak > 0;
    effect_->process({std::span(channels).first(channels_), block.frames});
    dsp::scale(block, output_);
    const bool sounds = fed || (watched_ && dsp::measure(block).peak > 1e-6f);
    tail_left_ = sounds ? tail_ : std::max<Frames>(tail_left_ - block.frames, 0);
  }
  /// Its input goes on from where it last was, or its memory would play the jump back as a click.
  void ease_in(int /*frames*/) noexcept override {
    joined_from_ = last_input_;
    joining_.jump_to(1);
    joining_.move_to(0, glide_);
  }
  void reset() noexcept override {
    effect_->reset();
    last_input_ = joined_from_ = {};
    output_.jump_to(1);
  }
  /// It is faded out, and then reset.
  void drop_tail() noexcept override {
    activity() == dsp::Activity::idle ? reset() : output_.move_to(0, declick_);
  }
  dsp::Activity activity() const noexcept override {
    return tail_left_ > 0 || output_.value() != 1 || output_.moving() ? dsp::Activity::ringing
                                                                      : dsp::Activity::idle;
  }

 private:
  /// Seconds of silence, in and out, after which an effect that states no tail has no echo left to come.
  static constexpr double longest_gap = 12;

  std::shared_ptr<CustomEffect> effect_;
  int glide_;
  int declick_;
  int channels_;
  bool watched_ = false;
  Frames tail_ = 0;
  Frames tail_left_ = 0;
  std::array<float, dsp::max_speakers> last_input_{};
  std::array<float, dsp::max_speakers> joined_from_{};
  dsp::Ramp joining_;
  dsp::Ramp output_{1.0f};
};

}  // namespace mixtide::detail
