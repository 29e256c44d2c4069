#include "core/src/control/buses/inserts.hpp"

#include <algorithm>

#include "core/src/control/buses/custom_processor.hpp"
#include "core/src/params/effect_params.hpp"
#include "dsp/dynamics/compressor.hpp"
#include "dsp/effects/delay.hpp"
#include "dsp/effects/filter.hpp"
#include "dsp/effects/gain.hpp"
#include "dsp/effects/reverb.hpp"

namespace mixtide::detail {
namespace {

/// What processes the built-in alternatives of Effect. One that has none here fails to compile.
using Processors = std::tuple<dsp::Filter, dsp::Reverb, dsp::Compressor, dsp::Gain, dsp::Delay>;

template <class Values, std::size_t Index = 0>
auto processor_for() {
  using Processor = std::tuple_element_t<Index, Processors>;
  if constexpr (std::constructible_from<Processor, int, Values>) {
    return std::type_identity<Processor>{};
  } else {
    return processor_for<Values, Index + 1>();
  }
}

/// For each of `wanted`, the index in `present` of the effect whose state it takes over, or -1. The n-th of a
/// kind matches the n-th of that kind, and a custom effect itself. Effects that stay must keep their order,
/// so where they change places, those with the longest memory stay.
std::vector<int> match_effects(std::span<const Effect> present, std::span<const Effect> wanted) {
  std::vector<int> partner(wanted.size(), -1);
  std::vector<bool> taken(present.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    for (std::size_t j = 0; j < present.size() && partner[i] < 0; ++j) {
      const bool alike =
          is_custom(wanted[i]) ? wanted[i] == present[j] : wanted[i].index() == present[j].index();
      if (!alike || taken[j]) continue;
      taken[j] = true;
      partner[i] = static_cast<int>(j);
    }
  }

  // The heaviest run of partners that rises.
  std::vector<int> weight(wanted.size());
  std::vector<int> before(wanted.size(), -1);
  int last = -1;
  for (int i = 0; i < std::ssize(wanted); ++i) {
    if (partner[i] < 0) continue;
    for (int j = 0; j < i; ++j) {
      if (partner[j] >= 0 && partner[j] < partner[i] && (before[i] < 0 || weight[j] > weight[before[i]]))
        before[i] = j;
    }
    weight[i] = describe(wanted[i], [](const auto& kind, const auto&) { return kind.weight; }) +
                (before[i] < 0 ? 0 : weight[before[i]]);
    if (last < 0 || weight[i] > weight[last]) last = i;
  }
  std::vector<int> kept(wanted.size(), -1);
  for (; last >= 0; last = before[last]) kept[last] = partner[last];
  return kept;
}

}  // namespace

void InsertFactory::make_chain(BusChange& change, const BusRecord* present) {
  const auto chain = std::make_shared<Chain>();
  chain->values = *change.said.effects;
  chain->afresh = change.cleared;
  const std::vector<int> kept = match_effects(
      present != nullptr ? std::span(*present->settings.effects) : std::span<const Effect>(), chain->values);
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const bool stays = present != nullptr && kept[i] >= 0;
    chain->inserts.push_back(stays ? present->inserts[kept[i]] : make(chain->values[i]));
    if (stays) continue;
    const double seconds =
        describe(chain->values[i], [](const auto& kind, const auto&) { return kind.buffer_seconds; });
    change.bytes += 4096 + static_cast<std::size_t>(seconds * size_.rate) * sizeof(float);
  }
  change.chain = chain;
}

std::shared_ptr<Insert> InsertFactory::make(const Effect& effect) {
  auto insert = std::make_shared<Insert>();
  insert->id = ++made_;
  std::visit(
      [&]<class Values>(const Values& values) {
        if constexpr (std::same_as<Values, CustomInsert>) {
          if (auto in_use = customs_[values.get()].lock()) return in_use.swap(insert);
          std::erase_if(customs_, [](const auto& entry) { return entry.second.expired(); });
          insert->processor = std::make_unique<CustomProcessor>(values, size_);
          customs_[values.get()] = insert;
        } else {
          using Processor = decltype(processor_for<Values>())::type;
          insert->processor = std::make_unique<Processor>(size_.rate, values);
          insert->values = values;
          insert->tune = [](Insert& tuned, int frames) noexcept {
            tuned.ramp = frames;
            static_cast<Processor&>(*tuned.processor).set(*std::get_if<Values>(&tuned.values), frames);
          };
        }
      },
      effect);
  return insert;
}

}  // namespace mixtide::detail
