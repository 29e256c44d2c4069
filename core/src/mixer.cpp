// The one place that knows both threads' halves: it builds them around their link.
#include <fmt/core.h>

#include <cstring>

#include <bit>
#include <new>

#include "core/src/access.hpp"
#include "core/src/control/control.hpp"
#include "core/src/params/settings.hpp"
#include "core/src/render/render_core.hpp"
#include "dsp/base/bus_kernels.hpp"
#include "dsp/base/simd.hpp"
#include "dsp/base/spectrum.hpp"

namespace mixtide {
namespace detail {

struct MixerParts {
  MixerParts(MixerOptions options, const MixerSetup& setup)
      : link(options, setup.journal),
        core(link, options, setup.hrtf),
        control(std::move(options), link, core, setup) {
    control.limiter_delay = core.latency();
    core.drain();
  }
  MixerParts(const MixerParts&) = delete;
  MixerParts& operator=(const MixerParts&) = delete;
  // Handles go stale first, since the game's destructors that run from here may use them.
  ~MixerParts() { registry::leave(control.key); }

  Link link;
  RenderCore core;
  Renderer renderer = Access::renderer(core);
  Control control;
  std::unique_ptr<SoundLibrary> library;  // Last, so that it goes first: it may own the thread that renders.
};

}  // namespace detail

namespace {

Result<> check(const MixerOptions& options) {
  if (options.quantum < dsp::min_quantum || options.quantum > dsp::max_quantum ||
      !std::has_single_bit(static_cast<unsigned>(options.quantum))) {
    return Error(ErrorCode::invalid_argument,
                 fmt::format("quantum is {}; it must be a power of two from {} to {}", options.quantum,
                             dsp::min_quantum, dsp::max_quantum));
  }
  Result<> result;
  const auto check_setting = [&](const detail::Param& setting, const auto& given) {
    const double value = detail::to_number(given);
    if (!result || (detail::valid(given) && !(value < setting.low || value > setting.high))) return;
    result = setting.high == detail::unbounded
                 ? Error(ErrorCode::invalid_argument, fmt::format("{} cannot be {}", setting.key, value))
                 : Error(ErrorCode::limit, fmt::format("{} is {}; the limit is {} to {}", setting.key, value,
                                                       setting.low, setting.high));
  };
  for_each_row(detail::mixer_settings,
               [&](const auto& setting) { check_setting(setting, setting.field(options)); });
  for_each_row(detail::space_settings,
               [&](const auto& setting) { check_setting(setting, setting.field(options.space)); });
  return result;
}

}  // namespace

Mixer detail::Access::mixer(std::unique_ptr<MixerParts>&& parts) noexcept {
  return Mixer(std::move(parts));
}

Result<Mixer> detail::create_mixer(MixerOptions options, const MixerSetup& setup) {
  if (auto checked = check(options); !checked) return checked.error();
  if (options.speakers == Speakers::automatic) options.speakers = Speakers::stereo;
  dsp::choose_simd_target();
  try {
    auto parts = std::make_unique<MixerParts>(std::move(options), setup);
    parts->control.key = registry::enter(parts->control);
    if (parts->control.key != 0) return Access::mixer(std::move(parts));
    return Error(ErrorCode::limit, fmt::format("there is a limit of {} mixers at once", limits::mixers));
  } catch (const std::bad_alloc&) {
    return Error(ErrorCode::limit, "there is not enough memory for a mixer with that many voices");
  }
}

Result<Mixer> Mixer::create(MixerOptions options, std::unique_ptr<SoundLibrary> library) {
  Result<Mixer> mixer = detail::create_mixer(std::move(options), {library.get()});
  if (mixer) mixer->parts_->library = std::move(library);
  return mixer;
}

Mixer::Mixer(std::unique_ptr<detail::MixerParts> parts) noexcept
    : parts_(std::move(parts)), control_(&parts_->control) {}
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
  const auto held = control_->lock();
  auto subscription = std::make_shared<const Observer>(std::move(observer));
  control_->observers.emplace_back(subscription);
  return subscription;
}

Frames Mixer::now() const noexcept {
  return control_->clock();
}

Frames Mixer::latency() const noexcept {
  return parts_->core.latency();
}

const MixerOptions& Mixer::options() const noexcept {
  return control_->options;
}

MixerStats Mixer::stats() const {
  const auto held = control_->enter();
  control_->collect();
  const detail::Link& link = parts_->link;
  MixerStats stats = control_->totals;
  stats.voices = static_cast<int>(control_->voices.live().size());
  stats.mixed_voices = link.mixed_voices.get();
  stats.virtual_voices = link.virtual_voices.get();
  stats.ringing = link.ringing.get();
  stats.synced = control_->timeline.synced();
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
  for (std::size_t i = 0; i < samples.size(); i += 2, at += 2) {
    const std::uint64_t pair = parts_->link.history[at % ring / 2].get();
    std::memcpy(&samples[i], &pair, sizeof pair);
  }
  dsp::byte_spectrum(samples, bins);
  return {};
}

std::unique_lock<std::recursive_mutex> detail::lock(const Mixer& mixer) {
  return Access::control(mixer).lock();
}

void detail::set_output_clock(Mixer& mixer, OutputClock clock) {
  const auto held = lock(mixer);
  Access::control(mixer).output_clock = std::move(clock);
}

void detail::post_event(Mixer& mixer, Event event) {
  const auto held = lock(mixer);
  event.frame = mixer.now();
  Access::control(mixer).events.push(std::move(event));
}

std::shared_ptr<const void> detail::hold_name(Mixer& mixer, std::string_view sound) {
  const auto held = lock(mixer);
  return std::make_shared<const SoundRef>(Access::control(mixer).sounds.intern(sound));
}

void detail::settle(Mixer& mixer) {
  Control& control = Access::control(mixer);
  const auto held = control.enter();
  if (control.sounds.take_unsettled() && control.outbox.drain()) control.collect();
}

}  // namespace mixtide
