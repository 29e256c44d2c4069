// What is fixed for a mixer's or an engine's life. A value outside its range is refused, not clamped.
#pragma once

#include <mixtide/limits.hpp>
#include "core/src/params/voice_params.hpp"

namespace mixtide::detail {

/// Each is a field of MixerOptions, EngineOptions, SceneSettings and their counterparts in C.
inline constexpr std::tuple mixer_settings{
    row(MIXTIDE_FIELD(rate), {"rate", Unit::hertz, limits::min_rate, limits::max_rate}),
    row(MIXTIDE_FIELD(quantum), {"quantum", Unit::none, 32, 1024}),
    row(MIXTIDE_FIELD(voices), {"voices", Unit::none, 1, limits::voices}),
    row(MIXTIDE_FIELD(audible_voices), {"audibleVoices", Unit::none, 1, limits::voices}),
    row(MIXTIDE_FIELD(steal), {"steal"}),
    row(MIXTIDE_FIELD(steal_after), {"stealAfter", Unit::seconds, 0}),
    row(MIXTIDE_FIELD(resampler), {"resampler"}),
    row(MIXTIDE_FIELD(limiter), {"limiter"}),
    row(MIXTIDE_FIELD(seed), {"seed"}),
    row(MIXTIDE_FIELD(speakers), {"speakers"}),
};

/// The fields of their `space`.
inline constexpr auto space_settings =
    std::tuple_cat(std::tuple{row(MIXTIDE_FIELD(panning), {"panning"})}, falloff_params,
                   std::tuple{
                       row(MIXTIDE_FIELD(radius), {"radius", Unit::none, 0}),
                       row(MIXTIDE_FIELD(speed_of_sound), {"speedOfSound", Unit::none, 1e-6}),
                       row(MIXTIDE_FIELD(doppler), {"doppler", Unit::none, 0}),
                       row(MIXTIDE_FIELD(left_handed), {"leftHanded"}),
                   });

/// Those, and what only an engine has.
inline constexpr auto engine_settings = std::tuple_cat(
    mixer_settings,
    std::tuple{row(MIXTIDE_FIELD(cache_bytes), {"cacheBytes"}), row(MIXTIDE_FIELD(hrtf), {"hrtf"})});

/// Gives each empty setting of `holder` the value that it has in `other`.
template <class Table, class Holder, class Other>
void fill_settings(const Table& table, Holder& holder, const Other& other) {
  fill_empty(table, holder, other);
  fill_empty(space_settings, holder.space, other.space);
}

}  // namespace mixtide::detail
