#pragma once

#include <mixtide/effects.hpp>
#include "dsp/base/block.hpp"

namespace mixtide::dsp {

/// What an effect would do if it were fed silence from now on.
enum class Activity {
  idle,      ///< Nothing: it is as after reset(), so its bus may sleep.
  settling,  ///< It would put out silence, but a parameter or an envelope is still moving.
  ringing,   ///< It would put out a tail.
};

/// What an effect will be given to work on.
struct Shape {
  Shape(int frames_a_second, int speakers = 2, int quantum_frames = 128) noexcept
      : rate(frames_a_second), channels(speakers), quantum(quantum_frames) {}

  int rate;
  int channels;  ///< 2, 4, 6 or 8, as in spatial/speakers.hpp.
  int quantum;
};

/// One insert of a bus. Built and destroyed off the audio thread; every other call is made on it. A built-in
/// one is made from a Shape and its values, and has `set(values, ramp_frames)`. Both take clamped values.
class Effect {
 public:
  Effect() = default;
  Effect(const Effect&) = delete;
  Effect& operator=(const Effect&) = delete;
  virtual ~Effect() = default;

  /// Works in place on one quantum, whose channels are aligned for any vector.
  virtual void process(Block block) noexcept = 0;
  /// Forgets all sound, NaN included, and puts every parameter at its target.
  virtual void reset() noexcept = 0;
  /// It is being crossfaded into a sounding chain over `frames`. An effect with a long memory fades its input
  /// in as well, or the sudden onset would come back out as a click.
  virtual void ease_in(int /*frames*/) noexcept {}
  /// Its bus is being cleared. Only an effect that cannot be replaced by a new one need act on this.
  virtual void drop_tail() noexcept {}
  /// Tails are cut below -120 dBFS, so silence always leads to `idle`.
  virtual Activity activity() const noexcept = 0;
  /// How far it is turning the gain down now, before make-up: 0 or more.
  virtual float reduction_db() const noexcept { return 0; }
};

}  // namespace mixtide::dsp
