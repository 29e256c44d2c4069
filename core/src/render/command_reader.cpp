#include "core/src/render/command_reader.hpp"

namespace mixtide::detail {

CommandReader::CommandReader(RenderContext& context, VoicePool& voices, BusTree& buses)
    : context_(context), voices_(voices), buses_(buses), put_off_(context.size.commands) {}

void CommandReader::drain() noexcept {
  const Frames next_boundary = context_.clock + context_.size.quantum;
  if (put_off_until_ <= context_.clock) apply_put_off();
  // Only what is there now, so that a busy game thread cannot keep the renderer here.
  std::size_t allowance = context_.link.commands.waiting();
  while (barrier_ < next_boundary) {
    if (batch_read_ == batch_size_) {
      batch_size_ = context_.link.commands.pop(std::span(batch_).first(std::min(allowance, batch_.size())));
      batch_read_ = 0;
      allowance -= batch_size_;
      if (batch_size_ == 0) break;
    }
    const Command& command = batch_[batch_read_++];
    if (command.op == Op::barrier) {
      barrier_ = command.payload<Frames>();
      // Going back to the boundary must not let a later graph overtake one that was put off.
      if (barrier_ <= context_.clock) apply_put_off();
    } else if (barrier_ > context_.clock && can_wait(command)) {
      if (put_off_size_ == put_off_.size()) apply_put_off();
      put_off_[put_off_size_++] = command;
      put_off_until_ = next_boundary;
    } else {
      apply(command);
    }
  }
  voices_.retire_ended();
  buses_.publish_epoch();
}

/// A voice has its right values on its first frame, and one that is stopped as it starts is never heard.
bool CommandReader::can_wait(const Command& command) const noexcept {
  if (command.op == Op::play) return false;
  return !for_voice(command.op) || command.ramp != default_ramp || !voices_.begins_from(command, barrier_);
}

void CommandReader::apply(const Command& command) noexcept {
  if (for_voice(command.op) || command.op == Op::listener) {
    voices_.apply(command);
  } else {
    buses_.apply(command);
  }
}

void CommandReader::apply_put_off() noexcept {
  for (std::size_t i = 0; i < put_off_size_; ++i) apply(put_off_[i]);
  put_off_size_ = 0;
}

}  // namespace mixtide::detail
