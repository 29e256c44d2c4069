#include "core/src/render/voices/render_voice.hpp"

#include <bit>
#include <climits>
#include <new>

namespace mixtide::detail {
namespace {

using Mode = VoiceStatus::Mode;

// Hysteresis, 2 dB: what a virtual voice must clear the floor by, and a challenger must beat a mixed voice
// by.
constexpr float margin = 1.26f;

}  // namespace

void RenderVoice::assign(RenderContext& context, const Command& command) noexcept {
  new (this) RenderVoice;
  phase_ = Phase::booked;
  generation_ = command.generation;
  spec_ = context.link.voices[command.target].spec;
  status_ = &context.link.statuses[command.target];
  const VoiceValues& values = spec_.values;
  design_ = spec_.design;
  volume_ = values.volume;
  ramps_.set(Ramps::volume, design_.volume * volume_, 0);
  ramps_.set(Ramps::pan, values.pan, 0);
  ramps_.set(Ramps::pitch, design_.heard_pitch(values.pitch), 0);
  if (values.gain_db != 0) ramps_.set(Ramps::boost, static_cast<float>(dsp::db_to_gain(values.gain_db)), 0);
  if (spec_.fade_in > 0) fade_in();
  if (values.position) place_.move_to(*values.position, 0, 0);
  if (values.extended) {
    placement(context);
    steer_sends(context, 0);
  }
  filters_.start(context.filters[command.target], values, context.size.rate);
  status_->seek_ticket.set(0);
  status_->placed.set(false);
  publish();
  status_->generation.store(generation_, std::memory_order_release);
}

void RenderVoice::fade_in() noexcept {
  const float target = ramps_.target(Ramps::fade);
  ramps_.set(Ramps::fade, 0, 0);
  ramps_.set(Ramps::fade, target, spec_.fade_in, spec_.curve);
}

void RenderVoice::admit(RenderContext& context, std::uint64_t serial) noexcept {
  phase_ = Phase::waiting;
  admission_ = serial;
  follow_pauses(context, default_ramp);
}

PoolVoice RenderVoice::standing() const noexcept {
  PoolVoice voice{.id = spec_.id,
                  .values = spec_.values,
                  .fade = ramps_.target(Ramps::fade),
                  .design_volume = design_.volume,
                  .music = spec_.music,
                  .born = spec_.start};
  voice.values.volume = volume_;
  return voice;
}

void RenderVoice::replace(RenderContext& context, Frames frame, int fade_frames, FadeCurve curve) noexcept {
  if (phase_ == Phase::waiting || (mode_ == Mode::held && held_)) return end(Reason::replaced, frame);
  // One that is joined at its end needs no fade, and has finished unless it was cut short.
  if (order_.tail > 0 && order_.length == spec_.source->length.load(std::memory_order_relaxed) &&
      !spec_.region.loop)
    return;
  if (!releasing()) reason_ = Reason::replaced;
  if (order_.tail == 0) release_on({frame, std::max(fade_frames, context.size.declick), curve});
}

void RenderVoice::release_on(Release release) noexcept {
  if (next_release_)
    release = {std::min(next_release_->frame, release.frame), std::min(next_release_->frames, release.frames),
               next_release_->curve};
  next_release_ = release;
  steady_quanta_ = 0;
}

void RenderVoice::end(Reason reason, Frames frame) noexcept {
  phase_ = Phase::ended;
  mode_ = Mode::ended;
  reason_ = reason;
  ended_ = frame;
  status_->mode.set(mode_);
}

void RenderVoice::retire(RenderContext& context) noexcept {
  phase_ = Phase::free;
  const Outcome outcome = !releasing()                    ? Outcome::finished
                          : reason_ == Reason::unreadable ? Outcome::failed
                                                          : Outcome::stopped;
  SharedVoice& shared = context.link.voices[slot_of(spec_.id)];
  shared.ending = {{outcome, reason_}, began_, ended_};
  if (sentence_ && sentence_->stands(shared.ending)) shared.ending.verdict = sentence_->verdict;
  context.retired.push(shared);
}

void RenderVoice::follow_pauses(RenderContext& context, int ramp) noexcept {
  const auto holds = [&](const BusInput& bus) {
    return phase_ == Phase::begun ? bus.paused : bus.will_pause;
  };
  const bool held = paused_ || context.on_way_up(spec_.bus, holds);
  if (std::exchange(held_, held) == held) return;
  context.record(own_command(Op::pause, ramp).with(held));
  context.ranks_stale = true;
  steady_quanta_ = 0;
  hold_or_go(phase_ == Phase::begun ? std::max(ramp, context.size.declick) : 0);
}

void RenderVoice::hold_or_go(int frames) noexcept {
  const float target = held_ || starved_ ? 0.0f : 1.0f;
  if (ramps_.ramp(Ramps::pause).target() != target) ramps_.set(Ramps::pause, target, frames);
  ramps_.hasten(Ramps::pause, frames);
}

bool RenderVoice::loaded(RenderContext& context) noexcept {
  const Source& source = *spec_.source;
  if (source.load_state() == LoadState::loading) spec_.source->poll();
  const LoadState state = source.load_state();
  if (state != LoadState::ready) return state == LoadState::failed;
  const bool stream = source.kind == Source::Kind::stream;
  order_ = PlayOrder::plan(spec_.region, source.format, source.length.load(std::memory_order_relaxed));
  head_ = {order_.landing(to_frames(spec_.region.offset, source.format.rate))};
  if (spec_.region.lead > 0) head_.slide(-std::llround(spec_.region.lead * dsp::unit_step));
  rate_ratio_ = static_cast<double>(source.format.rate) / context.size.rate;
  max_step_ = stream ? dsp::to_step(static_cast<double>(source.frames_ahead) /
                                    (context.size.quantum + context.size.declick))
                     : INT64_MAX;
  late_ = 0;
  if (spec_.due < context.clock && (stream || order_.looping)) {
    late_ = static_cast<int>(std::min<Frames>(context.clock - spec_.due, INT_MAX));
    for (int left = late_; left > 0; left -= 1 << 20) head_.advance(order_, step() * std::min(left, 1 << 20));
  }
  if (!stream) return true;
  spec_.source->follow(std::max<Frames>(head_.frame, 0), std::max<Frames>(head_.frame, 0), order_.looping);
  return supplied(context, head_, stream_head_start);
}

bool RenderVoice::ready(RenderContext& context) noexcept {
  if (spec_.source->load_state() == LoadState::loading) spec_.source->poll();
  const LoadState state = spec_.source->load_state();
  if (state == LoadState::failed) end(Reason::unreadable, context.clock);
  if (spec_.start >= context.clock + context.size.quantum) return false;
  // Time stands still for a voice that is paused.
  if (held_) spec_.due = endless;
  // One that joins in time does so on a boundary.
  const bool joins_later = spec_.due < spec_.start && spec_.start > context.clock &&
                           (spec_.region.loop || spec_.source->kind == Source::Kind::stream);
  return state == LoadState::ready && !held_ && !joins_later && context.home(spec_.bus) != nullptr &&
         loaded(context) && spec_.source->load_state() == state &&
         (spec_.source->kind != Source::Kind::stream || spec_.source->take_up());
}

void RenderVoice::begin(RenderContext& context) noexcept {
  phase_ = Phase::begun;
  const Frames first = std::max(spec_.start, context.clock);
  first_offset_ = static_cast<int>(first - context.clock);
  bus_ = context.home(spec_.bus);
  spec_.bus = bus_->id;
  surround_ = context.size.channels > 2 ? spec_.source->surround : 0;
  if (surround_ == 0) planes_ = spec_.source->planes.start;
  in_16_bits_ = spec_.source->planes.in_16_bits;
  run_.scale = spec_.source->planes.scale;
  stereo_ = spec_.source->format.channels == 2;
  if ((head_.frame > 0 || late_ > 0) && spec_.fade_in < context.size.declick)
    ramps_.rise(Ramps::pause, context.size.declick);
  listener_seen_ = context.listeners.moves;
  if (spec_.sound != nullptr && !spec_.sound->targets.empty()) drive(context, 0);
  relocate(context, context.listeners.now, 0);
  if (bus_->next_pitch != 1 || context.bus_pitch_frames >= 0) {
    ramps_.set(Ramps::bus_pitch, context.bus_pitch_frames > 0 ? bus_->last_pitch : bus_->next_pitch, 0);
    follow_bus_pitch(std::max(context.bus_pitch_frames - first_offset_, 0));
  }
  // What rings in ahead of a join is not yet its start.
  began_ = first + (head_.frame < 0
                        ? static_cast<Frames>(
                              std::ceil(-head_.place() * dsp::unit_step / static_cast<double>(step()) - 1e-4))
                        : 0);
  context.link.voices[slot_of(spec_.id)].began.set(began_);
  timed_ = spec_.values.timing.beat > 0 || spec_.values.timing.markers != nullptr || spec_.source->marked;
  note_jump();
  if (joined_) end_with_pass(context);
  context.ranks_stale = true;
  if (entered_)
    context.record(
        own_command(Op::entrance, spec_.cross_fade).with(Entrance{spec_.region.offset, spec_.region.lead}));
  context.record(own_command(Op::play).with(Beginning{first, spec_.bus, late_}));
}

void RenderVoice::follow_length() noexcept {
  const Frames length = spec_.source->length.load(std::memory_order_relaxed);
  if (length == order_.length || order_.tail > 0) return;
  order_ = PlayOrder::plan(spec_.region, spec_.source->format, length);
  head_.frame = order_.landing(head_.frame);
}

/// The jump waits for the last one's crossfade, and for a stream to have the new place.
void RenderVoice::start_seek(RenderContext& context) noexcept {
  const bool failed = spec_.source->load_state() == LoadState::failed;
  if (order_.tail > 0) return next_seek_.reset();
  const Pass pass = spec_.source->pass_at(head_.frame);
  const Playhead target{order_.landing(
      std::min(pass.origin + to_frames(next_seek_->seconds, spec_.source->format.rate), pass.end))};
  if (sounding() && !failed &&
      (ramps_.moving(Ramps::seek) || !supplied(context, target, stream_head_start))) {
    // A seek that is dated later may have sent the stream elsewhere.
    return spec_.source->expect_seek(next_seek_->seconds);
  }
  old_head_ = head_;
  head_ = target;
  note_jump();
  ramps_.rise(Ramps::seek, sounding() ? context.size.declick : 0);
  status_->seek_ticket.set(next_seek_->ticket);
  context.record(own_command(Op::seek).with(*next_seek_));
  next_seek_.reset();
}

/// A move waits for the last one's crossfade.
void RenderVoice::start_move(RenderContext& context) noexcept {
  BusInput* target = context.home(spec_.bus);
  if ((sounding() && ramps_.moving(Ramps::move)) || target == nullptr) return;
  if (target != bus_) {
    old_bus_ = std::exchange(bus_, target);
    ramps_.rise(Ramps::move, sounding() ? *next_move_ : 0);
    follow_bus_pitch(*next_move_);
    context.ranks_stale = true;
  }
  spec_.bus = target->id;
  next_move_.reset();
}

void RenderVoice::leave(RenderContext& context, const BusInput& bus) noexcept {
  if (old_bus_ == &bus) old_bus_ = nullptr;
  if (bus_ != &bus) return;
  bus_ = context.home(bus.id);
  follow_bus_pitch(context.size.glide);
  steady_quanta_ = 0;
}

bool RenderVoice::audible() const noexcept {
  return ramps_.loudness() >= (mode_ == Mode::unmixed ? audible_floor * margin : audible_floor) ||
         spec_.music;
}

bool RenderVoice::contends() const noexcept {
  return !ramps_.rests_at_zero(Ramps::pause) && audible();
}

std::uint64_t RenderVoice::rank() const noexcept {
  // What its buses silence comes last, whatever its priority.
  const std::uint64_t heard = ramps_.loudness() * bus_->reach >= audible_floor ? std::uint64_t{1} << 63U : 0;
  if (spec_.music) return bus_->reach > 0 ? UINT64_MAX : 0;
  const float loudness =
      ramps_.loudness() * ramps_[Ramps::release] * bus_->path_gain * (sounding() && granted_ ? margin : 1.0f);
  // The bits of a float that is not negative sort as its value does.
  return heard | static_cast<std::uint64_t>(std::int64_t{spec_.values.priority} - INT_MIN) << 31U |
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
