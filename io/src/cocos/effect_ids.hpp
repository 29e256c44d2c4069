#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include <mixtide/voice.hpp>

namespace mixtide::detail {

/// Gives effects the 32-bit ids that cocos2d-x games keep.
class EffectIds {
 public:
  /// What a play gives when it has no voice to name.
  static constexpr unsigned nothing = std::numeric_limits<unsigned>::max();

  unsigned add(Voice voice) {
    // Sweeping only in place of growing keeps the list within twice the pool, at a constant cost a play.
    if (effects_.size() == effects_.capacity()) {
      std::erase_if(effects_, [](const Entry& effect) { return effect.voice.state() == VoiceState::ended; });
    }
    do {
      ++last_;
    } while (last_ == 0 || last_ == nothing || find(last_).id() != 0);
    effects_.push_back({last_, voice});
    return last_;
  }
  Voice find(unsigned id) const {
    const auto found = std::ranges::find(effects_, id, &Entry::id);
    return found != effects_.end() ? found->voice : Voice{};
  }
  std::size_t size() const { return effects_.size(); }
  void each(bool (Voice::*verb)(Over) const) const {
    for (const Entry& effect : effects_) (effect.voice.*verb)({});
  }
  /// Ids go on rising, so that one from before end() stays stale.
  void clear() { effects_ = {}; }

 private:
  struct Entry {
    unsigned id;
    Voice voice;
  };
  std::vector<Entry> effects_;
  unsigned last_ = 0;
};

}  // namespace mixtide::detail
