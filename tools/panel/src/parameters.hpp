// The tables of core/src/params as JSON, from which the page builds its controls.
#pragma once

#include <nlohmann/json.hpp>

#include "core/src/params/voice_params.hpp"

namespace mixtide::detail::panel {

/// The parameters of each built-in effect, of a duck rule, of a send, of a voice and of a sound.
nlohmann::json describe_parameters();

/// Those of a voice's values that are not at their defaults, by key.
nlohmann::json changed_values(const VoiceValues& values);

}  // namespace mixtide::detail::panel
