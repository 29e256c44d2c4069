#pragma once

#include <algorithm>
#include <array>

#include "core/src/params/voice_params.hpp"
#include "dsp/voice/voice_filter.hpp"

namespace mixtide::detail {

/// The filters of one voice, in the order that its sound goes through them.
class VoiceFilters {
  struct Kind {
    int param;
    std::optional<float> VoiceValues::* frequency;
    dsp::VoiceFilter::Response response;
  };
  static constexpr std::array kinds{
      Kind{voice_param("lowpass"), &VoiceValues::lowpass, dsp::VoiceFilter::lowpass},
      Kind{voice_param("highpass"), &VoiceValues::highpass, {1, -dsp::VoiceFilter::damping, -1}},
  };

 public:
  /// Whether a row of `voice_params` is a filter's frequency.
  static constexpr bool has(int param) noexcept { return std::ranges::count(kinds, param, &Kind::param) > 0; }

  void start(const VoiceValues& values, int rate) noexcept {
    for (const Kind& kind : kinds) {
      if (values.*kind.frequency) set(kind.param, values, rate, 0);
    }
  }
  /// Makes one filter head for its frequency in `values`.
  void set(int param, const VoiceValues& values, int rate, int frames) noexcept {
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      if (kinds[i].param != param) continue;
      if (!filters_[i]) filters_[i].emplace(kinds[i].response);
      filters_[i]->set((values.*kinds[i].frequency).value_or(0) / static_cast<float>(rate), frames);
    }
  }

  bool active() const noexcept {
    return std::ranges::any_of(filters_, [](const auto& filter) { return filter && filter->active(); });
  }
  bool moving() const noexcept {
    return std::ranges::any_of(filters_, [](const auto& filter) { return filter && filter->moving(); });
  }
  void process(float* left, float* right_or_null, int frames) noexcept {
    for (auto& filter : filters_) {
      if (filter) filter->process(left, right_or_null, frames);
    }
  }
  /// For a virtual voice.
  void skip(int frames) noexcept {
    for (auto& filter : filters_) {
      if (filter && filter->active()) filter->skip(frames);
    }
  }

 private:
  std::array<std::optional<dsp::VoiceFilter>, kinds.size()> filters_;  // Empty until first used.
};

}  // namespace mixtide::detail
