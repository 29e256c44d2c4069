#pragma once

#include <map>

#include "core/src/control/buses/inserts.hpp"
#include "core/src/link/batch.hpp"

namespace mixtide::detail {

struct Control;

/// Adds a change to an edit, where it overrides the keys of an earlier one for the same bus.
void add_change(BusEdit& edit, BusChange change);

/// The buses as the game has made them, and as its dated edits will. Turning settings into an edit is in
/// bus_table.cpp, and all that comes of dating one is in dated_edits.cpp.
class BusTable {
 public:
  explicit BusTable(Control& control);

  const BusModel& model() const noexcept { return now_; }
  /// The buses as the next call will find them, at its date.
  const BusModel& view();
  /// A bus that is there now, or that a dated edit will make; else null.
  const BusRecord* find(BusId id);
  /// Of a removed bus too, for a while.
  std::string name_of(BusId id) const;

  /// All or nothing. `inherited` is as in BusChange. With `afresh`, the effects lose their state.
  Result<> edit(std::span<const BusSettings> edits, int ramp, std::uint32_t inherited = 0,
                bool afresh = false);
  /// Counts a bus's command as made. Unless the renderer has had it `dated`, it is sent.
  void make(const Command& command, bool dated);
  /// Forgets a dated edit that was cancelled.
  void unmake(const Command& command);
  /// An edit that gives a bus the effects that it has now.
  std::shared_ptr<BusEdit> restate_effects(const BusRecord& bus, int ramp);

 private:
  /// The latest bus to be given an index.
  struct Tenant {
    BusId id = no_bus;
    std::string name{};
    int plans = 0;  // Edits that make it, and have not been counted as made.
  };
  struct Pending {
    std::shared_ptr<BusEdit> edit;
    std::uint64_t epoch;
  };
  using Key = std::pair<Frames, std::uint32_t>;  // The date, and the edit's serial.

  BusId claim(const BusModel& model, const std::string& name);
  void release(const BusEdit& edit);
  template <class IdOf>
  void resolve(BusChange& change, IdOf id_of) const;
  void lay(BusModel& model, std::vector<BusChange> changes);
  void post(std::shared_ptr<BusEdit> edit);
  BusChange restate(const BusRecord& bus, const BusSettings& keys);

  void book(const std::shared_ptr<BusEdit>& edit);
  BusModel& plan(Frames frame);
  Pending take_pending(const Command& command);
  void make_edit(const Command& command, bool dated);
  /// Dated edits may no longer find the buses as they were planned for.
  void disturb() noexcept;

  Control& control_;
  BusModel now_;
  InsertFactory factory_;
  std::array<Tenant, bus_indices> tenants_;
  std::uint32_t claims_ = 0;

  std::map<Key, Pending> pending_;
  std::unordered_map<std::uint32_t, Frames> dates_;  // Of those, by serial.
  std::optional<BusModel> planned_;                  // `now_`, and the pending edits up to `planned_to_`.
  Key planned_to_{};
  std::uint64_t epoch_ = 0;
};

}  // namespace mixtide::detail
