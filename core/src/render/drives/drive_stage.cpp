#include "core/src/render/drives/drive_stage.hpp"

namespace mixtide::detail {

void DriveStage::apply(const Command& command) noexcept {
  const int frames = context_.ramp_frames(command.ramp, true);
  context_.record(command);
  if (command.op == Op::input)
    return context_.inputs.set(static_cast<int>(command.target), command.payload<float>(), frames,
                               context_.longest_jump());
  if (program_ != nullptr) {
    for (const DriveProgram::Sound& each : program_->sounds) each.sound->targets = {};
    context_.link.returned.give(*program_);
  }
  program_ = command.payload<const DriveProgram*>();
  for (const DriveProgram::Sound& each : program_->sounds) each.sound->targets = each.targets;
  replaced_ = frames;
}

bool DriveStage::evaluate(const DriveTarget& target, int least_frames) const noexcept {
  const Inputs& inputs = context_.inputs;
  target.frames = least_frames;
  for (const DriveTarget::Curve& link : target.links) {
    if (link.input != distance_input) target.frames = std::max(target.frames, inputs[link.input].frames);
  }
  for (const DriveTarget::Pull& pull : target.snapshots)
    target.frames = std::max(target.frames, inputs[pull.input].frames);
  if (target.frames < 0) return false;
  target.now = inputs.evaluate(
      target, [&](int input) { return input != distance_input ? inputs[input].value : 0.0f; });
  return true;
}

void DriveStage::bring_up_to_date() noexcept {
  const int replaced = std::exchange(replaced_, -1);
  const bool edited = std::exchange(edits_seen_, buses_.edits()) != buses_.edits();
  context_.inputs.advance();
  if (program_ != nullptr) {
    bool any = replaced >= 0 || edited;
    for (const DriveTarget& target : program_->buses) any |= evaluate(target, replaced);
    if (any) buses_.drive(program_->buses, replaced >= 0 || !edited ? replaced : context_.size.glide);

    any = replaced >= 0;
    for (const DriveProgram::Sound& each : program_->sounds) {
      for (const DriveTarget& target : each.targets) any |= evaluate(target, replaced);
    }
    if (any) voices_.drive(replaced);
  }
  context_.inputs.settle();
}

}  // namespace mixtide::detail
