#pragma once

#include <algorithm>
#include <array>

#include <utility>
#include "core/src/params/voice_params.hpp"
#include "dsp/base/prefetch.hpp"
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
  /// Their state is large, so it is kept apart from the voice, and touched only once a filter is used.
  using Bank = std::array<dsp::VoiceFilter, kinds.size()>;

  /// Whether a row of `voice_params` is a filter's frequency.
  static constexpr bool has(int param) noexcept { return std::ranges::count(kinds, param, &Kind::param) > 0; }

  void start(Bank& bank, const VoiceValues& values, int rate) noexcept {
    bank_ = &bank;
    for (const Kind& kind : kinds) {
      if (values.*kind.frequency) set(kind.param, values, rate, 0);
    }
  }

  /// Makes one filter head for its frequency in `values`.
  void set(int param, const VoiceValues& values, int rate, int frames) noexcept {
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      if (kinds[i].param != param) continue;
      if (!std::exchange(used_[i], true)) (*bank_)[i] = dsp::VoiceFilter(kinds[i].response);
      (*bank_)[i].set((values.*kinds[i].frequency).value_or(0) / static_cast<float>(rate), frames);
    }
  }

  bool active() const noexcept { return any(&dsp::VoiceFilter::active); }
  bool moving() const noexcept { return any(&dsp::VoiceFilter::moving); }

  void process(dsp::Block block) noexcept {
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      if (used_[i]) (*bank_)[i].process(block);
    }
  }
  [[gnu::always_inline]] void prefetch() const noexcept {
    const auto* first = reinterpret_cast<const char*>(&(*bank_)[used_[0] ? 0 : 1]);
#pragma GCC unroll 8
    for (std::size_t at = 0; at < sizeof(dsp::VoiceFilter); at += 64) dsp::prefetch(first + at);
  }
  /// For a virtual voice.
  void skip(int frames) noexcept {
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      if (used_[i] && (*bank_)[i].active()) (*bank_)[i].skip(frames);
    }
  }

 private:
  template <class Test>
  bool any(Test test) const noexcept {
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      if (used_[i] && ((*bank_)[i].*test)()) return true;
    }
    return false;
  }

  Bank* bank_ = nullptr;
  std::array<bool, kinds.size()> used_{};
};

}  // namespace mixtide::detail
