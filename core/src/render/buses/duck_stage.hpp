#pragma once

#include <optional>

#include "core/src/link/bus_edit.hpp"
#include "dsp/base/ramp.hpp"

namespace mixtide::detail {

/// A bus's duck rules. The lowest gain among them wins, and a rule that goes lets go over `glide` frames.
class DuckStage {
 public:
  /// A rule goes on from the state of the old one with the same trigger. `rules` may be null.
  void adopt(const DuckRules* rules, Link& link) noexcept;
  void drop(BusId trigger, int glide) noexcept;

  /// Once a quantum. `level(trigger)` gives a bus's RMS.
  template <class Level>
  void listen(Level level, int frames) noexcept {
    for (DuckRules::Rule& rule : rules_) {
      if (rule.trigger != no_bus) rule.ducker.listen(level(rule.trigger), frames);
    }
  }
  bool idle() const noexcept;
  /// Advances, and ducks the block if there is one. Gives the gain that it ends on, and
  /// leaves each frame's in `scratch`.
  float process(std::optional<dsp::Block> block, int frames, float* scratch) noexcept;

 private:
  void dismiss(DuckRules::Rule& rule, int glide) noexcept;

  const DuckRules* parcel_ = nullptr;
  std::span<DuckRules::Rule> rules_;
  dsp::Ramp letting_go_{1.0f};  // For all the rules that have gone.
};

}  // namespace mixtide::detail
