#pragma once

#include <functional>

#include "tools/panel/src/document/disk_copy.hpp"

namespace mixtide::detail::panel {

/// What a document is about to become.
struct Proposal {
  const Change& change;
  const Entries& entries;
  /// As it would be saved. Null if it has no file, or if only numbers have changed.
  const scene::MixDocument* text;
  Cause cause;
};

/// One mix file with the panel's edits. It is always a mix that would load. A call that fails throws a
/// Refusal, and changes nothing.
class Document {
 public:
  /// Makes a proposal heard, or throws to turn it down.
  using Hear = std::function<void(const Proposal&)>;

  /// `loaded` is what an engine has had of the file, if anything. The first reload() merges the difference.
  Document(const std::filesystem::path& file, std::optional<Entries> loaded, Hear hear);

  const Entries& entries() const { return entries_; }
  DiskCopy& disk() { return disk_; }
  /// The version of the file that was last merged or saved.
  const Version& base() const { return *base_; }
  /// All that has been done since.
  Change edits() const { return difference(base_->entries, entries_, renames_); }
  bool unsaved() const { return entries_ != (disk_.latest() ? disk_.latest() : base_)->entries; }
  /// Whether there is a version on disk for reload() to merge.
  bool behind() const { return disk_.latest() && disk_.latest() != base_; }
  const std::vector<Conflict>& conflicts() const { return conflicts_; }
  /// The buses' names in the order of the file.
  std::vector<std::string> bus_order() const;

  /// Makes a step. One with the last step's `gesture`, unless that is empty, joins it.
  void edit(Entries next, const Renames& renames = {}, const std::string& gesture = {},
            Cause cause = Cause::edit);
  /// What undo() or redo() would do; null if nothing.
  const Change* to_undo() const { return undo_.empty() ? nullptr : &undo_.back(); }
  const Change* to_redo() const { return redo_.empty() ? nullptr : &redo_.back(); }
  /// Both leave alone whatever else a reload has changed since.
  void undo() { step(undo_, redo_); }
  void redo() { step(redo_, undo_); }

  /// Merges the latest version on disk. Where that conflicts, the edit stays for now.
  void reload();
  void resolve(const std::string& place, bool take_theirs);
  /// Merges edits that were made to another version, as one step.
  void restore(const Change& edits);
  /// A step back to base().
  void revert();
  /// There must be no conflict, and nothing to reload.
  void save();

 private:
  struct Merge {
    Entries entries;
    Renames renames;
    std::vector<Conflict> conflicts{};
  };
  Merge merge(const Change& ours, const Entries& theirs, const Version& base, const Renames& earlier) const;
  Change commit(Entries next, const Renames& renames, Cause cause);
  void step(std::vector<Change>& from, std::vector<Change>& to);
  void keep_conflicts(std::vector<Conflict> found);

  DiskCopy disk_;
  Hear hear_;
  std::shared_ptr<const Version> base_;
  Entries entries_;
  Renames renames_;  // From the base's names.
  std::vector<Change> undo_;
  std::vector<Change> redo_;
  std::string gesture_;
  std::vector<Conflict> conflicts_;
};

}  // namespace mixtide::detail::panel
