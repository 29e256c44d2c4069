#pragma once

#include "core/src/internal/mixer_hooks.hpp"
#include "io/src/internal/engine_ref.hpp"
#include "tools/panel/src/document/change.hpp"
#include "tools/panel/src/live/holds.hpp"

namespace mixtide::detail::panel {

/// An effect that only code can make cannot be written as JSON, so a number stands for it and a Gain holds
/// its place.
struct CustomPlace {
  std::size_t bus = 0;
  std::size_t effect = 0;
  std::uint64_t id = 0;
};

/// Buses, or edits to them, in a form that the server's threads can hold.
struct PlainBuses {
  std::vector<BusSettings> buses{};
  std::vector<CustomPlace> customs{};
};

/// A document's change, as an engine takes it.
struct MixUpdate {
  Mix before{};  ///< Both have only the entries that change.
  Mix after{};
  Renames renames{};
  Cause cause = Cause::edit;
  /// Edits of the engine's own lists, which are then applied in place of the change to the buses.
  std::optional<PlainBuses> given{};
};

/// Makes a document's changes in an engine, around what the game has set, and holds them there. Game thread.
/// Failures are thrown as Refusals.
class LiveMix {
 public:
  explicit LiveMix(EngineRef engine) : engine_(engine) {}

  void apply(MixUpdate update);
  /// Lets go of one bus or, with no name, of all.
  void release(const std::string& name);
  /// For each update(). A call that was dated before its bus was held has not been overruled.
  void insist();

  /// Has each convolution whose response is one of these files read it again.
  void renew_responses(const std::vector<std::string>& files);

  PlainBuses buses();
  /// Each bus that is held, as it would be if it were released.
  PlainBuses asked();

 private:
  std::uint64_t number_of(const Effect& effect);
  void add(PlainBuses& plain, BusSettings bus);
  void restore_customs(PlainBuses& edits);
  void keep_customs(const std::string& bus, const std::vector<Effect>& chain) const;
  void edit_unopposed(const std::function<Result<>()>& edit);
  void enforce_holds();

  EngineRef engine_;
  // Shared with the overrule, which another of the game's threads may be running as the panel closes.
  std::shared_ptr<std::map<std::string, Hold>> holds_ = std::make_shared<std::map<std::string, Hold>>();
  std::shared_ptr<const Overrule> overrule_;  // Null while nothing is held.
  std::map<std::uint64_t, std::weak_ptr<CustomEffect>> customs_;
  std::uint64_t last_custom_ = 0;
};

}  // namespace mixtide::detail::panel
