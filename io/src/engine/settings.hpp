#pragma once

#include <mixtide/engine_options.hpp>
#include "core/src/params/settings.hpp"

namespace mixtide::detail {

inline MixerOptions mixer_options(const EngineOptions& options) {
  MixerOptions chosen{.thread_safe = options.thread_safe,
                      .log = options.log,
                      .on_event = options.on_event,
                      .space = options.space};
  for_each_row(mixer_settings, [&](const auto& setting) {
    setting.field(chosen) = setting.field(options).value_or(setting.field(chosen));
  });
  return chosen;
}

}  // namespace mixtide::detail
