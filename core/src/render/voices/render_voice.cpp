#include "core/src/render/voices/render_voice.hpp"

#include <bit>
#include <climits>
#include <memory>

namespace mixtide::detail {
namespace {

using Mode = VoiceStatus::Mode;

constexpr float audible_floor = 1e-4f;  // -80 dB
// Hysteresis, 2 dB: what a virtual voice must clear the floor by, and a challenger must beat a mixed voice
// by.
constexpr float margin = 1.26f;
// A stream holds only so much ahead of its voice, which bounds how fast it can be played.
constexpr double stream_frames_ahead = 32768;
// A stream begins, or comes back, with this much in hand, so that it does not starve again at once.
constexpr int stream_head_start = 2048;

}  // namespace

void RenderVoice::assign(RenderContext& context, const Command& play) noexcept {
  std::construct_at(this);
  phase_ = Phase::waiting;
  slot_ = play.target;
  generation_ = play.generation;
  spec_ = context.link.specs[slot_];
  status_ = &context.link.voices[slot_];
  ramps_.set(Ramps::volume, spec_.volume, 0);
  ramps_.set(Ramps::pan, spec_.pan, 0);
  ramps_.set(Ramps::pitch, spec_.pitch, 0);
  ramps_.rise(Ramps::fade, spec_.fade_in);
  place_.move_to({spec_.position}, 0, 0);
  if (spec_.lowpass > 0) lowpass_.set(spec_.lowpass / context.size.rate, 0);
  status_->seek_ticket.set(0);
  publish();
  status_->generation.store(generation_, std::memory_order_release);
}

void RenderVoice::apply(RenderContext& context, const Command& command) noexcept {
  const bool begun = phase_ == Phase::begun;
  const int frames = context.ramp_frames(command.ramp, begun && mode_ != Mode::held);
  const auto value = command.payload<float>();
  if (command.op != Op::seek) context.record(command);

  switch (command.op) {
    case Op::volume: return steer_gain(Ramps::volume, value, frames);
    case Op::pan: return steer_gain(Ramps::pan, value, frames);
    case Op::fade: return steer_gain(Ramps::fade, value, frames);
    case Op::position:
      place_.move_to({command.payload<Position>()}, spec_.spatial ? frames : 0, 4 * context.size.glide);
      spec_.spatial = true;
      if (place_.moving()) steady_quanta_ = 0;
      return relocate(context, place_.moving() ? context.size.quantum : frames);
    default: steady_quanta_ = 0;
  }
  switch (command.op) {
    case Op::pitch: return ramps_.set(Ramps::pitch, value, frames);
    case Op::lowpass: return lowpass_.set(value / context.size.rate, frames);
    case Op::loop: spec_.region.loop = order_.looping = command.payload<bool>(); return;
    case Op::priority:
      spec_.priority = command.payload<int>();
      context.ranks_stale = true;
      return;
    case Op::falloff: spec_.falloff = command.payload<Falloff>(); return relocate(context, frames);
    case Op::move:
      if (!begun) spec_.bus = command.payload<int>();
      if (begun) next_bus_ = {command.payload<int>(), frames};
      return ramps_.hasten(Ramps::move, context.size.glide);
    case Op::seek:
      if (begun) {
        next_seek_ = command.payload<SeekTarget>();
        return;
      }
      spec_.region.offset = command.payload<SeekTarget>().seconds;
      status_->seek_ticket.set(command.payload<SeekTarget>().ticket);
      return context.record(command);
    case Op::pause:
      spec_.paused = command.payload<bool>();
      context.ranks_stale = true;
      return hold_or_go(begun ? std::max(command.ramp, context.size.declick) : 0);
    case Op::stop: return stop(context, command.ramp);
    default: return;
  }
}

/// Games move gain and pan on every frame, so a ramp of either leaves a mixed voice in its steady quanta.
void RenderVoice::steer_gain(Ramps::Stage stage, float target, int frames) noexcept {
  ramps_.set(stage, target, frames);
  gliding_gains_ = true;
  if (frames == 0 || !sounding()) steady_quanta_ = 0;
}

void RenderVoice::stop(RenderContext& context, int ramp) noexcept {
  const int frames = std::max(ramp, context.size.declick);
  // A voice that has not begun is never heard, unless it is just about to begin and was given a real fade.
  const bool heard =
      phase_ == Phase::begun ? mode_ != Mode::held : frames > context.size.declick && ready(context);
  if (phase_ == Phase::ended) return;
  if (!heard) return end(Ending::stopped, context.clock);
  if (ending_ == Ending::finished) ending_ = Ending::stopped;
  if (!ramps_.moving(Ramps::release)) ramps_.set(Ramps::release, 0, frames);
  ramps_.hasten(Ramps::release, frames);
}

void RenderVoice::replace(RenderContext& context, int offset, int fade_frames) noexcept {
  if (phase_ == Phase::waiting || mode_ == Mode::held) return end(Ending::replaced, context.clock + offset);
  if (ending_ != Ending::finished) return;
  ending_ = Ending::replaced;
  next_release_ = {offset, std::max(fade_frames, context.size.declick)};
  steady_quanta_ = 0;
}

void RenderVoice::end(Ending ending, Frames frame) noexcept {
  phase_ = Phase::ended;
  mode_ = Mode::ended;
  ending_ = ending;
  ended_ = frame;
  status_->mode.set(mode_);
}

Retired RenderVoice::retire() noexcept {
  phase_ = Phase::free;
  return {slot_, ending_, began_, ended_};
}

void RenderVoice::hold_or_go(int frames) noexcept {
  const float target = spec_.paused || starved_ ? 0.0f : 1.0f;
  if (ramps_.ramp(Ramps::pause).target() != target) ramps_.set(Ramps::pause, target, frames);
  ramps_.hasten(Ramps::pause, frames);
}

bool RenderVoice::ready(RenderContext& context) noexcept {
  const Source& source = *spec_.source;
  const LoadState state = source.load_state();
  if (state == LoadState::failed) end(Ending::failed, context.clock);
  if (state != LoadState::ready || spec_.paused || spec_.start >= context.clock + context.size.quantum ||
      !context.buses[spec_.bus].exists) {
    return false;
  }
  const bool stream = source.kind == Source::Kind::stream;
  order_ = PlayOrder::plan(spec_.region, source.format, source.length.load(std::memory_order_relaxed));
  head_ = {order_.landing(to_frames(spec_.region.offset, source.format.rate))};
  rate_ratio_ = static_cast<double>(source.format.rate) / context.size.rate;
  max_step_ =
      stream ? dsp::to_step(stream_frames_ahead / (context.size.quantum + context.size.declick)) : INT64_MAX;
  if (!stream) return true;
  spec_.source->follow(head_.frame, head_.frame, order_.looping);
  return supplied(context, head_, stream_head_start);
}

void RenderVoice::begin(RenderContext& context) noexcept {
  phase_ = Phase::begun;
  began_ = std::max(spec_.start, context.clock);
  first_offset_ = static_cast<int>(began_ - context.clock);
  bus_ = &context.buses[spec_.bus];
  planes_ = spec_.source->planes;
  stereo_ = spec_.source->format.channels == 2;
  if (head_.frame > 0 && spec_.fade_in < context.size.declick)
    ramps_.rise(Ramps::pause, context.size.declick);
  relocate(context, 0);
  context.ranks_stale = true;
  context.record(own_command(Op::play).with(began_));
}

void RenderVoice::relocate(RenderContext& context, int frames) noexcept {
  if (!spec_.spatial || phase_ != Phase::begun) return;
  if (mode_ == Mode::held) frames = 0;
  const Listener listener = context.listener.pose();
  const Position position = place_.pose().position;
  steer_gain(Ramps::distance, distance_gain(distance(position, listener.position), spec_.falloff), frames);
  steer_gain(Ramps::spatial_pan, spatial_pan(position, listener, spec_.falloff.max_distance), frames);
}

/// Aims the gains at where the voice and the listener will be when this quantum ends.
void RenderVoice::follow_path(RenderContext& context) noexcept {
  if (mode_ == Mode::held) return;
  place_.advance(context.size.quantum);
  relocate(context, std::max(context.size.quantum, ramps_.ramp(Ramps::distance).frames_left()));
}

void RenderVoice::follow_length() noexcept {
  const Frames length = spec_.source->length.load(std::memory_order_relaxed);
  if (length == order_.length) return;
  order_ = PlayOrder::plan(spec_.region, spec_.source->format, length);
  head_.frame = order_.landing(head_.frame);
}

/// Whether the source has this quantum, a fade-out after it, and `spare` source frames more.
bool RenderVoice::supplied(const RenderContext& context, const Playhead& head, int spare) const noexcept {
  dsp::Reach reach = dsp::reach(dsp::Interpolation::sinc, &context.sinc_tables.for_step(step()), step(),
                                context.size.quantum + context.size.declick);
  reach.after = std::max<Frames>(reach.after, spare);
  return head.supplied(*spec_.source, order_, reach);
}

/// A stream that is about to run dry fades out on what it still has, and waits.
void RenderVoice::watch_supply(RenderContext& context) noexcept {
  const bool starved = !supplied(context, head_, starved_ ? stream_head_start : 0);
  if (starved && spec_.source->load_state() == LoadState::failed) {
    if (ending_ == Ending::finished) ending_ = Ending::failed;
    if (mode_ == Mode::held) return end(ending_, context.clock);
    if (!ramps_.moving(Ramps::release)) ramps_.set(Ramps::release, 0, context.size.declick);
    return ramps_.hasten(Ramps::release, context.size.declick);
  }
  if (starved == starved_) return;
  starved_ = starved;
  if (starved) spec_.source->underruns.fetch_add(1, std::memory_order_relaxed);
  context.ranks_stale = true;
  hold_or_go(context.size.declick);
}

/// The jump waits for the last one's crossfade, and for a stream to have the new place.
void RenderVoice::start_seek(RenderContext& context) noexcept {
  const bool failed = spec_.source->load_state() == LoadState::failed;
  const Playhead target{order_.landing(to_frames(next_seek_->seconds, spec_.source->format.rate))};
  if (sounding() && !failed && (ramps_.moving(Ramps::seek) || !supplied(context, target, stream_head_start)))
    return;
  old_head_ = head_;
  head_ = target;
  ramps_.rise(Ramps::seek, sounding() ? context.size.declick : 0);
  status_->seek_ticket.set(next_seek_->ticket);
  context.record(own_command(Op::seek).with(*next_seek_));
  next_seek_.reset();
}

/// A move waits for the last one's crossfade.
void RenderVoice::start_move(RenderContext& context) noexcept {
  BusInput* target = &context.buses[next_bus_->value];
  if ((sounding() && ramps_.moving(Ramps::move)) || !target->exists) return;
  if (target != bus_) {
    old_bus_ = bus_;
    bus_ = target;
    ramps_.rise(Ramps::move, sounding() ? next_bus_->frames : 0);
    context.ranks_stale = true;
  }
  next_bus_.reset();
}

bool RenderVoice::audible() const noexcept {
  return spec_.music ||
         ramps_.loudness() >= (mode_ == Mode::unmixed ? audible_floor * margin : audible_floor);
}

bool RenderVoice::contends() const noexcept {
  return !ramps_.rests_at_zero(Ramps::pause) && audible();
}

std::uint64_t RenderVoice::rank() const noexcept {
  if (spec_.music) return UINT64_MAX;
  const float loudness =
      ramps_.loudness() * ramps_[Ramps::release] * bus_->path_gain * (sounding() && granted_ ? margin : 1.0f);
  // The bits of a float that is not negative sort as its value does.
  return static_cast<std::uint64_t>(std::int64_t{spec_.priority} - INT_MIN) << 32U |
         std::bit_cast<std::uint32_t>(std::abs(loudness));
}

void RenderVoice::grant(const RenderContext& context, bool granted) noexcept {
  granted = granted || spec_.music;
  if (granted == granted_) return;
  granted_ = granted;
  // With nothing to hear at this instant there is nothing to fade, and a new voice keeps its attack.
  const bool silent = mode_ == Mode::waiting || ramps_[Ramps::pause] == 0 || ramps_.level() < audible_floor;
  ramps_.set(Ramps::presence, granted ? 1.0f : 0.0f, silent ? 0 : context.size.declick);
  steady_quanta_ = 0;
}

}  // namespace mixtide::detail
