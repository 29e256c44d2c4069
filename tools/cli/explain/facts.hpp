#pragma once

#include <string>
#include <vector>

#include <mixtide/voice.hpp>

namespace mixtide::cli {

/// A row of `explain` that is no factor of the voice's gain.
struct Fact {
  std::string name;
  std::string value;
};

/// Where the voice is heard from, and its sends. What is at its default is left out.
std::vector<Fact> facts_of(const VoiceInfo& info);

}  // namespace mixtide::cli
