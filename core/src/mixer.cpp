// The one place that knows both threads' halves: it builds them around their link.
#include <fmt/core.h>

#include <bit>
#include <new>

#include "core/src/access.hpp"
#include "core/src/control/control.hpp"
#include "core/src/render/render_core.hpp"
#include "dsp/base/simd.hpp"
#include "dsp/base/spectrum.hpp"

namespace mixtide {
namespace detail {

struct MixerParts {
  MixerParts(MixerOptions options, std::unique_ptr<SoundLibrary> sounds)
      : link(options), core(link, options), library(std::move(sounds)) {
    std::function<void()> drain;
    if (options.lockstep) drain = [this] { core.drain(); };
    control = std::make_shared<Control>(std::move(options), link, std::move(drain));
    control->library = library.get();
    core.drain();
  }

  Link link;
  RenderCore core;
  Renderer renderer = Access::renderer(core);
  std::shared_ptr<Control> control;       // Emitters watch it weakly, so that they may outlive it.
  std::unique_ptr<SoundLibrary> library;  // Last, so that it goes first: it may own the thread that renders.
};

}  // namespace detail

namespace {

Result<> check(const MixerOptions& options) {
  if (auto rate = check_format({options.rate}); !rate) return rate;
  if (options.quantum < dsp::min_quantum || options.quantum > dsp::max_quantum ||
      !std::has_single_bit(static_cast<unsigned>(options.quantum))) {
    return Error(ErrorCode::invalid_argument,
                 fmt::format("quantum is {}; it must be a power of two from {} to {}", options.quantum,
                             dsp::min_quantum, dsp::max_quantum));
  }
  for (const auto& [name, count] :
       {std::pair{"voices", options.voices}, {"audibleVoices", options.audible_voices}}) {
    if (count >= 1 && count <= limits::voices) continue;
    return Error(ErrorCode::limit,
                 fmt::format("{} is {}; the limit is 1 to {}", name, count, limits::voices));
  }
  if (!detail::finite(options.steal_after) || options.steal_after.count() < 0) {
    return Error(ErrorCode::invalid_argument, "stealAfter must be a time of 0 or more");
  }
  return {};
}

}  // namespace

Result<Mixer> Mixer::create(MixerOptions options, std::unique_ptr<SoundLibrary> library) {
  if (auto checked = check(options); !checked) return checked.error();
  dsp::choose_simd_target();
  try {
    auto parts = std::make_unique<detail::MixerParts>(std::move(options), std::move(library));
    Mixer mixer(*parts);
    mixer.owned_ = std::move(parts);
    return mixer;
  } catch (const std::bad_alloc&) {
    return Error(ErrorCode::limit, "there is not enough memory for a mixer with that many voices");
  }
}

Mixer::Mixer(detail::MixerParts& parts) noexcept : parts_(&parts), control_(parts.control.get()) {}
Mixer::Mixer(Mixer&& other) noexcept = default;
Mixer& Mixer::operator=(Mixer&& other) noexcept = default;
Mixer::~Mixer() = default;

Renderer& Mixer::renderer() noexcept {
  return parts_->renderer;
}

void Mixer::update() {
  control_->update();
}

Subscription Mixer::observe(Observer observer) {
  const auto held = lock();
  auto subscription = std::make_shared<const Observer>(std::move(observer));
  control_->observers.emplace_back(subscription);
  return subscription;
}

Frames Mixer::now() const noexcept {
  return control_->clock();
}

void Mixer::schedule_at(Frames frame) {
  const auto held = lock();
  frame = std::clamp<Frames>(frame, 0, detail::endless);
  const Frames before = std::exchange(control_->scheduled, frame);
  if (frame == before || std::max(frame, before) <= now()) return;
  // Behind a backlog, commands are late already and have lost their order.
  detail::Outbox& outbox = control_->outbox;
  outbox.retry();
  const auto barrier = detail::Command{detail::Op::barrier}.with(frame);
  if (!outbox.backlogged() && !outbox.send(barrier) && outbox.drain()) outbox.send(barrier);
}

Frames Mixer::latency() const noexcept {
  return parts_->core.latency();
}

const MixerOptions& Mixer::options() const noexcept {
  return control_->options;
}

MixerStats Mixer::stats() const {
  const auto held = lock();
  control_->collect();
  const detail::Link& link = parts_->link;
  MixerStats stats = control_->totals;
  stats.voices = static_cast<int>(control_->voices.live().size());
  stats.mixed_voices = link.mixed_voices.get();
  stats.virtual_voices = link.virtual_voices.get();
  stats.ringing = link.ringing.get();
  stats.played = control_->voices.plays();
  return stats;
}

Result<> Mixer::spectrum(std::span<std::uint8_t> bins) const {
  if (bins.size() > limits::spectrum_bins) {
    return Error(ErrorCode::limit, fmt::format("a spectrum has a limit of {} bins", limits::spectrum_bins));
  }
  if (bins.empty()) return {};
  constexpr std::size_t ring = detail::Link::history_frames;
  std::vector<float> samples(2 * bins.size());
  std::size_t at = now() % ring + ring - samples.size();
  for (float& sample : samples) sample = parts_->link.history[at++ % ring].get();
  dsp::byte_spectrum(samples, bins);
  return {};
}

std::unique_lock<std::recursive_mutex> Mixer::lock() const {
  return control_->lock();
}

void Mixer::post_event(Event event) {
  const auto held = lock();
  event.frame = now();
  control_->events.push(std::move(event));
}

void Mixer::learn_name(std::string_view sound) {
  const auto held = lock();
  control_->sounds.intern(sound);
}

Mixer Mixer::view() const noexcept {
  return Mixer(*parts_);
}

}  // namespace mixtide
