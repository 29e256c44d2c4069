#pragma once

#include <optional>

#include "core/src/render/render_context.hpp"
#include "core/src/render/voices/playhead.hpp"
#include "core/src/render/voices/voice_ramps.hpp"
#include "dsp/voice/voice_lowpass.hpp"

namespace mixtide::detail {

/// One voice on the audio thread. Its life and its commands are in render_voice.cpp, and its sound in
/// render_voice_mixing.cpp.
class alignas(64) RenderVoice {
 public:
  enum class Phase : std::uint8_t { free, waiting, begun, ended };

  /// Takes up the play in the command's slot. The voice then waits for its frame, its sound and its bus.
  void assign(RenderContext& context, const Command& play) noexcept;
  void apply(RenderContext& context, const Command& command) noexcept;
  /// For a waiting voice: whether it can begin in this quantum. It ends if its sound has failed.
  bool ready(RenderContext& context) noexcept;
  void begin(RenderContext& context) noexcept;
  /// A later music track begins `offset` frames into this quantum.
  void replace(RenderContext& context, int offset, int fade_frames) noexcept;
  /// Follows the listener, who has moved, over `frames`.
  void relocate(RenderContext& context, int frames) noexcept;
  /// Frees an ended voice, and gives what control must be told.
  Retired retire() noexcept;

  /// Whether the voice would be heard if it were mixed, and so takes part in the ranking.
  bool contends() const noexcept;
  /// Higher is mixed first.
  std::uint64_t rank() const noexcept;
  /// The ranking's verdict.
  void grant(const RenderContext& context, bool granted) noexcept;

  /// Renders one quantum. Most voices, most of the time, only repeat the last run further along.
  void render(RenderContext& context) noexcept {
    if (steady_quanta_ == 0) return render_changing(context);
    --steady_quanta_;
    if (gliding_gains_) return render_gliding_gains(context);
    if (kernel_ != nullptr) {
      run_.source = {planes_[0] + head_.frame, planes_[1] + head_.frame};
      run_.fraction = head_.fraction;
      kernel_(run_);
      bus_->fed = true;
    }
    head_.slide(stride_);
    status_->frame.set(head_.frame);
  }
  /// Hints, for a loop over many voices: fetch a voice's own state now, and its samples while this one mixes.
  [[gnu::always_inline]] void prefetch_state(int first_line, int lines) const noexcept {
#pragma GCC unroll 4
    for (int line = first_line; line < first_line + lines; ++line) {
      __builtin_prefetch(reinterpret_cast<const char*>(this) + 64 * line);
    }
  }
  [[gnu::always_inline]] void precede(const RenderVoice& next) noexcept {
    if (next.gliding_gains_) next.prefetch_state(3, 3);
    if (next.kernel_ != nullptr)
      run_.upcoming = {next.planes_[0] + next.head_.frame, next.planes_[1] + next.head_.frame};
  }

  Phase phase() const noexcept { return phase_; }
  VoiceStatus::Mode mode() const noexcept { return mode_; }
  std::uint32_t generation() const noexcept { return generation_; }
  const VoiceSpec& spec() const noexcept { return spec_; }
  bool spatial() const noexcept { return spec_.spatial; }

 private:
  using Ramps = VoiceRamps;
  struct Later {
    int value;
    int frames;
  };

  Command own_command(Op op) const noexcept { return {op, slot_, generation_}; }
  bool sounding() const noexcept { return mode_ == VoiceStatus::Mode::mixed; }
  bool audible() const noexcept;
  void stop(RenderContext& context, int ramp) noexcept;
  void end(Ending ending, Frames frame) noexcept;
  void hold_or_go(int frames) noexcept;
  void follow_path(RenderContext& context) noexcept;
  void follow_length() noexcept;
  void watch_supply(RenderContext& context) noexcept;
  void start_seek(RenderContext& context) noexcept;
  void start_move(RenderContext& context) noexcept;
  bool supplied(const RenderContext& context, const Playhead& head, int frames) const noexcept;

  void steer_gain(Ramps::Stage stage, float target, int frames) noexcept;
  void render_gliding_gains(RenderContext& context) noexcept;
  void render_changing(RenderContext& context) noexcept;
  int render_piece(RenderContext& context, int at, int most, bool mixed) noexcept;
  void mix_indirectly(RenderContext& context, int at, const dsp::PanGains& last_gains, float first_move,
                      float first_seek) noexcept;
  void aim(RenderContext& context, const Playhead& head, dsp::Run& run) noexcept;
  void plan_steady_quanta(const RenderContext& context) noexcept;
  void publish() noexcept;
  dsp::Step step() const noexcept {
    return std::min(dsp::to_step(ramps_[Ramps::pitch] * rate_ratio_), max_step_);
  }

  // What a steady quantum touches comes first.
  dsp::Run run_{};
  dsp::Kernel kernel_ = nullptr;  // Null unless it is mixed from a clip.
  Planes planes_{};
  BusInput* bus_ = nullptr;
  VoiceStatus* status_ = nullptr;
  dsp::Step stride_ = 0;
  Playhead head_;
  int steady_quanta_ = 0;
  Phase phase_ = Phase::free;
  VoiceStatus::Mode mode_ = VoiceStatus::Mode::waiting;
  bool stereo_ = false;
  bool gliding_gains_ = false;  // In the steady quanta, gain or pan is on a ramp.
  std::uint32_t generation_ = 0;

  Ramps ramps_;
  dsp::Interpolation interpolation_ = dsp::Interpolation::none;
  bool granted_ = true;
  bool starved_ = false;  // A stream's next frames have not been decoded.
  Ending ending_ = Ending::finished;
  int first_offset_ = 0;  // Where in its first quantum the voice begins.
  PlayOrder order_;
  double rate_ratio_ = 1;
  dsp::Step max_step_ = 0;
  std::optional<Later> next_bus_;
  std::optional<Later> next_release_;  // At an offset in this quantum.
  std::optional<SeekTarget> next_seek_;
  VoiceSpec spec_;  // Kept up to date where a command has no ramp to put its value in.

  std::uint32_t slot_ = 0;
  Frames began_ = -1;
  Frames ended_ = 0;
  MovingPoint place_;
  BusInput* old_bus_ = nullptr;  // Fading out after a move.
  Playhead old_head_;            // Fading out after a seek.
  dsp::VoiceLowpass lowpass_;
};

}  // namespace mixtide::detail
