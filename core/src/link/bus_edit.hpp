// An edit to the buses, as the renderer takes it. Each part stands alone, and says nothing of the buses that
// it leaves out. So an edit costs the same however many buses there are, and can be dated or cancelled.
#pragma once

#include <memory>
#include <vector>

#include <mixtide/mix.hpp>
#include "core/src/link/drives.hpp"
#include "core/src/link/link.hpp"
#include "core/src/params/effect_params.hpp"
#include "dsp/dynamics/ducker.hpp"
#include "dsp/effects/effect.hpp"

namespace mixtide::detail {

/// One effect's state, which successive chains of its bus share. Once made, it is the renderer's.
struct Insert {
  std::uint64_t id = 0;
  std::unique_ptr<dsp::Effect> processor;
  /// Makes the processor head for `heard`. Null for a custom effect.
  void (*steer)(Insert& insert, int frames) noexcept = nullptr;
  Effect values;                  ///< As set.
  Effect heard;                   ///< With the drives.
  std::array<Drive, 6> drives{};  ///< For each row.
  std::array<Drive, 6> wanted{};  ///< The same, while they are being worked out.
  int ramp = 0;                   ///< The frames that it was last tuned over.
  const void* runner = nullptr;   ///< The one InsertChain that is running it.
  bool stale = false;             ///< It must forget its sound before it runs again.

  /// Makes the processor head for `values`, as they are driven.
  void tune(int frames) noexcept {
    copy_params(heard, values);
    describe(heard, [&](const auto& kind, auto& own) {
      static_assert(std::tuple_size_v<decltype(kind.params)> <= std::tuple_size_v<decltype(drives)>);
      for_each_numbered_row(kind.params, [&](const auto& param, int index) {
        if constexpr (Drivable<decltype(param.field(own))>)
          param.field(own) = drives[index].of(param, param.field(own));
      });
    });
    ramp = frames;
    steer(*this, frames);
  }
};

struct Chain : Parcel {
  std::vector<std::shared_ptr<Insert>> inserts;
  std::vector<Effect> values;  ///< For each.
  bool afresh = false;         ///< Its custom effects are to forget their sound. The others are new.
};

struct DuckRules : Parcel {
  struct Rule {
    BusId trigger;  ///< The renderer clears it when the rule has gone.
    DuckRule values;
    dsp::Ducker ducker;
  };
  mutable std::vector<Rule> rules;
};

/// What is empty stays as it is.
struct BusChange {
  BusId bus = no_bus;
  bool creates = false;
  bool removes = false;
  std::optional<BusId> parent{};
  std::optional<float> volume{};
  std::optional<float> pitch{};
  std::optional<bool> muted{};
  std::shared_ptr<const Chain> chain{};  ///< Handed back by itself, as are the rules.
  std::shared_ptr<const DuckRules> ducks{};
  std::optional<std::vector<SendGain>> sends{};
  /// A bit for each effect of the chain that the game did not give. It keeps the values that it has by then.
  std::uint32_t inherited = 0;

  // Control's own.
  BusSettings said{};     ///< The same in the game's words.
  bool cleared = false;   ///< The chain's effects start afresh.
  std::size_t bytes = 0;  ///< About how much memory its new effects took.
};

/// Whether a chain can inherit from the `present` one, which may have changed since it was dated.
inline bool can_inherit(std::span<const Effect> chain, std::uint32_t inherited,
                        std::span<const Effect> present) noexcept {
  for (std::size_t i = 0; i < chain.size() && chain.size() == present.size(); ++i) {
    if ((inherited >> i & 1U) != 0 && chain[i].index() != present[i].index()) return false;
  }
  return inherited == 0 || chain.size() == present.size();
}

/// Gives the effects that a change says their inherited values, or drops them if they have none to take.
inline void inherit(BusChange& change, std::span<const Effect> present) {
  std::optional<std::vector<Effect>>& effects = change.said.effects;
  if (effects && !can_inherit(*effects, change.inherited, present)) effects.reset();
  for (std::size_t i = 0; effects && i < effects->size(); ++i) {
    if ((change.inherited >> i & 1U) != 0 && !is_custom(present[i])) (*effects)[i] = present[i];
  }
}

/// New buses are made first, and removals last.
struct BusEdit : Parcel {
  std::vector<BusChange> changes;
  int ramp = default_ramp;
  std::uint32_t serial = 0;
};

/// A bus that is made inside a quantum has to be there from that quantum's start, for the plays on it.
enum class EditPart { whole, new_buses, rest };

constexpr bool includes(EditPart part, const BusChange& change) noexcept {
  return part == EditPart::whole || change.creates == (part == EditPart::new_buses);
}

}  // namespace mixtide::detail
