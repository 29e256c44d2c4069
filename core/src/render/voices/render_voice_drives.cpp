// How a voice follows links, snapshots and its buses' pitch.
#include "core/src/render/voices/render_voice.hpp"

namespace mixtide::detail {

VoiceDrives& RenderVoice::drives(RenderContext& context) noexcept {
  if (drives_ == nullptr) drives_ = new (&context.drives[slot_of(spec_.id)]) VoiceDrives{spec_.values};
  return *drives_;
}

void RenderVoice::follow_bus_pitch(int frames) noexcept {
  if (phase_ != Phase::begun || ramps_.target(Ramps::bus_pitch) == bus_->next_pitch) return;
  ramps_.set(Ramps::bus_pitch, bus_->next_pitch, mode_ == VoiceStatus::Mode::held ? 0 : frames);
  steady_quanta_ = 0;
}

void RenderVoice::drive(RenderContext& context, int replaced) noexcept {
  if (phase_ != Phase::begun || spec_.sound == nullptr) return;
  const std::span<const DriveTarget> targets = spec_.sound->targets;
  if (replaced >= 0) {
    if (driven_) undrive(context, mode_ == VoiceStatus::Mode::held ? 0 : replaced);
    driven_ = !targets.empty();
    by_distance_ = std::ranges::any_of(targets, &DriveTarget::by_distance);
    if (by_distance_) {
      drives(context);
      if (mode_ != VoiceStatus::Mode::waiting)
        relocate(context, context.listeners.now, std::max(replaced, context.size.glide));
    }
  }
  for (const DriveTarget& target : targets) {
    if (const int frames = replaced >= 0 ? replaced : target.frames; frames >= 0)
      drive_target(context, target, frames);
  }
}

/// Lets go of what no target drives any more.
void RenderVoice::undrive(RenderContext& context, int frames) noexcept {
  const std::span<const DriveTarget> targets = spec_.sound->targets;
  for (int row = 0; row < voice_param_count; ++row) {
    if (std::ranges::count(targets, row, &DriveTarget::row) > 0) continue;
    if (row == voice_param("volume")) {
      steer_gain(Ramps::driven, 1, frames);
    } else if (row == voice_param("pitch")) {
      ramps_.set(Ramps::driven_pitch, 1, frames);
      steady_quanta_ = 0;
    } else if (drives_ != nullptr) {
      drive_row(context, row, {}, frames);
    }
  }
  if (spec_.source->layers == nullptr) return;
  for (LayerGains::Layer& layer : spec_.source->layers->layers) {
    if (std::ranges::none_of(targets,
                             [&](const DriveTarget& target) { return target.said.layer == layer.name; }))
      layer.driven.move_to(1, frames);
  }
}

void RenderVoice::drive_target(RenderContext& context, const DriveTarget& target, int frames) noexcept {
  if (mode_ == VoiceStatus::Mode::held) frames = 0;
  Drive drive = target.now;
  if (drives_ != nullptr && (target.by_distance || drives_->own.front().input != distance_input)) {
    drive = context.inputs.evaluate(target, [&](int input) {
      if (input == distance_input) return drives_->distance;
      const auto own = std::ranges::find(drives_->own, input, &VoiceDrives::Own::input);
      return own != drives_->own.end() ? own->glide.value : context.inputs[input].value;
    });
  }
  if (target.row == voice_param("volume")) {
    if (ramps_.target(Ramps::driven) != drive.keep) steer_gain(Ramps::driven, drive.keep, frames);
  } else if (target.row == voice_param("pitch")) {
    if (ramps_.target(Ramps::driven_pitch) == drive.keep) return;
    ramps_.set(Ramps::driven_pitch, drive.keep, frames);
    steady_quanta_ = 0;
  } else if (target.row >= 0) {
    drive_row(context, target.row, drive, frames);
  } else if (LayerGains::Layer* layer =
                 spec_.source->layers != nullptr ? spec_.source->layers->find(target.said.layer) : nullptr) {
    if (layer->driven.target() != drive.keep) layer->driven.move_to(drive.keep, frames);
  }
}

void RenderVoice::set_own_value(RenderContext& context, const Command& command) noexcept {
  const auto [input, value] = command.payload<OwnValue>();
  VoiceDrives::Own& own = drives(context).own[own_value_of(command.op)];
  if (own.input != input) own = {input, Glide(context.inputs[input].value)};
  own.glide.move_to(value, std::max(command.ramp, 0), context.longest_jump());
  if (own.glide.moving()) steady_quanta_ = 0;
  follow_own_values(context, false);
}

void RenderVoice::follow_own_values(RenderContext& context, bool advance) noexcept {
  int frames = -1;
  for (VoiceDrives::Own& own : drives_->own) {
    if (advance) own.glide.advance(context.size);
    frames = std::max(frames, std::exchange(own.glide.frames, -1));
  }
  if (frames < 0 || !driven_) return;
  for (const DriveTarget& target : spec_.sound->targets) {
    if (!target.links.empty()) drive_target(context, target, frames);
  }
  context.ranks_stale = true;
}

void RenderVoice::follow_distance(RenderContext& context, float distance, int frames) noexcept {
  if (std::exchange(drives_->distance, distance) == distance) return;
  for (const DriveTarget& target : spec_.sound->targets) {
    if (target.by_distance)
      drive_target(context, target, frames > 0 ? std::max(frames, context.size.declick) : 0);
  }
}

}  // namespace mixtide::detail
