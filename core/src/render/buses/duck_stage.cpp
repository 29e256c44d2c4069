#include "core/src/render/buses/duck_stage.hpp"

#include <algorithm>

#include "dsp/base/bus_kernels.hpp"

namespace mixtide::detail {
namespace {

bool acts(const DuckRules::Rule& rule) noexcept {
  return rule.trigger != no_bus && !rule.ducker.idle();
}

}  // namespace

void DuckStage::adopt(const DuckRules* rules, Link& link) noexcept {
  const std::span old = std::exchange(rules_, rules != nullptr ? rules->rules : std::span<DuckRules::Rule>());
  for (DuckRules::Rule& rule : rules_) {
    const auto same = std::ranges::find(old, rule.trigger, &DuckRules::Rule::trigger);
    if (same == old.end()) continue;
    rule.ducker = same->ducker;
    rule.ducker.set(rule.values);
    same->trigger = no_bus;
  }
  for (DuckRules::Rule& rule : old) dismiss(rule, link.size.glide);
  if (const DuckRules* done = std::exchange(parcel_, rules)) link.returned.give(*done);
}

void DuckStage::drop(BusId trigger, int glide) noexcept {
  for (DuckRules::Rule& rule : rules_) {
    if (rule.trigger == trigger) dismiss(rule, glide);
  }
}

void DuckStage::dismiss(DuckRules::Rule& rule, int glide) noexcept {
  if (std::exchange(rule.trigger, no_bus) == no_bus || rule.ducker.gain() == 1) return;
  letting_go_.jump_to(std::min(letting_go_.value(), rule.ducker.gain()));
  letting_go_.move_to(1, glide);
}

bool DuckStage::idle() const noexcept {
  return !letting_go_.moving() && std::ranges::none_of(rules_, acts);
}

float DuckStage::process(std::optional<dsp::Block> block, int frames, float* scratch) noexcept {
  if (block && letting_go_.moving()) {
    dsp::Ramp ramp = letting_go_;
    for (int i = 0; i < frames; ++i, ramp.advance(1)) scratch[i] = ramp.value();
  } else if (block) {
    std::fill_n(scratch, frames, 1.0f);
  }
  letting_go_.advance(frames);
  float lowest = letting_go_.value();
  for (DuckRules::Rule& rule : rules_) {
    if (!acts(rule)) continue;
    block ? rule.ducker.lower(scratch, frames) : rule.ducker.skip(frames);
    lowest = std::min(lowest, rule.ducker.gain());
  }
  if (block) dsp::scale(*block, scratch);
  return lowest;
}

}  // namespace mixtide::detail
