// What each command does to a voice.
#include <utility>

#include "core/src/render/voices/render_voice.hpp"

namespace mixtide::detail {

/// A row of `voice_params` that has no branch here fails to compile.
template <int Index>
void RenderVoice::put(RenderContext& context, Value<Index> value, int frames) noexcept {
  constexpr const auto& param = std::get<Index>(voice_params);
  constexpr std::string_view key = param.key;
  auto& kept = param.field(spec_.values);

  const int longest_jump = context.longest_jump();
  if constexpr (key == "volume") {
    volume_ = value;
    steer_gain(Ramps::volume, design_.volume * value, frames);
  } else if constexpr (key == "pan") {
    kept = value;
    steer_gain(Ramps::pan, value, frames);
  } else if constexpr (key == "gainDb") {
    kept = value;
    steer_gain(Ramps::boost, static_cast<float>(dsp::db_to_gain(value)), frames);
  } else if constexpr (key == "position") {
    follow_listener(context);
    place_.move_to(value.value_or(Position{}), kept && value ? frames : 0, longest_jump);
    if (!kept && !context.listeners.now.plain) placement(context);
    kept = value;
    if (!value) leave_space(frames);
    if (!value && by_distance_) follow_distance(context, 0, frames);
    if (place_.moving()) steady_quanta_ = 0;
    place_.moving() ? follow_paths(context) : relocate(context, context.listeners.now, frames);
  } else if constexpr (has_key(falloff_params, key) || has_key(space_params, key)) {
    follow_listener(context);
    if constexpr (param.rare) placement(context);
    kept = value;
    if constexpr (key == "velocity" || key == "direction" || key == "spread") {
      const int path = frames > longest_jump ? frames : 0;
      key == "velocity" ? placement_->move_velocity(spec_.values, path)
      : key == "spread" ? placement_->move_spread(spec_.values, path)
                        : placement_->turn(spec_.values, path);
      if (path > 0 && placement_->moving()) {
        steady_quanta_ = 0;
        return;
      }
    }
    relocate(context, context.listeners.now, frames);
  } else {
    kept = value;
    steady_quanta_ = 0;
    if constexpr (key == "pitch") {
      ramps_.set(Ramps::pitch, design_.heard_pitch(value), frames);
    } else if constexpr (key == "loop") {
      spec_.region.loop = value;
      if (order_.tail == 0) order_.looping = value;
      // A playlist has no end while it loops.
      if (phase_ == Phase::begun && spec_.source->pass_at(head_.frame).end != endless)
        spec_.source->follow(head_.frame, head_.frame, value);
    } else if constexpr (VoiceFilters::has(Index)) {
      filters_.set(Index, spec_.values, context.size.rate, frames);
    } else {
      static_assert(key == "priority");
    }
  }
}

template <int Index>
void RenderVoice::set(RenderContext& context, Value<Index> value, int frames) noexcept {
  constexpr const auto& param = std::get<Index>(voice_params);
  if constexpr (Drivable<Value<Index>> && !param.scaled) {
    if (drives_ != nullptr) [[unlikely]] {
      param.field(drives_->set) = value;
      value = drives_->rows[Index].of(param, value, idle_value(param, context.link.space, context.size.rate));
    }
  }
  put<Index>(context, value, frames);
}

void RenderVoice::drive_row(RenderContext& context, int row, Drive drive, int frames) noexcept {
  if (std::exchange(drives(context).rows[row], drive) == drive) return;
  with_index<voice_param_count>(row, [&]<int Index> {
    if constexpr (Drivable<Value<Index>>)
      set<Index>(context, std::get<Index>(voice_params).field(drives_->set), frames);
  });
}

void RenderVoice::apply(RenderContext& context, const Command& command) noexcept {
  switch (command.op) {
    case Op::stop: return stop(context, command);
    case Op::pause: paused_ = command.payload<bool>(); return follow_pauses(context, command.ramp);
    case Op::seek:
      steady_quanta_ = 0;
      if (phase_ == Phase::begun) {
        next_seek_ = command.payload<SeekTarget>();
        return;
      }
      spec_.region.offset = command.payload<SeekTarget>().seconds;
      status_->seek_ticket.set(command.payload<SeekTarget>().ticket);
      return context.record(command);
    case Op::move:
      move_to(context, command.payload<BusId>(), command.ramp);
      if (const BusInput* bus = context.home(spec_.bus)) context.record(command.with(bus->id));
      return follow_pauses(context, default_ramp);
    default: context.record(command);
  }
  const int frames = ramp_frames(context, command.ramp);
  if (command.op == Op::first_sends || command.op == Op::sends) {
    store(command, spec_.values);
    if (command.op == Op::sends) steer_sends(context, frames);
    return;
  }
  if (command.op == Op::fade) {
    const auto [gain, curve] = command.payload<FadeTarget>();
    steer_gain(Ramps::fade, gain, frames);
    return ramps_.set(Ramps::fade, gain, frames, curve);
  }
  if (const int layer = layer_of(command.op); layer >= 0)
    return spec_.source->layers->layers[layer].level.move_to(command.payload<float>(), frames);
  if (own_value_of(command.op) >= 0) return set_own_value(context, command);
  if (command.op == Op::ending) {
    const auto [frame, join] = command.payload<Leaving>();
    if (join) return end_with_pass(context);
    stop_on_ = frame;
    return;
  }
  with_index<voice_param_count>(
      param_of(command.op), [&]<int Index> { set<Index>(context, command.payload<Value<Index>>(), frames); });
}

void RenderVoice::steer_sends(RenderContext& context, int frames) noexcept {
  if (sends_ == nullptr && spec_.values.sends[0].to == no_bus) return;
  if (sends_ == nullptr) sends_ = new (&context.sends[slot_of(spec_.id)]) VoiceSends;
  sends_->steer(spec_.values.sends, frames);
  steady_quanta_ = 0;
}

void RenderVoice::move_to(RenderContext& context, BusId bus, int ramp) noexcept {
  spec_.bus = bus;
  if (phase_ != Phase::begun) return;
  next_move_ = ramp_frames(context, ramp);
  ramps_.hasten(Ramps::move, context.size.glide);
  steady_quanta_ = 0;
}

void RenderVoice::stop(RenderContext& context, const Command& command) noexcept {
  const int frames = std::max(command.ramp, context.size.declick);
  // Control says a dated stop again, in case it found other voices than the renderer did.
  if (stop_frames_ != 0 && frames >= stop_frames_) return;
  stop_frames_ = frames;
  steady_quanta_ = 0;
  context.record(command);
  // A voice that has not begun is never heard, unless it is just about to begin and was given a real fade.
  const bool heard = phase_ == Phase::begun
                         ? mode_ != VoiceStatus::Mode::held
                         : phase_ == Phase::waiting && frames > context.size.declick && ready(context);
  if (phase_ == Phase::ended) return;
  if (!heard) return end(Reason::requested, context.clock);
  if (!releasing()) reason_ = Reason::requested;
  if (const Frames frame = std::exchange(stop_on_, 0); frame > context.clock)
    return release_on({frame, frames});
  if (!ramps_.moving(Ramps::release)) ramps_.set(Ramps::release, 0, frames);
  ramps_.hasten(Ramps::release, frames);
}

bool RenderVoice::put_off(Op op, Frames boundary, bool now) noexcept {
  if (std::exchange(put_off_to_, boundary) != boundary) put_off_ = 0;
  if (now) put_off_ |= bit_of(op);
  return (put_off_ & bit_of(op)) != 0;
}

}  // namespace mixtide::detail
