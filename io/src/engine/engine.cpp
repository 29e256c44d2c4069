// Opening an engine, its output, and its mix file.
#include <system_error>

#include <mixtide/scene.hpp>

#include "io/src/build_options.hpp"
#include "io/src/capture/capture.hpp"
#include "io/src/engine/engine_services.hpp"
#include "io/src/engine/settings.hpp"
#include "io/src/internal/engine_ref.hpp"
#include "io/src/internal/paths.hpp"
#include "io/src/internal/sofa.hpp"
#include "io/src/watch/mix_watcher.hpp"

namespace mixtide {
namespace {

Result<> check_capture(const EngineOptions& options, const Scene& scene) {
  for (const std::filesystem::path& file : scene.files) {
    std::error_code missing;
    if (!std::filesystem::equivalent(file, options.capture, missing)) continue;
    return Error(ErrorCode::invalid_argument,
                 detail::text_of(options.capture) + ": the capture would replace the mix");
  }
  return {};
}

Error no_device() {
  return {ErrorCode::device, "the engine was not opened with a device for its output"};
}

}  // namespace

Engine::Engine(Mixer mixer, std::unique_ptr<detail::EngineServices> services)
    : Mixer(std::move(mixer)), services_(std::move(services)) {
  services_->engine = this;
}

Engine::Engine(Engine&& other) noexcept
    : Mixer(static_cast<Mixer&&>(other)), services_(std::move(other.services_)) {
  if (services_) services_->engine = this;
}

Engine& Engine::operator=(Engine&& other) noexcept {
  // The old services go first, while their mixer is still here.
  services_ = std::move(other.services_);
  Mixer::operator=(static_cast<Mixer&&>(other));
  if (services_) services_->engine = this;
  return *this;
}

Engine::~Engine() = default;

detail::EngineRef::EngineRef(Engine& engine) noexcept : address_(&EngineServices::of(engine).engine) {}

Result<Engine> Engine::open(EngineOptions options) {
  return detail::EngineServices::open(std::move(options), detail::Scheduler::system(), nullptr);
}

Result<Engine> detail::EngineServices::open(EngineOptions options, Scheduler& scheduler, Drivers* drivers) {
  if (options.output == Output::device && !with_device)
    return with_device.left_out("using a sound device", ErrorCode::device);
  Scene scene;
  if (!options.mix.empty()) {
    auto read = read_mix(options.mix, options.root, options.file_reader);
    if (!read) return read.error();
    scene = *std::move(read);
    options = with_settings(std::move(options), scene.settings);
  }

  MixerSetup setup{.lockstep = options.output == Output::offline, .journal = !options.capture.empty()};
  if (options.hrtf) {
    options.hrtf = options.root / *options.hrtf;
    auto hrtf = read_sofa(*options.hrtf, options.file_reader);
    if (!hrtf) return hrtf.error();
    setup.hrtf = *std::move(hrtf);
  }
  MixerOptions settings = mixer_options(options);
  const int rate = settings.rate;
  std::unique_ptr<EngineServices> owned;
  if (auto checked = check_capture(options, scene); !checked) return checked.error();
  try {
    owned = std::make_unique<EngineServices>(options, rate, scheduler);
  } catch (const std::system_error& refused) {
    return Error(ErrorCode::limit, std::string("cannot start a worker thread: ") + refused.what());
  }
  EngineServices& services = *owned;
  setup.library = &services;
  auto mixer = create_mixer(std::move(settings), setup);
  if (!mixer) return mixer.error();
  Engine engine(*std::move(mixer), std::move(owned));
  if (!options.mix.empty()) {
    if (auto loaded = services.load_mix(scene, options.mix, Seconds{0}); !loaded) return loaded.error();
  }

  if (options.output == Output::device) {
    auto device = DeviceOutput::open(engine.renderer(), {options.device, options.buffer, rate}, drivers);
    if (!device) return device.error();
    services.device = *std::move(device);
  } else if (auto set = engine.renderer().set_output(
                 {rate, options.channels != 0 ? options.channels : channels_of(engine.speakers())});
             !set) {
    return set.error();
  }
  if (options.capture.empty()) return engine;
  // Last, so that an engine that fails to open replaces no earlier capture.
  auto capture = Capture::open(options.capture, {engine.options(), options.hrtf},
                               options.output == Output::offline, scheduler);
  if (!capture) return capture.error();
  services.record(*std::move(capture));
  return engine;
}

void Engine::render(std::span<float> samples) noexcept {
  if (services_->output == Output::device) return std::fill(samples.begin(), samples.end(), 0.0f);
  Renderer& audio = renderer();
  const std::size_t channels = audio.output().channels;
  if (services_->output == Output::host) {
    return services_->load_meter.time(samples.size() / channels, [&] { audio.render(samples); });
  }

  const auto held = detail::lock(*this);
  services_->load_meter.time(samples.size() / channels, [&] {
    while (!samples.empty()) {
      const int buffered = audio.buffered_frames();
      if (buffered == 0 || audio.output().rate != options().rate) services_->streamer.refill_all();
      const std::size_t piece =
          std::min(samples.size(), (buffered > 0 ? buffered : options().quantum) * channels);
      audio.render(samples.first(piece));
      samples = samples.subspan(piece);
    }
  });
}

Result<> Engine::load_mix(const std::filesystem::path& file, Over over) {
  const auto scene = detail::EngineServices::read_mix(file, services_->root, services_->file_reader);
  if (!scene) return scene.error();
  std::unique_ptr<detail::MixWatcher> old_watch;  // Outlives the lock.
  const auto held = detail::lock(*this);
  auto loaded = services_->load_mix(*scene, file, over);
  if (!loaded) return loaded.error();
  old_watch = *std::move(loaded);
  return {};
}

Result<> Engine::save_mix(const std::filesystem::path& file) const {
  detail::MixFiles& files = services_->mix_files;
  const std::filesystem::path place = files.locate(file);
  const auto change = [&]() -> Result<detail::scene::MixChange> {
    const auto held = detail::lock(*this);
    const auto now = detail::scene::fit_to_save(mix(), place);
    return now ? files.change_to_save(place, *now) : now.error();
  }();
  if (!change) return change.error();
  // Outside the lock, so that other threads' calls do not wait for the disk.
  std::vector<detail::scene::Conflict> conflicts;
  if (auto saved = save_change(*change, files.root(), conflicts); !saved) return saved;
  const auto held = detail::lock(*this);
  return files.saved(*change);
}

std::filesystem::path Engine::mix_file() const {
  const auto held = detail::lock(*this);
  return services_->mix_files.current();
}

DeviceStatus Engine::device_status() const {
  return services_->device ? services_->device->status() : DeviceStatus{.load = services_->load_meter.load()};
}

Result<> Engine::switch_device(const std::string& device) {
  return services_->device ? services_->device->switch_to(device) : no_device();
}

void Engine::suspend_device() {
  if (services_->device) services_->device->suspend();
}

void Engine::resume_device() {
  if (services_->device) services_->device->resume();
}

}  // namespace mixtide
