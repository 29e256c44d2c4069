#pragma once

#include <mixtide/engine_options.hpp>

namespace mixtide::detail {

inline MixerOptions mixer_options(const EngineOptions& options) {
  const MixerOptions usual;
  return {.rate = options.rate.value_or(usual.rate),
          .quantum = options.quantum.value_or(usual.quantum),
          .voices = options.voices.value_or(usual.voices),
          .audible_voices = options.audible_voices.value_or(usual.audible_voices),
          .steal = options.steal.value_or(usual.steal),
          .steal_after = options.steal_after.value_or(usual.steal_after),
          .resampler = options.resampler.value_or(usual.resampler),
          .limiter = options.limiter.value_or(usual.limiter),
          .seed = options.seed.value_or(usual.seed),
          .thread_safe = options.thread_safe,
          .log = options.log,
          .on_event = options.on_event};
}

}  // namespace mixtide::detail
