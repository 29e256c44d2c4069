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

std::string target_in_words(const MixTarget& target) {
  std::string part;
  if (const auto* index = std::get_if<int>(&target.effect)) part = fmt::format("effect {} ", *index);
  if (const auto* id = std::get_if<std::string>(&target.effect)) part = *id + ' ';
  if (!target.send.empty()) part = fmt::format("send to {} ", target.send);
  if (!target.layer.empty()) part = fmt::format("layer {} ", target.layer);
  return (target.bus.empty() ? "" : target.bus + ": ") + part + target.key;
}

std::string cause_in_words(const Driven::Cause& cause) {
  return fmt::format("{} \"{}\"", cause.snapshot ? "snapshot" : "link from", cause.name);
}

void add_driven(std::vector<Fact>& facts, const Driven& driven) {
  const auto number = [](std::optional<float> value) {
    return value ? fmt::format("{:.5g}", *value) : "none";
  };
  const std::string target = target_in_words(driven.target);
  facts.push_back({target, fmt::format("{} -> {}", number(driven.set), number(driven.heard))});
  for (const Driven::Cause& cause : driven.causes) {
    facts.push_back(
        {"  " + cause_in_words(cause),
         fmt::format("at {:.3g}: {}{:.5g}", cause.input, driven.multiplies ? "x " : "", cause.value),
         target});
  }
}

}  // namespace

std::pair<std::string, float> effect_of(const Driven& driven, const Driven::Cause& cause) {
  const std::string who = "driven: " + cause_in_words(cause), target = target_in_words(driven.target);
  if (driven.multiplies) return {fmt::format("{} multiplies {} by", who, target), cause.value};
  if (!cause.snapshot) return {fmt::format("{} sets {} to", who, target), cause.value};
  return {fmt::format("{} pulls {} toward {:.5g}, with weight", who, target, cause.value), cause.input};
}

std::vector<Fact> facts_of(const VoiceInfo& info, std::span<const Driven> driven) {
  std::vector<Fact> facts;
  if (info.listener > 0) facts.push_back({"listener", std::to_string(*info.listener)});
  if (info.azimuth) facts.push_back({"direction", angle_in_words(*info.azimuth, "ahead", "right", "left")});
  if (info.elevation) facts.push_back({"elevation", angle_in_words(*info.elevation, "level", "up", "down")});
  if (info.spread > 0) facts.push_back({"spread", fmt::format("{:.3f}", info.spread)});
  if (info.doppler != 1) facts.push_back({"doppler", fmt::format("pitch x {:.3f}", info.doppler)});
  for (const Send& send : info.sends)
    facts.push_back({"send to " + send.to, fmt::format("{:.3f}", send.gain)});
  for (const VoiceInfo::Layer& layer : info.layers)
    facts.push_back({"layer " + layer.name, fmt::format("{:.3f}", layer.volume * layer.driven)});
  if (info.driven_pitch != 1)
    facts.push_back({"driven and bus pitch", fmt::format("pitch x {:.3f}", info.driven_pitch)});
  for (const Driven& each : driven) add_driven(facts, each);
  return facts;
}

}  // namespace mixtide::cli
