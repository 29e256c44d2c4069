#pragma once

#include <span>
#include <string>
#include <vector>

#include <mixtide/voice.hpp>

namespace mixtide::cli {

/// A row of `explain` that is no factor of the voice's gain.
struct Fact {
  std::string name;
  std::string value;
  std::string under{};  ///< The name of the row that it is a detail of.

  std::string key() const { return under + '\n' + name; }
};

/// Where the voice is heard from, its sends and layers, and what drives it. Defaults are left out.
std::vector<Fact> facts_of(const VoiceInfo& info, std::span<const Driven> driven);

/// What a link or snapshot does to its target, up to the number, which is given beside it.
std::pair<std::string, float> effect_of(const Driven& driven, const Driven::Cause& cause);

}  // namespace mixtide::cli
