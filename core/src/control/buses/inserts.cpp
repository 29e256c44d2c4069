#include "core/src/control/buses/inserts.hpp"

#include <algorithm>

#include "dsp/base/bus_kernels.hpp"

namespace mixtide::detail {
namespace {

using Custom = std::shared_ptr<CustomEffect>;

/// A game's effect as one of ours. It counts down the tail, so that the bus can sleep.
class CustomInsert final : public dsp::Effect {
 public:
  CustomInsert(Custom effect, const Dimensions& size) : effect_(std::move(effect)) {
    effect_->prepare(size.rate, size.quantum);
    const double seconds = effect_->tail().count();
    tail_left_ = tail_ = seconds > 0 ? to_frames(seconds, size.rate) : 0;
  }

  void process(dsp::Block block) noexcept override {
    tail_left_ = dsp::measure(block).peak > 0 ? tail_ : std::max<Frames>(tail_left_ - block.frames, 0);
    const std::array<float*, 2> channels{block.left, block.right};
    effect_->process({channels, block.frames});
  }
  void reset() noexcept override { effect_->reset(); }
  dsp::Activity activity() const noexcept override {
    return tail_left_ > 0 ? dsp::Activity::ringing : dsp::Activity::idle;
  }

 private:
  Custom effect_;
  Frames tail_ = 0;
  Frames tail_left_ = 0;
};

/// Within float's range, however long.
float seconds(Seconds time) {
  return static_cast<float>(std::clamp(time.count(), -1e9, 1e9));
}

template <class Processor, class Params>
InsertPlan plan_as(const Params& params, std::shared_ptr<dsp::Effect> kept, int rate) {
  return {kept ? std::move(kept) : std::make_shared<Processor>(rate, params), params};
}

}  // namespace

std::vector<int> match_effects(std::span<const Effect> present, std::span<const Effect> wanted) {
  std::vector<int> partner(wanted.size(), -1);
  std::vector<bool> taken(present.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    for (std::size_t j = 0; j < present.size() && partner[i] < 0; ++j) {
      const bool alike = std::holds_alternative<Custom>(wanted[i]) ? wanted[i] == present[j]
                                                                   : wanted[i].index() == present[j].index();
      if (!alike || taken[j]) continue;
      taken[j] = true;
      partner[i] = static_cast<int>(j);
    }
  }

  // The heaviest run of partners that rises. Weights are by kind: filter, reverb, compressor, gain, custom.
  constexpr std::array<int, std::variant_size_v<Effect>> weights{2, 100, 5, 1, 2000};
  std::vector<int> weight(wanted.size());
  std::vector<int> before(wanted.size(), -1);
  int last = -1;
  for (int i = 0; i < std::ssize(wanted); ++i) {
    if (partner[i] < 0) continue;
    for (int j = 0; j < i; ++j) {
      if (partner[j] >= 0 && partner[j] < partner[i] && (before[i] < 0 || weight[j] > weight[before[i]]))
        before[i] = j;
    }
    weight[i] = weights[wanted[i].index()] + (before[i] < 0 ? 0 : weight[before[i]]);
    if (last < 0 || weight[i] > weight[last]) last = i;
  }
  std::vector<int> kept(wanted.size(), -1);
  for (; last >= 0; last = before[last]) kept[last] = partner[last];
  return kept;
}

InsertPlan InsertFactory::plan(const Effect& effect, std::shared_ptr<dsp::Effect> kept) {
  if (const auto* e = std::get_if<Filter>(&effect)) {
    const dsp::FilterParams params{static_cast<dsp::FilterType>(e->type), e->frequency, e->q, e->gain_db};
    return plan_as<dsp::Filter>(params, std::move(kept), size_.rate);
  }
  if (const auto* e = std::get_if<Reverb>(&effect)) {
    const dsp::ReverbParams params{seconds(e->seconds), e->wet, e->damping, seconds(e->pre_delay), e->decay};
    return plan_as<dsp::Reverb>(params, std::move(kept), size_.rate);
  }
  if (const auto* e = std::get_if<Compressor>(&effect)) {
    const dsp::CompressorParams params{e->threshold_db,     e->ratio,    e->knee_db, seconds(e->attack),
                                       seconds(e->release), e->makeup_db};
    return plan_as<dsp::Compressor>(params, std::move(kept), size_.rate);
  }
  if (const auto* e = std::get_if<Gain>(&effect)) {
    return plan_as<dsp::Gain>(dsp::GainParams{e->gain_db}, std::move(kept), size_.rate);
  }
  return {adapt(std::get<Custom>(effect)), std::monostate{}};
}

std::shared_ptr<dsp::Effect> InsertFactory::adapt(const Custom& custom) {
  if (auto in_use = customs_[custom.get()].lock()) return in_use;
  std::erase_if(customs_, [](const auto& entry) { return entry.second.expired(); });
  auto insert = std::make_shared<CustomInsert>(custom, size_);
  customs_[custom.get()] = insert;
  return insert;
}

}  // namespace mixtide::detail
