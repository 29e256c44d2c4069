#include "io/src/watch/mix_watcher.hpp"

#include <utility>

#include "io/src/internal/paths.hpp"
#include "io/src/platform/platform.hpp"
#include "io/src/scene/read_scene.hpp"
#include "io/src/watch/mix_difference.hpp"

namespace mixtide::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds look_interval{25};
// A file that is missing, empty or cut short may be half way through a save. It counts as broken only once it
// has stayed as it is for this many looks.
constexpr int looks_until_broken = 6;

Event kept_old_mix(const std::string& cause) {
  return {.message = "the mix stays as it was: " + cause};
}

/// So that the watch goes on if the game changes its working folder.
fs::path anchored(const fs::path& path) {
  std::error_code no_working_folder;
  return path.is_absolute() ? path : fs::current_path(no_working_folder) / path;
}

}  // namespace

MixWatcher::MixWatcher(const Scene& scene, const fs::path& root, FileReader reader, int saves)
    : file_(reader ? scene.files.front() : anchored(scene.files.front())),
      root_(anchored(root)),
      reader_(std::move(reader)),
      settings_(scene.settings),
      files_{file_},
      saves_(saves),
      thread_(start_quiet_thread("mixtide-watch", [this] { run(); })) {}

MixWatcher::~MixWatcher() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

std::vector<FileStamp> MixWatcher::look() const {
  std::vector<FileStamp> stamps;
  stamps.reserve(files_.size());
  for (const fs::path& file : files_) stamps.push_back(stamp_of(root_ / file));
  return stamps;
}

Result<MixWatcher::Version> MixWatcher::read() {
  try {
    auto loaded = scene::load_scene(file_, reader_, true);
    if (!loaded) return loaded.error();
    files_ = loaded->scene.files;
    if (!loaded->problems.errors.empty()) return loaded->problems.summary(3, "; ");
    return Version{std::move(loaded->scene.mix), loaded->scene.settings};
  } catch (const std::exception& thrown) {
    return Error(ErrorCode::bad_file, text_of(file_) + ": " + thrown.what());
  }
}

void MixWatcher::run() {
  std::optional<std::vector<FileStamp>> reported;
  std::vector<FileStamp> last;
  int still = 0;
  int saves = saves_;
  for (;;) {
    if (saves != saves_) {
      saves = saves_;
      last.clear();
      reported.emplace();
    }
    const std::vector<FileStamp> stamps = look();
    still = stamps == std::exchange(last, stamps) ? still + 1 : 0;
    // Waiting for one still look also outlasts the file system's clock tick, in which two writes look alike.
    if (stamps != reported && (still == 1 || still == looks_until_broken)) {
      Result<Version> version = read();
      // The stamps also differ if the file has come to include other mixes, which are then read again.
      if (look() == stamps && (version || still == looks_until_broken)) {
        const std::scoped_lock lock(mutex_);
        std::erase_if(readings_, [&](const Reading& earlier) { return version || !earlier.version; });
        readings_.push_back({std::move(version), reported.has_value(), saves});
        reported = stamps;
      }
    }
    std::unique_lock lock(mutex_);
    if (wake_.wait_for(lock, look_interval, [this] { return closing_; })) return;
  }
}

std::vector<Event> MixWatcher::update(Mixer& mixer, MixFiles& mixes) {
  std::vector<Reading> readings;
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) readings.swap(readings_);
  std::vector<Event> events;
  saves_ = mixes.saves();
  for (auto& [version, saved, saves] : readings) {
    // One from before the engine's own save would undo that, so the file is read again.
    if (saves != saves_) continue;
    if (!version) {
      events.push_back(kept_old_mix(version.error().message()));
      continue;
    }
    const Result<bool> changed = mixes.reload(mixer, version->mix);
    if (!changed) {
      events.push_back(kept_old_mix(text_of(file_) + ": " + changed.error().message()));
      continue;
    }
    if (!saved && !*changed && version->settings == settings_) continue;
    for (const std::string& key : changed_settings(settings_, version->settings)) {
      events.push_back({.message = text_of(file_) + ": a change to \"" + key +
                                   "\" takes effect only when the engine is next opened"});
    }
    settings_ = version->settings;
    events.push_back({.kind = EventKind::mix_reloaded, .message = "reloaded " + text_of(file_)});
  }
  return events;
}

}  // namespace mixtide::detail
