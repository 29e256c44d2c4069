// A voice's time: telling of its beats and markers, foreseeing them, and taking up from another voice.
#include "core/src/render/voices/render_voice.hpp"

namespace mixtide::detail {
namespace {

constexpr double frames_per_step = 1.0 / dsp::unit_step;

}  // namespace

void RenderVoice::note_jump() noexcept {
  announced_to_ = head_.place();
  unrolled_ = planes_[0] != nullptr ? 0 : -spec_.source->pass_at(head_.frame).origin;
  floor_ = std::max(head_.place() + static_cast<double>(unrolled_), 0.0);
  told_step_ = 0;
}

void RenderVoice::publish_progress(RenderContext& context, Frames clock) noexcept {
  told_held_ = mode_ == VoiceStatus::Mode::held;
  // After a glide it is told once more, at the step that it has come to rest on.
  told_step_ = run_.glide == 0 ? run_.step : 0;
  context.link.progress[slot_of(spec_.id)].set({clock, head_.place() + static_cast<double>(unrolled_),
                                                static_cast<double>(run_.step) * frames_per_step, floor_,
                                                status_->seek_ticket.get(), told_held_});
}

void RenderVoice::announce(RenderContext& context, int at, dsp::Step distance) noexcept {
  // From just where the last run left off, as the playhead may have been nudged since.
  const double from = std::abs(announced_to_ - head_.place()) < 0.01 ? announced_to_ : head_.place();
  const double step = static_cast<double>(run_.step) * frames_per_step,
               glide = static_cast<double>(run_.glide) * frames_per_step;
  announced_to_ = landmarks().walk(
      from, static_cast<double>(distance) * frames_per_step + head_.place() - from,
      [&](double way, std::int64_t beat, const Marker* marker) {
        const double frames = way / (step + glide * (way / step - 1) / 2);
        if (!context.link.passings.push({spec_.id, context.clock + at + std::llround(frames), beat, marker}))
          context.link.passings_lost.set(true);
      });
}

bool RenderVoice::runs(RenderContext& context) noexcept {
  if (phase_ != Phase::begun) return phase_ == Phase::waiting && ready(context);
  if (spec_.source->kind != Source::Kind::clip) follow_length();
  if (next_seek_) start_seek(context);
  return !held_ && !starved_ && !next_seek_;
}

double RenderVoice::speed_on(const RenderContext& context, int at) const noexcept {
  float pitch =
      ramps_[Ramps::doppler] * context.pitch_of(bus_ != nullptr ? *bus_ : *context.home(spec_.bus), at);
  for (dsp::Ramp stage : {ramps_.ramp(Ramps::pitch), ramps_.ramp(Ramps::driven_pitch)}) {
    stage.advance(at - first_frame(context));
    pitch *= stage.value();
  }
  const dsp::Step step =
      dsp::to_step(clamped(std::get<voice_param("pitch")>(voice_params), pitch) * rate_ratio_);
  return static_cast<double>(std::min(step, max_step_)) * frames_per_step;
}

double RenderVoice::travel_to(const RenderContext& context, int at) const noexcept {
  const int first = first_frame(context);
  if (const double speed = speed_on(context, first); speed == speed_on(context, std::max(at, first)))
    return speed * (at - first);
  double distance = 0;
  for (int frame = first; frame < at; ++frame) distance += speed_on(context, frame);
  return distance;
}

double RenderVoice::frames_for(const RenderContext& context, double distance) const noexcept {
  int at = first_frame(context);
  const int horizon = 2 * context.size.quantum;
  double speed = speed_on(context, at);
  // While the pitch moves and the point is near, it goes frame by frame.
  if (const double later = speed_on(context, horizon);
      later != speed && distance < std::max(speed, later) * horizon) {
    while (at < horizon && distance >= speed) distance -= std::exchange(speed, speed_on(context, ++at));
  }
  return at + distance / speed;
}

TrackTime RenderVoice::time_of(double frame) const noexcept {
  const Timing& timing = spec_.values.timing;
  const double seconds = landmarks().seconds_at(frame);
  return {seconds, timing.beat > 0 ? std::optional((seconds - timing.first) / timing.beat) : std::nullopt};
}

std::optional<Moment> RenderVoice::next_point(const RenderContext& context, const SyncPoint& point,
                                              Frames from) const noexcept {
  const int at = std::max(static_cast<int>(from - context.clock), first_frame(context));
  // A beat goes to the nearest frame, and an end to the first that is past it.
  const bool end = point.kind == SyncPoint::Kind::end;
  const double skip = travel_to(context, at) - (end ? 0.999 : 0.5) * speed_on(context, at);
  const auto found = landmarks().next(point, head_.place(), skip, head_.lapped > 0);
  if (!found) return std::nullopt;
  const double frames = std::min(frames_for(context, found->distance), 1e15);
  const Frames frame =
      context.clock + (end ? static_cast<Frames>(std::ceil(frames - 1e-4)) : std::llround(frames));
  return Moment{std::max(frame, from), found->distance, time_of(found->frame)};
}

TrackTime RenderVoice::time_at(const RenderContext& context, Frames frame,
                               const Moment* point) const noexcept {
  const double distance = mode_ == VoiceStatus::Mode::held && held_
                              ? 0
                              : travel_to(context, static_cast<int>(frame - context.clock));
  if (point != nullptr) {
    // By way of the point, so that a hair short of a seam is not a whole loop later.
    const double past = (distance - point->distance) / spec_.source->format.rate;
    const std::optional<double> beats = point->time.beats;
    return {point->time.seconds + past,
            beats ? std::optional(*beats + past / spec_.values.timing.beat) : std::nullopt};
  }
  Playhead ahead = head_;
  ahead.advance(order_, std::llround(std::max(distance, 0.0) * dsp::unit_step));
  return time_of(ahead.place());
}

int RenderVoice::ring_frames(const RenderContext& context) const noexcept {
  if (step() == dsp::unit_step && head_.fraction == 0 && !ramps_.pitch_glides()) return 0;
  const double frames =
      (context.sinc_tables.for_step(step()).taps / 2.0 + 1) * dsp::unit_step / static_cast<double>(step());
  return static_cast<int>(std::min(std::ceil(frames), 1024.0));
}

void RenderVoice::take_up_from(const RenderContext& context, const TrackTime& time) noexcept {
  Source& source = *spec_.source;
  if (source.load_state() == LoadState::loading) source.poll();
  if (source.load_state() != LoadState::ready) return;
  const Timing& timing = spec_.values.timing;
  const bool by_beat = spec_.follow == Follow::beat && time.beats && timing.beat > 0;
  double frame =
      std::max(by_beat ? timing.first + *time.beats * timing.beat : time.seconds, 0.0) * source.format.rate;
  const PlayOrder order =
      PlayOrder::plan(spec_.region, source.format, source.length.load(std::memory_order_relaxed));
  const auto start = static_cast<double>(order.loop.start);
  if (order.looping && frame >= static_cast<double>(order.loop.end))
    frame = start + std::fmod(frame - start, static_cast<double>(order.loop.end) - start);
  // It keeps the other's phase between frames, unless that would only set it resampling for good.
  if (source.format.rate * double{ramps_[Ramps::pitch]} == context.size.rate) frame = std::round(frame);
  const double whole = std::ceil(frame - 1e-4);
  spec_.region.offset = whole / source.format.rate;
  spec_.region.lead = std::max(std::round((whole - frame) * dsp::unit_step) * frames_per_step, 0.0);
  spec_.due = endless;
  entered_ = true;
}

void RenderVoice::enter(const RenderContext& context, Frames frame, const std::optional<TrackTime>& time,
                        int longest_fade) noexcept {
  spec_.called = spec_.start = frame;
  spec_.due = endless;
  if (time && spec_.follow != Follow::no) {
    take_up_from(context, *time);
    spec_.follow = Follow::no;
  }
  if (spec_.cross_fade <= longest_fade) return;
  const bool alike = spec_.fade_in == spec_.cross_fade;
  spec_.cross_fade = longest_fade;
  entered_ = true;
  if (!alike) return;
  spec_.fade_in = longest_fade;
  fade_in();
}

void RenderVoice::join(RenderContext& context, RenderVoice& before, const Moment& end) noexcept {
  if (spec_.source->load_state() != LoadState::ready || spec_.cross_fade > 0) return;
  const bool ends = (spec_.music && before.spec_.music) || !before.landmarks().goes_on(before.head_.frame);
  if (!ends) return;
  const bool alike = rate_ratio_ == before.rate_ratio_ && ramps_[Ramps::pitch] == before.ramps_[Ramps::pitch];
  if (alike && spec_.region.offset == 0 && !entered_) {
    spec_.start =
        std::max(end.frame - before.ring_frames(context), context.clock + before.first_frame(context));
    const double lead =
        end.distance - before.travel_to(context, static_cast<int>(spec_.start - context.clock));
    spec_.region.lead = std::max(std::round(lead * dsp::unit_step) * frames_per_step, 0.0);
    entered_ = true;
  }
  before.apply(context, before.own_command(Op::ending).with(Leaving{0, true}));
}

void RenderVoice::end_with_pass(RenderContext& context) noexcept {
  joined_ = true;
  if (phase_ != Phase::begun || order_.tail > 0) return;
  order_.length = landmarks().end_of_pass(head_.frame);
  order_.looping = false;
  order_.tail = context.sinc_tables.for_step(step()).taps / 2 + 1;
  steady_quanta_ = 0;
}

}  // namespace mixtide::detail
