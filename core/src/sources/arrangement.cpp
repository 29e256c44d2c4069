#include "core/src/sources/arrangement.hpp"

#include <fmt/core.h>

#include "dsp/spatial/speakers.hpp"

namespace mixtide::detail {
namespace {

constexpr int piece_frames = 512;
constexpr int unconverted_frames = 4096;
/// What the widest resampler reads behind the playhead, and more.
constexpr Frames behind = 256;

Frames own_frame(const Arrangement::Part& part, Frames frame) noexcept {
  return part.step == dsp::unit_step ? frame : frame * part.step >> dsp::fraction_bits;
}

/// The frames of a part's own that some of the arrangement's are made from, within its length.
std::pair<Frames, Frames> own_frames(const Arrangement::Part& part, Frames first, Frames count) noexcept {
  const Frames margin = part.step == dsp::unit_step ? 0 : dsp::SincTables::max_taps / 2 + 2;
  return {
      std::max<Frames>(own_frame(part, first) - margin, 0),
      std::min(own_frame(part, first + count) + margin, part.source->length.load(std::memory_order_relaxed))};
}

}  // namespace

Arrangement::Arrangement(std::vector<Part> parts, bool has_intro, LayerGains gains,
                         std::optional<Playlist> playlist)
    : parts_(std::move(parts)),
      has_intro_(has_intro),
      gains_(std::move(gains)),
      playlist_(playlist),
      piece_(2, piece_frames) {
  const bool streams =
      std::ranges::any_of(parts_, [](const Part& part) { return part.source->kind == Kind::stream; });
  kind = streams ? Kind::stream : Kind::built;
  if (!gains_.layers.empty()) layers = &gains_;
  if (has_intro_ || playlist_) unconverted_ = dsp::Planar(2, unconverted_frames);
}

const Arrangement::Part* Arrangement::odd_layer() const noexcept {
  const auto odd = std::ranges::find_if(
      body(), [&](const Part& part) { return part.source->format.rate != parts_[0].source->format.rate; });
  return playlist_ || odd == body().end() ? nullptr : &*odd;
}

std::optional<Error> Arrangement::why() const {
  for (const Part& part : parts_) {
    if (part.source->load_state() == LoadState::failed) return part.source->why();
  }
  const Part* odd = odd_layer();
  if (odd == nullptr) return std::nullopt;
  return Error(ErrorCode::bad_file,
               fmt::format("layers must be of one rate, but {} is at {} Hz and {} at {} Hz", parts_[0].file,
                           parts_[0].source->format.rate, odd->file, odd->source->format.rate));
}

void Arrangement::poll() noexcept {
  bool ready = true;
  for (const Part& part : parts_) {
    if (part.source->load_state() == LoadState::failed)
      return state.store(LoadState::failed, std::memory_order_release);
    ready = ready && part.source->load_state() == LoadState::ready;
  }
  if (!ready || load_state() != LoadState::loading) return;
  if (odd_layer() != nullptr) return state.store(LoadState::failed, std::memory_order_release);

  format.rate = parts_[playlist_ ? playlist_->picker.last : 0].source->format.rate;
  for (Part& part : parts_) {
    const Source& source = *part.source;
    part.step = dsp::to_step(static_cast<double>(source.format.rate) / format.rate);
    format.channels = std::max(format.channels, source.format.channels);
    frames_ahead = std::min(frames_ahead, static_cast<int>(source.frames_ahead * dsp::unit_step /
                                                           std::max(part.step, dsp::unit_step)));
    marked |= source.marked;
  }
  lay_out();
  if (playlist_) {
    length = region_.loop ? endless : pick(has_intro_ ? 1 : 0).end;
  } else {
    const auto looped = std::ranges::find_if(
        body(), [](const Part& part) { return !part.repeats && part.source->format.loop; });
    const LoopPoints own =
        looped != body().end() ? *looped->source->format.loop : LoopPoints{0, length - parts_[0].start};
    format.loop = {parts_[0].start + own.start, parts_[0].start + own.end};
  }
  state.store(LoadState::ready, std::memory_order_release);
}

/// Again whenever a stream may have found its true length.
void Arrangement::lay_out() noexcept {
  for (Part& part : parts_) {
    const Frames own = part.source->length.load(std::memory_order_relaxed);
    const double ratio = static_cast<double>(format.rate) / part.source->format.rate;
    part.length = own == endless || part.step == dsp::unit_step
                      ? own
                      : std::max<Frames>(std::llround(static_cast<double>(own) * ratio), 1);
  }
  if (playlist_) {
    for (std::size_t number = playing_; number < picked_; ++number) {
      Pick& each = picks_[number % picks_.size()];
      if (number > playing_) each.start = picks_[(number - 1) % picks_.size()].end;
      each.end = std::min(each.start + parts_[each.part].length, endless);
    }
    return;
  }
  const Frames start = has_intro_ ? parts_.back().length : 0;
  Frames longest = 0;
  for (Part& part : std::span(parts_).first(body().size())) {
    part.start = start;
    longest = std::max(longest, part.length);
  }
  length.store(std::min(start + longest, endless), std::memory_order_relaxed);
}

const Arrangement::Pick& Arrangement::pick(std::size_t number) const noexcept {
  for (; picked_ <= number; ++picked_) {
    const std::size_t first = has_intro_ ? 1 : 0;
    Picker& picker = playlist_->picker;
    const std::size_t part = picked_ < first    ? parts_.size() - 1
                             : picked_ == first ? picker.last
                                                : picker.next(playlist_->order, body().size());
    const Frames start = picked_ > 0 ? picks_[(picked_ - 1) % picks_.size()].end : 0;
    picks_[picked_ % picks_.size()] = {part, start, std::min(start + parts_[part].length, endless)};
  }
  return picks_[number % picks_.size()];
}

std::size_t Arrangement::pick_at(Frames frame) const noexcept {
  const std::size_t reach = picks_.size() / 2 - 2;
  std::size_t number = playing_;
  while (number > 0 && playing_ - number < reach && frame < pick(number).start) --number;
  while (number < playing_ + reach && frame >= pick(number).end) ++number;
  return number;
}

Pass Arrangement::pass_at(Frames frame) noexcept {
  if (playlist_) {
    const auto [part, start, end] = pick(pick_at(frame));
    return {start, end, {{{&parts_[part].source->markers, start}}}};
  }
  Pass pass;
  if (has_intro_) pass.cues[0] = {&parts_.back().source->markers, 0};
  const auto with_cues = std::ranges::find_if(body(), [](const Part& part) { return part.source->marked; });
  if (with_cues != body().end()) pass.cues[1] = {&with_cues->source->markers, with_cues->start};
  return pass;
}

void Arrangement::list_markers(std::vector<std::string_view>& names) const {
  for (const Part& part : parts_) part.source->list_markers(names);
}

template <class Visit>
void Arrangement::for_each_piece(Frames first, Frames count, Visit visit) const noexcept {
  const auto overlap = [&](std::size_t part, Frames start) {
    const Frames from = std::max(first, start), to = std::min(first + count, start + parts_[part].length);
    if (from < to) visit(part, from - start, from - first, to - from);
  };
  if (playlist_) {
    for (std::size_t number = pick_at(first), last = pick_at(first + count - 1); number <= last; ++number)
      overlap(pick(number).part, pick(number).start);
    return;
  }
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    const Part& part = parts_[index];
    Frames start =
        part.start + (part.repeats ? std::max<Frames>(first - part.start, 0) / part.length * part.length : 0);
    do overlap(index, start);
    while (part.repeats && (start += part.length) < first + count);
  }
}

bool Arrangement::has(Frames first, Frames count) const noexcept {
  bool all = true;
  for_each_piece(first, count, [&](std::size_t part, Frames at, Frames /*done*/, Frames frames) {
    const auto [from, to] = own_frames(parts_[part], at, frames);
    all = all && (from >= to || parts_[part].source->has(from, to - from));
  });
  return all;
}

dsp::Run Arrangement::read(const Part& part, Frames first, int count) noexcept {
  const int channels = part.source->format.channels;
  const auto [from, to] = own_frames(part, first, count);
  const auto& clip = part.source->planes;
  if (part.step == dsp::unit_step && clip.start[0] != nullptr) {
    const auto in_place = [&](Frames frame) -> std::array<const void*, 2> {
      const Frames offset = frame << (clip.in_16_bits ? 1 : 2);
      return {clip.start[0] + offset, clip.start[1] + offset};
    };
    return {.source = in_place(from),
            .upcoming = in_place(to),
            .frames = count,
            .scale = clip.scale,
            .type = clip.in_16_bits ? dsp::SampleType::int16 : dsp::SampleType::float32};
  }
  const dsp::Block piece = piece_.block(count).planes(0, channels);
  const dsp::Run run{.source = {piece_.pair()[0], piece_.pair()[1]}, .frames = count};
  if (part.step == dsp::unit_step) {
    const auto there = static_cast<int>(std::max<Frames>(to - from, 0));
    if (there > 0) part.source->copy(from, there, piece_.pair(), folded);
    piece.part(there, count - there).clear();
    return run;
  }
  constexpr int lead = dsp::SincTables::max_taps / 2 + 2;
  const Frames at = own_frame(part, first);
  unconverted_.block(unconverted_frames).clear();
  if (from < to)
    part.source->copy(from, static_cast<int>(to - from),
                      unconverted_.pair(static_cast<int>(lead + from - at)), folded);
  const Planes source = unconverted_.pair(lead);
  kernels_[static_cast<int>(dsp::Interpolation::sinc)][channels - 1].copy(
      {.source = {source[0], source[1]},
       .out = piece_.pair(),
       .step = part.step,
       .table = &tables_.for_step(part.step),
       .fraction = static_cast<std::uint32_t>(first * part.step),
       .frames = count});
  return run;
}

void Arrangement::copy(Frames first, int count, Planes out, int /*from*/) noexcept {
  for (float* plane : out) std::fill_n(plane, count, 0.0f);
  for_each_piece(first, count, [&](std::size_t index, Frames at, Frames done, Frames frames) {
    const Part& part = parts_[index];
    const LayerGains::Layer* layer = index < gains_.layers.size() ? &gains_.layers[index] : nullptr;
    if (layer != nullptr && layer->first == 0 && layer->last == 0) return;
    // A mono part among stereo ones is as loud as it would be by itself.
    const bool widened = part.source->format.channels < format.channels;
    const auto gain_at = [&](const float* sample) {
      const float share =
          layer != nullptr ? std::clamp(static_cast<float>(sample - gains_.start) / gains_.span, -1.0f, 2.0f)
                           : 0;
      return (layer != nullptr ? layer->first + share * (layer->last - layer->first) : 1) *
             (widened ? dsp::half_power : 1);
    };
    const auto most = static_cast<int>(std::clamp<Frames>(
        unconverted_frames / 2 * dsp::unit_step / part.step & -dsp::max_lanes, dsp::max_lanes, piece_frames));
    for (Frames taken = 0; taken < frames; taken += most) {
      dsp::Run run = read(part, at + taken, static_cast<int>(std::min<Frames>(frames - taken, most)));
      run.out = {out[0] + done + taken, out[1] + done + taken};
      const float gain = gain_at(run.out[0]);
      const float slope = (gain_at(run.out[0] + run.frames) - gain) / static_cast<float>(run.frames);
      run.gain = {gain, gain};
      run.slope = {slope, slope};
      kernels_[static_cast<int>(dsp::Interpolation::none)][part.source->format.channels - 1].mix(run);
    }
  });
}

void Arrangement::follow(Frames frame, Frames fading, bool looping) noexcept {
  if (kind == Kind::stream) {
    poll();
    lay_out();
  }
  frame = std::max<Frames>(frame, 0);
  if (playlist_) return follow_playlist(frame, std::max<Frames>(fading, 0), looping);
  if (kind == Kind::stream) follow_parts(frame, fading, looping);
}

void Arrangement::follow_parts(Frames frame, Frames fading, bool looping) noexcept {
  PlayOrder order = PlayOrder::plan(region_, format, length);
  order.looping = looping;
  // Just after a seam, the frames behind the playhead are the loop's last.
  const Frames next =
      frame >= order.loop.start && frame < order.loop.start + behind ? order.loop.end - 1 : order.loop.start;
  const double seek = seek_.load(std::memory_order_relaxed);
  const Frames sought = seek >= 0 ? order.landing(to_frames(seek, format.rate)) : frame;
  for (const Part& part : parts_) {
    const auto own = [&](Frames at) {
      at = std::max<Frames>(at - part.start, 0);
      return own_frame(part, part.repeats ? at % part.length : std::min(at, part.length - 1));
    };
    const bool over = has_intro_ && &part == &parts_.back() &&
                      std::min({frame, fading, sought, order.loop.start}) >= part.length &&
                      std::min(frame, fading) > part.length + behind;
    part.source->need(over ? Need::none : need_);
    part.source->follow(own(frame), own(fading), part.repeats);
    part.source->expect_next(own(next));
    if (seek >= 0) part.source->expect_seek(static_cast<double>(own(sought)) / part.source->format.rate);
  }
}

void Arrangement::follow_playlist(Frames frame, Frames fading, bool looping) noexcept {
  playing_ = pick_at(frame);
  const Pick now = pick(playing_), next = pick(playing_ + 1), before = pick(pick_at(frame - behind)),
             left = pick(pick_at(fading));
  length.store(looping                       ? endless
               : has_intro_ && playing_ == 0 ? next.end
                                             : now.end,
               std::memory_order_relaxed);
  if (kind != Kind::stream) return;
  const double seek = seek_.load(std::memory_order_relaxed);
  // A pick that is short must not be all that stands between the voice and a file that sleeps.
  const std::size_t furthest = std::max(pick_at(frame + frames_ahead), playing_ + 1);
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    const Part& part = parts_[index];
    const auto own = [&](Frames at, const Pick& within) {
      return own_frame(part, std::clamp<Frames>(at - within.start, 0, part.length - 1));
    };
    bool wanted = index == before.part || index == left.part;
    for (std::size_t number = playing_; number <= furthest; ++number) wanted |= pick(number).part == index;
    const Frames at = index == now.part ? own(frame, now) : 0;
    part.source->need(!wanted ? Need::none : index == now.part || need_ == Need::none ? need_ : Need::soon);
    part.source->follow(at, index == left.part ? own(fading, left) : at, false);
    part.source->expect_next(index == before.part && before.start != now.start ? own(before.end, before) : 0);
    if (index == now.part && seek >= 0) part.source->expect_seek(seek);
  }
}

bool Arrangement::take_up() noexcept {
  return std::ranges::all_of(parts_, [](const Part& part) { return part.source->take_up(); });
}

bool Arrangement::attach(const Region& region, bool /*in_surround*/) noexcept {
  region_ = region;
  const bool free = std::ranges::all_of(parts_, [](const Part& part) {
    return part.source->attach({.loop_start = 0, .loop_end = 1e9, .loop = part.repeats}, false);
  });
  poll();
  return free;
}

void Arrangement::give_up() noexcept {
  for (const Part& part : parts_) part.source->give_up();
}

void Arrangement::detach() noexcept {
  for (const Part& part : parts_) part.source->detach();
}

}  // namespace mixtide::detail
