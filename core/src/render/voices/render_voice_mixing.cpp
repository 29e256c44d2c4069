// How a voice sounds while something about it changes, or while it is near an edge of its source.
#include <utility>

#include "core/src/render/voices/render_voice.hpp"
#include "dsp/base/bus_kernels.hpp"

namespace mixtide::detail {
namespace {

using Mode = VoiceStatus::Mode;

/// Sets a run's gains to go from `first` to `last`, each times a share.
void set_gains(dsp::Run& run, const dsp::PanGains& first, float first_share, const dsp::PanGains& last,
               float last_share) noexcept {
  const float per_frame = 1.0f / static_cast<float>(run.frames);
  for (std::size_t i = 0; i < first.size(); ++i) {
    run.gain[i] = first[i] * first_share;
    run.slope[i] = (last[i] * last_share - run.gain[i]) * per_frame;
  }
}

dsp::Step largest_step(const dsp::Run& run) noexcept {
  return run.step + std::max<dsp::Step>(run.glide, 0) * run.frames;
}

}  // namespace

void RenderVoice::mix_filtered(RenderContext& context) noexcept {
  const dsp::Block sound = context.resampled.block(run_.frames).planes(0, 1 + static_cast<int>(stereo_));
  const Planes bus = std::exchange(run_.out, context.resampled.pair());
  kernel_(run_);
  filters_.process(sound);
  const dsp::SampleType type = std::exchange(run_.type, dsp::SampleType::float32);
  run_.source = {run_.out[0], run_.out[1]};
  run_.out = bus;
  context.kernels[static_cast<int>(dsp::Interpolation::none)][stereo_].mix(run_);
  run_.type = type;
}

/// A steady quantum, but for its gains. `run_.gain` holds them as they stand, before and after.
void RenderVoice::render_gliding_gains(RenderContext& context) noexcept {
  const int quantum = context.size.quantum;
  for (int at = 0; at < quantum; at += run_.frames) {
    run_.frames = ramps_.straight_frames(quantum - at);
    const bool ramping = ramps_.moving();
    ramps_.advance(run_.frames);
    const dsp::PanGains last_gains = ramping ? ramps_.gains(stereo_) : run_.gain;
    set_gains(run_, dsp::PanGains(run_.gain), 1, last_gains, 1);
    run_.out = bus_->buffer.pair(at);
    mix_in_place(context);
    run_.gain = last_gains;
    head_.slide(run_.step * run_.frames);
  }
  bus_->fed = true;
  context.ranks_stale = true;
  run_.out = bus_->buffer.pair();
  run_.frames = quantum;
  run_.slope = {};
  gliding_gains_ = ramps_.moving();
  if (!audible()) steady_quanta_ = 0;
  publish();
}

void RenderVoice::render_changing(RenderContext& context) noexcept {
  const int quantum = context.size.quantum;
  const Source::Kind kind = spec_.source->kind;
  if (context.interpolation == dsp::Interpolation::sinc)
    context.sinc_tables.settle(run_.step, head_.fraction);
  if (on_path()) advance_path(context);
  if (drives_ != nullptr && drives_->moving()) follow_own_values(context, true);
  if (kind != Source::Kind::clip) follow_length();
  if (next_seek_) start_seek(context);
  if (next_move_) start_move(context);
  bool mixed = audible() && !ramps_.rests_at_zero(Ramps::presence);
  if (kind == Source::Kind::stream) mixed = watch_stream(context, mixed);
  if (phase_ == Phase::ended) return;

  mode_ = mixed ? Mode::mixed : Mode::unmixed;
  int at = std::exchange(first_offset_, 0);
  for (;;) {
    if (next_release_ && next_release_->frame <= context.clock + at) {
      if (!ramps_.moving(Ramps::release))
        ramps_.set(Ramps::release, 0, next_release_->frames, next_release_->curve);
      ramps_.hasten(Ramps::release, next_release_->frames);
      next_release_.reset();
    }
    const bool held = ramps_.rests_at_zero(Ramps::pause);
    const bool played_out = head_.frame >= order_.length + order_.tail && !ramps_.moving(Ramps::seek);
    if (played_out || ramps_.rests_at_zero(Ramps::release) || (held && ends_when_held())) {
      // What rings out after a join is past its end.
      const double rung =
          order_.tail > 0 ? std::max(head_.place() - static_cast<double>(order_.length), 0.0) : 0;
      return end(reason_,
                 context.clock + at -
                     static_cast<Frames>(rung * dsp::unit_step / static_cast<double>(step()) + 1e-4));
    }
    if (held) mode_ = Mode::held;
    if (held || at == quantum) break;
    at += render_piece(
        context, at,
        static_cast<int>(next_release_ ? std::min<Frames>(next_release_->frame - context.clock, quantum)
                                       : quantum) -
            at,
        mixed);
  }

  if (kind != Source::Kind::clip) {
    spec_.source->follow(head_.frame, (ramps_.moving(Ramps::seek) ? old_head_ : head_).frame, order_.looping);
  }
  if (run_.step != told_step_ || run_.glide != 0 || (mode_ == Mode::held) != told_held_)
    publish_progress(context, context.clock + at);
  plan_steady_quanta(context);
  publish();
}

/// Renders as much of `most` frames as one run can cover, and gives that number.
int RenderVoice::render_piece(RenderContext& context, int at, int most, bool mixed) noexcept {
  const bool gliding = ramps_.pitch_glides();
  const bool indirect = ramps_.moving(Ramps::seek) || ramps_.moving(Ramps::move) || filters_.active();
  const bool widely = mixed && wide(context);
  // Doppler moves the step from one run to the next, which is too fine to hear and keeps the fast kernels.
  if (ramps_.moving(Ramps::doppler)) most = std::min(most, 128);
  run_.step = step();
  int frames = ramps_.straight_frames(most);

  dsp::Step bound = run_.step;
  if (gliding) {
    const double rise = std::max(ramps_.ramp(Ramps::pitch).slope(), 0.0f) * frames * rate_ratio_;
    const double bend = ramps_.highest_bend();
    bound += dsp::to_step(rise * bend + ramps_[Ramps::pitch] * rate_ratio_ * (bend - ramps_.bend()));
    bound = std::min(bound, dsp::to_step(8 * rate_ratio_) + 2);
  }
  if (head_.frame < order_.length + order_.tail) frames = head_.frames_before_end(order_, bound, frames);
  constexpr dsp::Step gather_room =
      (RenderContext::gather_frames - dsp::SincTables::max_taps - 8) * dsp::unit_step;
  if (bound * (frames + dsp::max_lanes) > gather_room) {
    // No step is above 8 x 384 kHz / 8 kHz, so this leaves at least one vector.
    frames = std::min(frames, static_cast<int>(gather_room / bound) & -dsp::max_lanes);
  }

  Matrix first_matrix;
  if (widely) fill_matrix(context, first_matrix);
  const dsp::PanGains first_gains = mixed && !widely ? ramps_.kept_gains(stereo_) : dsp::PanGains{};
  const float first_move = ramps_[Ramps::move];
  const float first_seek = ramps_[Ramps::seek];
  const bool ramping = ramps_.moving();
  ramps_.advance(frames);
  context.ranks_stale |= ramping;
  run_.frames = frames;
  run_.glide = gliding ? (step() - run_.step) / frames : 0;
  if (planes_[0] == nullptr && spec_.source->layers != nullptr) spec_.source->layers->advance(frames);

  if (mixed) {
    const dsp::PanGains last_gains = ramping && !widely ? ramps_.kept_gains(stereo_) : first_gains;
    const bool whole_steps = run_.step == dsp::unit_step && run_.glide == 0;
    interpolation_ = whole_steps && head_.fraction == 0 ? dsp::Interpolation::none : context.interpolation;
    bus_->fed = true;
    if (widely) {
      mix_widely(context, at, first_matrix, first_move, first_seek);
    } else if (indirect) {
      run_.gain = first_gains;
      mix_indirectly(context, at, last_gains, first_move, first_seek);
    } else {
      set_gains(run_, first_gains, 1, last_gains, 1);
      run_.out = bus_->buffer.pair(at);
      aim(context, head_, Source::folded);
      context.kernels[static_cast<int>(interpolation_)][stereo_].mix(run_);
    }
  } else {
    filters_.skip(frames);
    if (sends_ != nullptr) sends_->skip(frames);
  }

  const dsp::Step distance = dsp::travel(run_.step, run_.glide, frames);
  if (timed_) announce(context, at, distance);
  const Frames straight = head_.frame + ((head_.fraction + distance) >> dsp::fraction_bits);
  head_.advance(order_, distance);
  if (straight != head_.frame) unrolled_ += straight - head_.frame;
  if (first_seek < 1) old_head_.advance(order_, distance);
  return frames;
}

/// Points a run at its source frames: in the clip itself if they lie there in order, else in a gathered copy.
void RenderVoice::aim(RenderContext& context, const Playhead& head, int from) noexcept {
  dsp::Run& run = run_;
  run.fraction = head.fraction;
  if (interpolation_ == dsp::Interpolation::sinc) {
    const dsp::SincTables& tables = context.sinc_tables;
    run.table = run.glide == 0 ? &tables.settle(run.step, run.fraction) : &tables.for_step(largest_step(run));
  }
  const dsp::Reach reach = dsp::reach(interpolation_, run.table, largest_step(run), run.frames);
  const bool direct = planes_[0] != nullptr && head.room_in_place(order_, reach) >= 0;
  run.type = direct && in_16_bits_ ? dsp::SampleType::int16 : dsp::SampleType::float32;
  if (direct) {
    run.source = in_place(head.frame);
  } else {
    const Planes at_head = context.gathered.pair(reach.before);
    if (LayerGains* gains = spec_.source->layers) {
      gains->start = at_head[0];
      gains->span = static_cast<float>(dsp::travel(run.step, run.glide, run.frames)) * 0x1p-32f;
    }
    head.gather(*spec_.source, order_, reach, context.gathered.pair(), from);
    run.source = {at_head[0], at_head[1]};
  }
}

/// Gives the run's sound in scratch memory, with a seek's crossfade and the filters.
dsp::Block RenderVoice::resample(RenderContext& context, float first_seek) noexcept {
  const int channels = surround_ > 0 ? surround_ : 1 + static_cast<int>(stereo_);
  const dsp::Block sound = context.resampled.block(run_.frames).planes(0, channels);
  for (int pair = 0; pair < channels; pair += 2) {
    const auto read = [&](const Playhead& head, Planes out) {
      if (head.fraction != 0) interpolation_ = context.interpolation;
      run_.out = out;
      aim(context, head, surround_ > 0 ? pair : Source::folded);
      context.kernels[static_cast<int>(interpolation_)][pair + 1 < channels].copy(run_);
    };
    read(head_, {sound[pair], sound[pair + 1]});
    if (first_seek == 1) continue;
    const Planes old_sound = context.before_seek.pair();
    read(old_head_, old_sound);
    const float slope = (ramps_[Ramps::seek] - first_seek) / static_cast<float>(run_.frames);
    for (int c = 0; c < std::min(channels - pair, 2); ++c) {
      float* const now = sound[pair + c];
      for (int i = 0; i < run_.frames; ++i)
        now[i] = old_sound[c][i] + (first_seek + slope * static_cast<float>(i)) * (now[i] - old_sound[c][i]);
    }
  }
  const auto energy = [&] { return dsp::measure(sound).energy / static_cast<float>(std::min(channels, 2)); };
  if (tap_ != nullptr) tap_->source += energy();
  filters_.process(sound);
  if (tap_ != nullptr) tap_->filtered += energy();
  return sound;
}

/// For a seek's crossfade, a filter, or two buses.
void RenderVoice::mix_indirectly(RenderContext& context, int at, const dsp::PanGains& last_gains,
                                 float first_move, float first_seek) noexcept {
  const dsp::Block sound = resample(context, first_seek);
  const dsp::PanGains first_gains = run_.gain;
  const auto mix_into = [&](BusInput& bus, float first_share, float last_share) {
    set_gains(run_, first_gains, first_share, last_gains, last_share);
    run_.source = {sound[0], sound[1]};
    run_.type = dsp::SampleType::float32;
    run_.out = bus.buffer.pair(at);
    context.kernels[static_cast<int>(dsp::Interpolation::none)][stereo_].mix(run_);
    bus.fed = true;
  };
  mix_into(*bus_, first_move, ramps_[Ramps::move]);
  if (first_move < 1 && old_bus_ != nullptr) mix_into(*old_bus_, 1 - first_move, 1 - ramps_[Ramps::move]);
}

/// Works out for how many quanta render() may simply repeat one run, unless a command comes.
void RenderVoice::plan_steady_quanta(const RenderContext& context) noexcept {
  const int quantum = context.size.quantum;
  const bool clip = planes_[0] != nullptr;
  const bool mixed = mode_ == Mode::mixed;
  const dsp::KernelPair& kernels = context.kernels[static_cast<int>(interpolation_)][stereo_];
  filtered_ = mixed && filters_.active();
  kernel_ = !mixed || !clip ? nullptr : filtered_ ? kernels.copy : kernels.mix;
  gliding_gains_ = mixed && ramps_.moving();
  stride_ = mode_ == Mode::held ? 0 : run_.step * quantum;
  // A steady quantum tells its playhead as it is, which in a playlist is not its place in the sound.
  if ((!clip && !(absence_ && absence_->asleep && spec_.source->pass_at(head_.frame).end == endless)) ||
      next_seek_ || next_move_ || next_release_ || (drives_ != nullptr && drives_->moving()))
    return;
  if (mode_ == Mode::held) {
    steady_quanta_ = INT16_MAX;
    return;
  }
  if (mixed ? !ramps_.only_gains_moving() || filters_.moving() || wide(context)
            : ramps_.moving() || filters_.moving())
    return;
  if (on_path() || (sends_ != nullptr && sends_->moving()) || run_.glide != 0 || step() != run_.step) return;
  if (mixed != (audible() && ramps_[Ramps::presence] > 0)) return;

  // The last of these quanta must leave the playhead short of the seam, as nothing looks for one.
  Frames room = order_.seam(head_.frame) - head_.frame - (stride_ >> dsp::fraction_bits) - 2;
  if (timed_) {
    const double clear = std::min(landmarks().clear_run(head_.place() - 1), 1e9);
    room = std::min(room, static_cast<Frames>(clear) - (stride_ >> dsp::fraction_bits) - 4);
  }
  if (mixed) {
    if (interpolation_ == dsp::Interpolation::sinc)
      run_.table = &context.sinc_tables.settle(run_.step, head_.fraction);
    // A ramp that ends inside a quantum splits it, and the last piece may read one vector further.
    const dsp::Reach reach = dsp::reach(interpolation_, run_.table, run_.step, quantum + dsp::max_lanes);
    room = std::min(room, head_.room_in_place(order_, reach));
    run_.out = bus_->buffer.pair();
    run_.type = in_16_bits_ ? dsp::SampleType::int16 : dsp::SampleType::float32;
    run_.frames = quantum;
    run_.gain = ramps_.kept_gains(stereo_);
    run_.slope = {};
  }
  if (room < 0) return;
  const Frames quanta = 1 + room / ((stride_ >> dsp::fraction_bits) + 1);
  steady_quanta_ =
      static_cast<std::int16_t>(std::min<Frames>(quanta, dsp::SincTables::settle_frames / quantum));
}

void RenderVoice::publish() noexcept {
  status_->frame.set(planes_[0] != nullptr || phase_ != Phase::begun
                         ? head_.frame
                         : head_.frame - spec_.source->pass_at(head_.frame).origin);
  status_->fade.set(ramps_[Ramps::fade] * ramps_[Ramps::release]);
  status_->distance_gain.set(ramps_[Ramps::distance]);
  status_->mode.set(mode_);
  status_->releasing.set(releasing());
}

}  // namespace mixtide::detail
