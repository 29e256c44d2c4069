#include "core/src/render/render_voice.hpp"

#include <bit>
#include <climits>
#include <memory>

namespace mixtide::detail {
namespace {

using Stage = VoiceStatus::Stage;

constexpr float audible_floor = 1e-4f;  // -80 dB
// Hysteresis, 2 dB: what a virtual voice must clear the floor by, and a challenger must beat a mixed voice
// by.
constexpr float margin = 1.26f;
// A stream holds only so much ahead of its voice, which bounds how fast it can be played.
constexpr double stream_frames_ahead = 32768;
// A stream begins, or comes back, with this much in hand, so that it does not starve again at once.
constexpr int stream_head_start = 2048;

}  // namespace

void RenderVoice::assign(Studio& studio, const Command& play) noexcept {
  std::construct_at(this);
  phase_ = Phase::waiting;
  slot_ = play.target;
  generation_ = play.generation;
  spec_ = studio.link.specs[slot_];
  status_ = &studio.link.voices[slot_];
  ramps_.set(Ramps::volume, spec_.volume, 0);
  ramps_.set(Ramps::pan, spec_.pan, 0);
  ramps_.set(Ramps::pitch, spec_.pitch, 0);
  ramps_.rise(Ramps::fade, spec_.fade_in);
  place_.move_to({spec_.position}, 0, 0);
  if (spec_.lowpass > 0) lowpass_.set(spec_.lowpass / studio.size.rate, 0);
  status_->seek_ticket.set(0);
  publish();
  status_->generation.store(generation_, std::memory_order_release);
}

void RenderVoice::apply(Studio& studio, const Command& command) noexcept {
  const bool begun = phase_ == Phase::begun;
  const int frames = studio.ramp_frames(command.ramp, begun && stage_ != Stage::held);
  const auto value = command.payload<float>();
  if (command.op != Op::seek) studio.record(command);

  switch (command.op) {
    case Op::volume: return steer_gain(Ramps::volume, value, frames);
    case Op::pan: return steer_gain(Ramps::pan, value, frames);
    case Op::fade: return steer_gain(Ramps::fade, value, frames);
    case Op::position:
      place_.move_to({command.payload<Position>()}, spec_.spatial ? frames : 0, 4 * studio.size.glide);
      spec_.spatial = true;
      if (place_.moving()) steady_quanta_ = 0;
      return relocate(studio, place_.moving() ? studio.size.quantum : frames);
    default: steady_quanta_ = 0;
  }
  switch (command.op) {
    case Op::pitch: return ramps_.set(Ramps::pitch, value, frames);
    case Op::lowpass: return lowpass_.set(value / studio.size.rate, frames);
    case Op::loop: spec_.region.loop = course_.looping = command.payload<bool>(); return;
    case Op::priority:
      spec_.priority = command.payload<int>();
      studio.ranks_stale = true;
      return;
    case Op::falloff: spec_.falloff = command.payload<Falloff>(); return relocate(studio, frames);
    case Op::move:
      if (!begun) spec_.bus = command.payload<int>();
      if (begun) next_bus_ = {command.payload<int>(), frames};
      return ramps_.hasten(Ramps::move, studio.size.glide);
    case Op::seek:
      if (begun) {
        next_seek_ = command.payload<SeekTarget>();
        return;
      }
      spec_.region.offset = command.payload<SeekTarget>().seconds;
      status_->seek_ticket.set(command.payload<SeekTarget>().ticket);
      return studio.record(command);
    case Op::pause:
      spec_.paused = command.payload<bool>();
      studio.ranks_stale = true;
      return hold_or_go(begun ? std::max(command.ramp, studio.size.declick) : 0);
    case Op::stop: return stop(studio, command.ramp);
    default: return;
  }
}

/// Games move gain and pan on every frame, so a ramp of either leaves a mixed voice in its steady quanta.
void RenderVoice::steer_gain(Ramps::Stage stage, float target, int frames) noexcept {
  ramps_.set(stage, target, frames);
  gliding_gains_ = true;
  if (frames == 0 || !sounding()) steady_quanta_ = 0;
}

void RenderVoice::stop(Studio& studio, int ramp) noexcept {
  const int frames = std::max(ramp, studio.size.declick);
  // A voice that has not begun is never heard, unless it is just about to begin and was given a real fade.
  const bool heard =
      phase_ == Phase::begun ? stage_ != Stage::held : frames > studio.size.declick && ready(studio);
  if (phase_ == Phase::ended) return;
  if (!heard) return end(Ending::stopped, studio.clock);
  if (ending_ == Ending::finished) ending_ = Ending::stopped;
  if (!ramps_.moving(Ramps::release)) ramps_.set(Ramps::release, 0, frames);
  ramps_.hasten(Ramps::release, frames);
}

void RenderVoice::replace(Studio& studio, int offset, int fade_frames) noexcept {
  if (phase_ == Phase::waiting || stage_ == Stage::held) return end(Ending::replaced, studio.clock + offset);
  if (ending_ != Ending::finished) return;
  ending_ = Ending::replaced;
  next_release_ = {offset, std::max(fade_frames, studio.size.declick)};
  steady_quanta_ = 0;
}

void RenderVoice::end(Ending ending, Frames frame) noexcept {
  phase_ = Phase::ended;
  stage_ = Stage::ended;
  ending_ = ending;
  ended_ = frame;
  status_->stage.set(stage_);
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

bool RenderVoice::ready(Studio& studio) noexcept {
  const Source& source = *spec_.source;
  const LoadState state = source.load_state();
  if (state == LoadState::failed) end(Ending::failed, studio.clock);
  if (state != LoadState::ready || spec_.paused || spec_.start >= studio.clock + studio.size.quantum ||
      !studio.buses[spec_.bus].exists) {
    return false;
  }
  const bool stream = source.kind == Source::Kind::stream;
  course_ = Course::plan(spec_.region, source.format, source.length.load(std::memory_order_relaxed));
  head_ = {course_.landing(to_frames(spec_.region.offset, source.format.rate))};
  rate_ratio_ = static_cast<double>(source.format.rate) / studio.size.rate;
  max_step_ =
      stream ? dsp::to_step(stream_frames_ahead / (studio.size.quantum + studio.size.declick)) : INT64_MAX;
  if (!stream) return true;
  spec_.source->follow(head_.frame, head_.frame, course_.looping);
  return supplied(studio, head_, stream_head_start);
}

void RenderVoice::begin(Studio& studio) noexcept {
  phase_ = Phase::begun;
  began_ = std::max(spec_.start, studio.clock);
  first_offset_ = static_cast<int>(began_ - studio.clock);
  bus_ = &studio.buses[spec_.bus];
  planes_ = spec_.source->planes;
  stereo_ = spec_.source->format.channels == 2;
  if (head_.frame > 0 && spec_.fade_in < studio.size.declick) ramps_.rise(Ramps::pause, studio.size.declick);
  relocate(studio, 0);
  studio.ranks_stale = true;
  studio.record(own_command(Op::play).with(began_));
}

void RenderVoice::relocate(Studio& studio, int frames) noexcept {
  if (!spec_.spatial || phase_ != Phase::begun) return;
  if (stage_ == Stage::held) frames = 0;
  const Listener listener = studio.listener.pose();
  const Position position = place_.pose().position;
  steer_gain(Ramps::distance, distance_gain(distance(position, listener.position), spec_.falloff), frames);
  steer_gain(Ramps::spatial_pan, spatial_pan(position, listener, spec_.falloff.max_distance), frames);
}

/// Aims the gains at where the voice and the listener will be when this quantum ends.
void RenderVoice::follow_path(Studio& studio) noexcept {
  if (stage_ == Stage::held) return;
  place_.advance(studio.size.quantum);
  relocate(studio, std::max(studio.size.quantum, ramps_.ramp(Ramps::distance).frames_left()));
}

void RenderVoice::follow_length() noexcept {
  const Frames length = spec_.source->length.load(std::memory_order_relaxed);
  if (length == course_.length) return;
  course_ = Course::plan(spec_.region, spec_.source->format, length);
  head_.frame = course_.landing(head_.frame);
}

/// Whether the source has this quantum, a fade-out after it, and `spare` source frames more.
bool RenderVoice::supplied(const Studio& studio, const Playhead& head, int spare) const noexcept {
  dsp::Reach reach = dsp::reach(dsp::Interpolation::sinc, &studio.sinc_tables.for_step(step()), step(),
                                studio.size.quantum + studio.size.declick);
  reach.after = std::max<Frames>(reach.after, spare);
  return head.supplied(*spec_.source, course_, reach);
}

/// A stream that is about to run dry fades out on what it still has, and waits.
void RenderVoice::watch_supply(Studio& studio) noexcept {
  const bool starved = !supplied(studio, head_, starved_ ? stream_head_start : 0);
  if (starved && spec_.source->load_state() == LoadState::failed) {
    if (ending_ == Ending::finished) ending_ = Ending::failed;
    if (stage_ == Stage::held) return end(ending_, studio.clock);
    if (!ramps_.moving(Ramps::release)) ramps_.set(Ramps::release, 0, studio.size.declick);
    return ramps_.hasten(Ramps::release, studio.size.declick);
  }
  if (starved == starved_) return;
  starved_ = starved;
  if (starved) spec_.source->underruns.fetch_add(1, std::memory_order_relaxed);
  studio.ranks_stale = true;
  hold_or_go(studio.size.declick);
}

/// The jump waits for the last one's crossfade, and for a stream to have the new place.
void RenderVoice::start_seek(Studio& studio) noexcept {
  const bool failed = spec_.source->load_state() == LoadState::failed;
  const Playhead target{course_.landing(to_frames(next_seek_->seconds, spec_.source->format.rate))};
  if (sounding() && !failed && (ramps_.moving(Ramps::seek) || !supplied(studio, target, stream_head_start)))
    return;
  old_head_ = head_;
  head_ = target;
  ramps_.rise(Ramps::seek, sounding() ? studio.size.declick : 0);
  status_->seek_ticket.set(next_seek_->ticket);
  studio.record(own_command(Op::seek).with(*next_seek_));
  next_seek_.reset();
}

/// A move waits for the last one's crossfade.
void RenderVoice::start_move(Studio& studio) noexcept {
  BusInput* target = &studio.buses[next_bus_->value];
  if ((sounding() && ramps_.moving(Ramps::move)) || !target->exists) return;
  if (target != bus_) {
    old_bus_ = bus_;
    bus_ = target;
    ramps_.rise(Ramps::move, sounding() ? next_bus_->frames : 0);
    studio.ranks_stale = true;
  }
  next_bus_.reset();
}

bool RenderVoice::audible() const noexcept {
  return spec_.music ||
         ramps_.loudness() >= (stage_ == Stage::unmixed ? audible_floor * margin : audible_floor);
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

void RenderVoice::grant(const Studio& studio, bool granted) noexcept {
  granted = granted || spec_.music;
  if (granted == granted_) return;
  granted_ = granted;
  // With nothing to hear at this instant there is nothing to fade, and a new voice keeps its attack.
  const bool silent = stage_ == Stage::waiting || ramps_[Ramps::pause] == 0 || ramps_.level() < audible_floor;
  ramps_.set(Ramps::presence, granted ? 1.0f : 0.0f, silent ? 0 : studio.size.declick);
  steady_quanta_ = 0;
}

}  // namespace mixtide::detail
