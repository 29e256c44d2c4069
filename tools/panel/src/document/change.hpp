// The difference between two versions of a document. An edit, a step to undo, and the unsaved work that a
// reload or a crash must not lose are all one of these.
#pragma once

#include <optional>

#include "io/src/internal/editing.hpp"

namespace mixtide::detail::panel {

using scene::Entries;
using scene::EntryKey;
using scene::Renames;

/// Only the entries that differ. One that is on one side alone has been added or removed.
struct Change {
  Entries before{};
  Entries after{};
  Renames renames{};

  bool empty() const { return before.empty() && after.empty(); }
  std::vector<EntryKey> keys() const;
  Change inverse() const { return {after, before, inverse(renames)}; }
  static Renames inverse(const Renames& renames);
};

/// What makes a change.
enum class Cause {
  edit,
  going_back,  ///< Undo, redo or revert.
  file,
};

Change difference(const Entries& before, const Entries& after, Renames renames = {});

/// A value that two sides have changed in different ways.
struct Conflict : scene::Conflict {
  Change take_theirs;
};

/// `onto` with the change made in it, value by value. Where both have changed one, the change wins, and
/// `conflicts` is told if it is given.
Entries changed(const Entries& onto, const Change& change, std::vector<Conflict>* conflicts = nullptr);

/// Those of `renames` whose old name is in `entries`, and whose new one is free.
Renames possible(Renames renames, const Entries& entries);
/// The names that `first` and then `second` give.
Renames chained(const Renames& first, const Renames& second);

/// Null if there is none.
const std::string* find_entry(const Entries& entries, const EntryKey& key);

}  // namespace mixtide::detail::panel
