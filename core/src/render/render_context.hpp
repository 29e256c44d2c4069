#pragma once

#include <vector>

#include "core/src/link/link.hpp"
#include "core/src/render/stereo_buffer.hpp"
#include "core/src/render/voices/moving_point.hpp"
#include "dsp/voice/voice_kernels.hpp"

namespace mixtide::detail {

/// What every voice works with: the buses' inputs, the listener, the kernels and scratch memory.
struct RenderContext {
  /// The most source frames that are gathered for one run.
  static constexpr int gather_frames = 4096;

  RenderContext(Link& shared, Resampler resampler)
      : link(shared),
        size(shared.size),
        interpolation(resampler == Resampler::linear  ? dsp::Interpolation::linear
                      : resampler == Resampler::cubic ? dsp::Interpolation::cubic
                                                      : dsp::Interpolation::sinc) {}

  /// Notes in the journal, if there is one, that a command took effect in this quantum.
  void record(const Command& command) const noexcept {
    if (link.journal && !link.journal->push({clock, command})) link.journal_overflowed.set(true);
  }
  /// A command's ramp in frames, for something that is or is not sounding.
  int ramp_frames(int ramp, bool sounding) const noexcept {
    return ramp != default_ramp ? ramp : sounding ? size.glide : 0;
  }

  Link& link;
  const Dimensions size;
  const dsp::Interpolation interpolation;
  const dsp::VoiceKernels& kernels = dsp::voice_kernels();
  const dsp::SincTables& sinc_tables = dsp::SincTables::get();
  Frames clock = 0;          ///< The first frame of the quantum being rendered.
  bool ranks_stale = false;  ///< Something has changed that decides which voices are mixed.
  MovingPoint listener;
  std::vector<BusInput> buses = std::vector<BusInput>(limits::buses);
  StereoBuffer<gather_frames> gathered;
  StereoBuffer<> resampled;
  StereoBuffer<> before_seek;
};

}  // namespace mixtide::detail
