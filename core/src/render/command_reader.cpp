#include "core/src/render/command_reader.hpp"

namespace mixtide::detail {
namespace {

bool for_voices(const Command& command) noexcept {
  return for_voice(command.op) || for_hearing(command.op);
}

}  // namespace

void CommandReader::drain(bool last) noexcept {
  Link& link = context_.link;
  // Before the queue is counted, so that no batch is seen without the commands that were sent ahead of it.
  receive(UINT64_MAX);
  for (std::size_t left = link.commands.waiting(); left > 0;) {
    const std::size_t count = link.commands.pop(std::span(commands_).first(std::min(left, commands_.size())));
    left -= count;
    for (const Command& command : std::span(commands_).first(count)) {
      if (for_voices(command)) {
        voices_.apply(command);
      } else if (for_drives(command.op)) {
        drives_.apply(command);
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
  if (last && synced_.front() != nullptr) follow_syncs();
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
  put_off_.sift([&](Batch& batch) {
    if (BatchKey{batch.frame(), batch.key.serial} >= key || batch.frame() > context_.clock) return false;
    batch.calls.for_each([&](const Call& call) {
      for_voices(call.command)      ? voices_.complete(call, batch.frame())
      : for_drives(call.command.op) ? drives_.apply(call.command)
                                    : buses_.complete(call);
    });
    context_.link.spent.give(batch);
    return true;
  });
  while (booked_.top() != nullptr && booked_.top()->key < key) {
    if (Batch& batch = booked_.pop(); !start(batch)) loading_.push(batch);
  }
}

/// False if the batch has to wait for its sounds.
bool CommandReader::start(Batch& batch) noexcept {
  if (batch.sync && batch.is(Batch::State::waiting)) {
    if (batch.sync.changes_music) make_way(batch);
    synced_.push(batch);
    return true;
  }
  if (batch.needs_sounds && batch.is(Batch::State::waiting) && !voices_.loaded(batch)) return false;
  run(batch);
  return true;
}

void CommandReader::run(Batch& batch) noexcept {
  if (!batch.claim_to_run()) return context_.link.spent.give(batch);
  if (batch.needs_sounds) context_.link.waits_ended.fetch_add(1, std::memory_order_release);
  if (synced_.front() != nullptr) make_way(batch);
  const Frames frame = batch.frame();
  if (batch.sync) voices_.prepare(batch);
  batch.calls.for_each([&](Call& call) {
    if (for_voices(call.command)) {
      voices_.take(call, frame, static_cast<bool>(batch.sync));
    } else if (!for_drives(call.command.op)) {
      buses_.take(call, frame);
    } else if (frame <= context_.clock) {
      drives_.apply(call.command);
    }
  });
  frame > context_.clock ? put_off_.push(batch) : context_.link.spent.give(batch);
}

void CommandReader::make_way(const Batch& batch) noexcept {
  // Of a synced batch, only its tracks count until it runs.
  const bool running = batch.is(Batch::State::run);
  batch.calls.for_each([&](const Call& call) {
    const bool track = call.command.op == Op::play && voices_.is_track(call.command);
    // A track that was asked for first does not replace one that is asked for as it comes due.
    if (running && batch.sync && track) return;
    if (!track && !(running && call.command.op == Op::stop && call.voices)) return;
    synced_.sift([&](Batch& waiting) {
      if (!waiting.yields_to(call, track)) return false;
      waiting.dropped_for = track ? Reason::replaced : Reason::requested;
      if (waiting.claim(Batch::State::dropped))
        context_.link.waits_ended.fetch_add(1, std::memory_order_release);
      context_.link.spent.give(waiting);
      return true;
    });
  });
}

void CommandReader::follow_syncs() noexcept {
  // Each finds its point before any runs, so that all which wait for one bar line get it.
  Line<Batch> due;
  synced_.sift([&](Batch& batch) {
    if (batch.is(Batch::State::waiting) && !voices_.comes_due(batch)) return false;
    due.push(batch);
    return true;
  });
  while (Batch* batch = due.pop()) run(*batch);
  voices_.follow_pauses();
}

}  // namespace mixtide::detail
