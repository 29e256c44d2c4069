#pragma once

#include <span>

#include <mixtide/mix.hpp>
#include "core/src/internal/name_map.hpp"
#include "core/src/link/ids.hpp"

namespace mixtide::detail {

struct Insert;

/// One thing wrong with a list of bus edits.
struct BusProblem {
  std::size_t edit = 0;  ///< Index of the edit at fault.
  std::string key;       ///< Where in it, spelled as in JSON: "parent", "sends[0].to".
  Error error;
};

struct BusRecord {
  BusId id = no_bus;  ///< The latest tenant of this index.
  bool removed = true;
  bool paused = false;
  BusId parent = no_bus;                           ///< Of a removed bus, where its voices went.
  BusSettings settings{};                          ///< With every field, except the master's parent.
  std::vector<std::shared_ptr<Insert>> inserts{};  ///< In a mixer, one for each effect.
  std::uint64_t birth = 0;
};

/// The buses every mixer starts with: master, and music, sfx, ui and voice under it.
MIXTIDE_API std::vector<BusSettings> default_buses();
/// `edit` with each value in its range.
MIXTIDE_API BusSettings clamped_edit(BusSettings edit);

/// A set of buses, and the rules for editing it. It needs no mixer. An edit costs what it touches, however
/// many buses there are.
class MIXTIDE_API BusModel {
 public:
  /// No bus at all.
  BusModel() = default;
  /// The default buses, with `edits` merged.
  explicit BusModel(std::span<const BusSettings> edits);

  /// Everything that stands in the way of `edits`: unknown names, cycles, NaN, limits.
  std::vector<BusProblem> check(std::span<const BusSettings> edits) const;
  /// Makes the buses that are new, lays the edits over them with values clamped, and then removes.
  void merge(std::span<const BusSettings> edits);
  /// Makes a bus under the master with an id of the caller's, ahead of merge().
  void add(const std::string& name, BusId id);

  /// Null unless there is such a bus.
  const BusRecord* find(std::string_view name) const noexcept {
    const auto found = index_.find(name);
    return found == index_.end() ? nullptr : &records_[found->second];
  }
  const BusRecord* find(BusId id) const noexcept {
    const BusRecord* record = recall(id);
    return record != nullptr && !record->removed ? record : nullptr;
  }
  BusRecord* find(BusId id) noexcept { return const_cast<BusRecord*>(std::as_const(*this).find(id)); }
  /// Also finds a removed one, until another has its index.
  const BusRecord* recall(BusId id) const noexcept {
    return index_of(id) < std::ssize(records_) && records_[index_of(id)].id == id ? &records_[index_of(id)]
                                                                                  : nullptr;
  }
  bool has_had(BusId id) const noexcept {
    return index_of(id) < std::ssize(records_) && !comes_after(id, records_[index_of(id)].id);
  }
  /// The bus that a voice sent to `id` is on: that one, or where its voices went when it was removed.
  BusId home(BusId id) const noexcept;
  /// Whether `bus` is `top` or lies under it.
  bool under(BusId bus, BusId top) const noexcept;
  /// Whether it or a bus above it is paused.
  bool holds(BusId bus) const noexcept;

  std::size_t size() const noexcept { return index_.size(); }
  /// In order of creation.
  std::vector<const BusRecord*> buses() const;
  std::vector<BusSettings> settings() const;
  /// By index, removed ones included.
  std::span<const BusRecord> records() const noexcept { return records_; }

 private:
  void remove(BusRecord& bus);

  std::vector<BusRecord> records_;
  NameMap<int> index_;
  std::uint64_t births_ = 0;
};

}  // namespace mixtide::detail
