// What links and snapshots may name. It needs no mixer.
#pragma once

#include <mixtide/mix.hpp>
#include "core/src/internal/suggest.hpp"
#include "core/src/params/param.hpp"

namespace mixtide::detail {

inline constexpr std::string_view distance_parameter = "distance";

/// One thing wrong with a mix's parameters, links or snapshots.
struct DriveProblem {
  std::string_view list;  ///< "parameters", "links" or "snapshots".
  std::string name;       ///< Of the parameter or the snapshot.
  std::size_t index = 0;  ///< Of the link, or of the snapshot's value.
  std::string key;        ///< Where in that, spelled as in JSON: "bus", "points[1]".
  Error error;
};

/// Checks those of `given`. What they name is looked for in `whole`, whose buses have every field. Links that
/// it has already are not checked again.
MIXTIDE_API std::vector<DriveProblem> check_drives(const Mix& given, const Mix& whole,
                                                   Quote quote = in_quotes);

/// The keys that such a target can have; for an effect, those of `effect`, or of any if that is null.
MIXTIDE_API std::vector<Param> drivable_keys(const MixTarget& target, const Effect* effect = nullptr);

/// `bus 'sfx' effect 0 frequency`.
MIXTIDE_API std::string to_words(const MixTarget& target);

/// Whether `mix` has any parameter, link or snapshot.
inline bool has_drives(const Mix& mix) noexcept {
  return !mix.parameters.empty() || !mix.links.empty() || !mix.snapshots.empty();
}

/// Lays those of `above` over `mix`: by name, and for links by parameter and target.
MIXTIDE_API void lay_drives(Mix& mix, const Mix& above);

/// Takes out the links and snapshot values whose targets `gone` is true of, and gives whether there were any.
template <class Gone>
bool drop_targets(Mix& mix, Gone gone) {
  const auto named = [&](const auto& each) { return gone(each.target); };
  std::size_t dropped = std::erase_if(mix.links, named);
  for (auto& [name, values] : mix.snapshots) dropped += std::erase_if(values, named);
  return dropped > 0;
}

/// An order for targets.
inline auto key_of(const MixTarget& target) noexcept {
  return std::tie(target.bus, target.effect, target.send, target.sound, target.layer, target.key);
}

/// What makes one link replace another.
inline auto link_key(const ParameterLink& link) noexcept {
  return std::tuple_cat(std::tie(link.parameter), key_of(link.target));
}

/// `mix` without its buses and sounds.
inline Mix drives_of(const Mix& mix) {
  return {{}, {}, mix.parameters, mix.links, mix.snapshots};
}

inline bool same_drives(const Mix& a, const Mix& b) noexcept {
  return a.parameters == b.parameters && a.links == b.links && a.snapshots == b.snapshots;
}

}  // namespace mixtide::detail
