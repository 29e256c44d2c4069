#include "core/src/control/buses/loans.hpp"

namespace mixtide::detail {

Command Loans::lend(const std::shared_ptr<BusEdit>& edit, bool queued) {
  edit->serial = ++edits_;
  std::size_t bytes = 0;
  for (const BusChange& change : edit->changes) {
    if (change.chain) loans_.emplace(change.chain.get(), Loan{change.chain});
    if (change.ducks) loans_.emplace(change.ducks.get(), Loan{change.ducks});
    if (queued) bytes += change.bytes;
  }
  loans_.emplace(edit.get(), Loan{edit, edit.get(), bytes});
  bytes_ += bytes;
  if (journal_ != nullptr) journal_->note_edit(*edit);
  return Command{Op::edit, no_bus, edit->serial, edit->ramp}.with<const BusEdit*>(edit.get());
}

void Loans::recall(const BusEdit& edit) {
  for (const BusChange& change : edit.changes) {
    close(change.chain.get());
    close(change.ducks.get());
  }
  close(&edit);
}

Command Loans::lend(const std::shared_ptr<const CompiledDrives>& program) {
  loans_.emplace(program.get(), Loan{.owner = program, .program = program.get()});
  if (journal_ != nullptr) journal_->note_drives(program);
  return Command{Op::drives, 0, program->serial, program->ramp}.with<const DriveProgram*>(program.get());
}

std::shared_ptr<const CompiledDrives> Loans::recall(const DriveProgram& program) {
  const Loan loan = std::move(loans_.extract(&program).mapped());
  return {loan.owner, loan.program};
}

void Loans::close(const Parcel* parcel) {
  auto loan = loans_.extract(parcel);
  if (loan.empty()) return;
  bytes_ -= loan.mapped().bytes;
  if (journal_ != nullptr && loan.mapped().edit != nullptr)
    journal_->note_edit_done(loan.mapped().edit->serial);
  closed_.push_back(std::move(loan.mapped()));
}

void Loans::collect() {
  Line<const Parcel> returned;
  link_.returned.take(returned);
  while (const Parcel* parcel = returned.pop()) close(parcel);
}

bool Loans::over_budget() {
  collect();
  return bytes_ > (32U << 20U);
}

void Loans::free_returned() {
  collect();
  if (!closed_.empty()) std::exchange(closed_, {});
}

}  // namespace mixtide::detail
