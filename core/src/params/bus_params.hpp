// The parameters of a bus, a duck rule and a send.
#pragma once

#include <mixtide/mix.hpp>
#include <mixtide/send.hpp>
#include "core/src/params/param.hpp"

namespace mixtide::detail {

inline constexpr Param bus_volume{"volume", Unit::gain, 0, 1};

inline constexpr Param bus_pitch{"pitch", Unit::none, 1.0 / 64, 8};

/// The fields of BusSettings that an edit may give or leave empty.
inline constexpr std::tuple bus_keys{
    row(MIXTIDE_FIELD(parent), {"parent"}), row(MIXTIDE_FIELD(volume), bus_volume),
    row(MIXTIDE_FIELD(muted), {"muted"}),   row(MIXTIDE_FIELD(effects), {"effects"}),
    row(MIXTIDE_FIELD(duck), {"duck"}),     row(MIXTIDE_FIELD(sends), {"sends"}),
    row(MIXTIDE_FIELD(pitch), bus_pitch),
};

/// Any faster than its shortest times, a duck is heard as a click.
inline constexpr std::tuple duck_params{
    row(MIXTIDE_FIELD(amount), {"amount", Unit::gain, 0, 1, "Duck to", {0, 1}}),
    row(MIXTIDE_FIELD(attack), {"attack", Unit::seconds, 0.0015, 60, "Attack", {0.002, 2, true}}),
    row(MIXTIDE_FIELD(release), {"release", Unit::seconds, 0.0015, 60, "Release", {0.01, 10, true}}),
    row(MIXTIDE_FIELD(threshold), {"threshold", Unit::gain, 0, unbounded, "Threshold", {0, 1}}),
    row(MIXTIDE_FIELD(hold), {"hold", Unit::seconds, 0, 3600, "Hold", {0, 2}}),
};

inline constexpr std::tuple send_params{
    row(MIXTIDE_FIELD(gain), {"gain", Unit::gain, 0, 16, "Level", {0, 4}})};

/// Whether a voice may have these, if their buses are there.
inline bool valid_sends(const Sends& sends) noexcept {
  return sends.size() <= limits::sends_per_voice &&
         std::ranges::all_of(sends, [](const Send& send) { return all_valid(send_params, send); });
}

/// `sends` without those to a bus that has gone.
inline Sends without_bus(const Sends& sends, std::string_view bus) {
  std::vector<Send> kept(sends.begin(), sends.end());
  return std::erase_if(kept, [&](const Send& send) { return send.to == bus; }) > 0 ? Sends(kept) : sends;
}

}  // namespace mixtide::detail
