#include "core/src/control/buses/inserts.hpp"

#include <algorithm>

#include <fmt/core.h>
#include "core/src/access.hpp"
#include "core/src/control/buses/custom_processor.hpp"
#include "core/src/params/effect_params.hpp"
#include "core/src/sources/clip_data.hpp"
#include "dsp/dynamics/compressor.hpp"
#include "dsp/effects/convolution.hpp"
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

/// Four channels are true stereo, as in Web Audio. Any other surround is folded.
dsp::Response response_of(const Clip& clip, std::vector<float>& room) {
  const ClipData& data = *Access::data(clip);
  const SampleStore& store = data.surround == 4 ? data.all_round : data.front;
  room.resize(store.channels() * store.frames());
  dsp::Response response{{}, data.format.rate};
  for (int c = 0; c < store.channels(); ++c) {
    store.copy(c, 0, clip.frames(), &room[c * store.frames()]);
    response.channels.emplace_back(&room[c * store.frames()], store.frames());
  }
  return response;
}

/// For each of `wanted`, the index in `present` of the effect whose state it takes over, or -1. The n-th of a
/// kind matches the n-th of that kind, a custom effect itself, and a convolution one with its response.
/// Effects that stay must keep their order, so where they change places, those with the longest memory stay.
std::vector<int> match_effects(std::span<const Effect> present, std::span<const Effect> wanted) {
  std::vector<int> partner(wanted.size(), -1);
  std::vector<bool> taken(present.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    for (std::size_t j = 0; j < present.size() && partner[i] < 0; ++j) {
      if (taken[j] || !same_kind(wanted[i], present[j])) continue;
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

Result<> InsertFactory::find_response(Convolution& convolution) const {
  Clip& clip = convolution.response;
  const std::string name = convolution.file.empty() ? "a convolution's response" : convolution.file;
  if (!clip && convolution.file.empty())
    return Error(ErrorCode::invalid_argument, "a convolution needs a file or a response");
  if (!clip && library_ != nullptr) clip = library_->response(convolution.file);
  if (!clip) return Error(ErrorCode::not_found, name + ": there is no such sound");
  if (clip.state() == LoadState::loading)
    return Error(ErrorCode::invalid_argument, name + ": it has not finished loading");
  if (auto error = clip.error()) return *std::move(error);
  if (clip.compressed())
    return Error(ErrorCode::invalid_argument, name + ": a response cannot be a compressed clip");
  if (clip.duration().count() <= limits::response_seconds) return {};
  return Error(ErrorCode::limit, fmt::format("{}: {:.1f} s is past the limit of {} s for a response", name,
                                             clip.duration().count(), limits::response_seconds));
}

Result<> InsertFactory::make_chain(BusChange& change, const BusRecord* present) {
  const auto chain = std::make_shared<Chain>();
  chain->values = *change.said.effects;
  chain->afresh = change.cleared;
  const std::vector<int> kept = match_effects(
      present != nullptr ? std::span(*present->settings.effects) : std::span<const Effect>(), chain->values);
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const Insert* before = kept[i] >= 0 ? present->inserts[kept[i]].get() : nullptr;
    const bool stays = before != nullptr && !change.cleared;
    Effect effect = chain->values[i];
    if (auto* convolution = std::get_if<Convolution>(&effect); convolution != nullptr && !stays) {
      if (before != nullptr) convolution->response = std::get<Convolution>(before->values).response;
      if (auto found = find_response(*convolution); !found)
        return Error(found.error().code(),
                     fmt::format("bus '{}': {}", change.said.name, found.error().message()));
    }
    chain->inserts.push_back(stays ? present->inserts[kept[i]] : make(effect));
    if (stays) continue;
    const double seconds =
        describe(chain->values[i], [](const auto& kind, const auto&) { return kind.buffer_seconds; });
    change.bytes +=
        4096 + static_cast<std::size_t>(seconds * size_.rate) * size_.channels / 2 * sizeof(float);
  }
  change.chain = chain;
  return {};
}

std::shared_ptr<Insert> InsertFactory::make(const Effect& effect) {
  auto insert = std::make_shared<Insert>();
  insert->id = ++made_;
  const dsp::Shape shape(size_.rate, size_.channels, size_.quantum);
  std::visit(
      [&]<class Values>(const Values& values) {
        if constexpr (std::same_as<Values, CustomInsert>) {
          if (auto in_use = customs_[values.get()].lock()) return in_use.swap(insert);
          std::erase_if(customs_, [](const auto& entry) { return entry.second.expired(); });
          insert->processor = std::make_unique<CustomProcessor>(values, size_);
          customs_[values.get()] = insert;
        } else if constexpr (std::same_as<Values, Convolution>) {
          std::vector<float> samples;
          insert->processor = std::make_unique<dsp::Convolution>(shape, response_of(values.response, samples),
                                                                 values.wet, values.normalize);
          insert->values = insert->heard = values;
          insert->steer = [](Insert& tuned, int frames) noexcept {
            const auto& to = *std::get_if<Convolution>(&tuned.heard);
            static_cast<dsp::Convolution&>(*tuned.processor).set(to.wet, to.normalize, frames);
          };
        } else {
          using Processor = decltype(processor_for<Values>())::type;
          insert->processor = std::make_unique<Processor>(shape, values);
          insert->values = insert->heard = values;
          insert->steer = [](Insert& tuned, int frames) noexcept {
            static_cast<Processor&>(*tuned.processor).set(*std::get_if<Values>(&tuned.heard), frames);
          };
        }
      },
      effect);
  return insert;
}

}  // namespace mixtide::detail
