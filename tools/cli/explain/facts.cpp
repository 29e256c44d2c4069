#include "tools/cli/explain/facts.hpp"

#include <fmt/core.h>

#include <cmath>

namespace mixtide::cli {
namespace {

std::string angle_in_words(float degrees, const char* zero, const char* positive, const char* negative) {
  const long whole = std::lround(degrees);
  if (whole == 0) return zero;
  return std::abs(whole) == 180
             ? "behind"
             : fmt::format("{} degree{} {}", std::abs(whole), std::abs(whole) == 1 ? "" : "s",
                           whole > 0 ? positive : negative);
}

}  // namespace

std::vector<Fact> facts_of(const VoiceInfo& info) {
  std::vector<Fact> facts;
  if (info.listener > 0) facts.push_back({"listener", std::to_string(*info.listener)});
  if (info.azimuth) facts.push_back({"direction", angle_in_words(*info.azimuth, "ahead", "right", "left")});
  if (info.elevation) facts.push_back({"elevation", angle_in_words(*info.elevation, "level", "up", "down")});
  if (info.spread > 0) facts.push_back({"spread", fmt::format("{:.3f}", info.spread)});
  if (info.doppler != 1) facts.push_back({"doppler", fmt::format("pitch x {:.3f}", info.doppler)});
  for (const Send& send : info.sends)
    facts.push_back({"send to " + send.to, fmt::format("{:.3f}", send.gain)});
  return facts;
}

}  // namespace mixtide::cli
