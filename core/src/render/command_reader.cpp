#include "core/src/render/command_reader.hpp"

namespace mixtide::detail {
namespace {

bool for_voices(const Command& command) noexcept {
  return for_voice(command.op) || for_hearing(command.op);
}

}  // namespace

void CommandReader::drain() noexcept {
  Link& link = context_.link;
  // Before the queue is counted, so that no batch is seen without the commands that were sent ahead of it.
  receive(UINT64_MAX);
  for (std::size_t left = link.commands.waiting(); left > 0;) {
    const std::size_t count = link.commands.pop(std::span(commands_).first(std::min(left, commands_.size())));
    left -= count;
    for (const Command& command : std::span(commands_).first(count)) {
      if (for_voices(command)) {
        voices_.apply(command);
      } else if (command.op != Op::catch_up) {
        buses_.apply(command);
      } else {
        receive(command.payload<BatchKey>().serial);
        run_before(command.payload<BatchKey>());
      }
    }
  }
  loading_.sift([&](Batch& batch) { return start(batch); });
  run_before({context_.clock, UINT64_MAX});
  voices_.follow_pauses();
  run_before({context_.clock + context_.size.quantum, 0});
  if (booked_.top() != nullptr) {
    booked_.purge(link.cancellations.load(std::memory_order_relaxed),
                  [&](Batch& batch) { link.spent.give(batch); });
  }
  voices_.retire_ended();
}

void CommandReader::receive(std::uint64_t before_serial) noexcept {
  context_.link.booked.take(arrived_);
  while (arrived_.front() != nullptr && arrived_.front()->key.serial < before_serial)
    booked_.push(*arrived_.pop());
}

void CommandReader::run_before(BatchKey key) noexcept {
  while (put_off_.front() != nullptr && put_off_.front()->key < key &&
         put_off_.front()->key.frame <= context_.clock) {
    Batch& batch = *put_off_.pop();
    batch.calls.for_each([&](const Call& call) {
      for_voices(call.command) ? voices_.complete(call, batch.key.frame) : buses_.complete(call);
    });
    context_.link.spent.give(batch);
  }
  while (booked_.top() != nullptr && booked_.top()->key < key) {
    if (Batch& batch = booked_.pop(); !start(batch)) loading_.push(batch);
  }
}

/// False if the batch has to wait for its sounds.
bool CommandReader::start(Batch& batch) noexcept {
  if (batch.needs_sounds && batch.is(Batch::State::waiting)) {
    bool loaded = true;
    batch.calls.for_each(
        [&](const Call& call) { loaded &= call.command.op != Op::play || voices_.loaded(call.command); });
    if (!loaded) return false;
  }
  const bool runs = batch.claim_to_run();
  if (runs && batch.needs_sounds) context_.link.waits_ended.fetch_add(1, std::memory_order_release);
  if (runs) {
    batch.calls.for_each([&](Call& call) {
      for_voices(call.command) ? voices_.take(call, batch.key.frame) : buses_.take(call, batch.key.frame);
    });
  }
  runs&& batch.key.frame > context_.clock ? put_off_.push(batch) : context_.link.spent.give(batch);
  return true;
}

}  // namespace mixtide::detail
