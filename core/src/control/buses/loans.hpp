#pragma once

#include <unordered_map>
#include <vector>

#include "core/src/control/journal/journal.hpp"
#include "core/src/link/bus_edit.hpp"

namespace mixtide::detail {

/// Keeps edits, chains, duck rules and drive programs alive for as long as the renderer has them.
class Loans {
 public:
  /// `journal` may be null.
  Loans(Link& link, Journal* journal) : link_(link), journal_(journal) {}

  /// Gives the command that carries the edit. Only one that is `queued` counts against the budget.
  Command lend(const std::shared_ptr<BusEdit>& edit, bool queued);
  /// Undoes lend(), for an edit that the renderer will never look at.
  void recall(const BusEdit& edit);
  /// The same two for a program.
  Command lend(const std::shared_ptr<const CompiledDrives>& program);
  std::shared_ptr<const CompiledDrives> recall(const DriveProgram& program);
  /// Whether the edits on their way hold so much memory that the next should wait.
  bool over_budget();
  /// Frees what has come back, which may run the destructors of the game's own effects.
  void free_returned();

 private:
  struct Loan {
    std::shared_ptr<const void> owner;
    const BusEdit* edit = nullptr;  // If it is one.
    std::size_t bytes = 0;
    const CompiledDrives* program = nullptr;  // Likewise.
  };
  void collect();
  void close(const Parcel* parcel);

  Link& link_;
  Journal* journal_;
  std::unordered_map<const Parcel*, Loan> loans_;
  std::vector<Loan> closed_;
  std::size_t bytes_ = 0;
  std::uint32_t edits_ = 0;
};

}  // namespace mixtide::detail
