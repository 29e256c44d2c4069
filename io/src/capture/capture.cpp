#include "io/src/capture/capture.hpp"

#include <algorithm>
#include <utility>

#include "io/src/scene/read_scene.hpp"

namespace mixtide::detail {
namespace {

// The writer looks for work by itself, so that the game's thread need not make a system call to wake it.
constexpr std::chrono::milliseconds poll_interval{50};
// How many changes may wait before a patient game does, and before any other gives the capture up.
constexpr std::size_t patient_backlog = 4096;
constexpr std::size_t longest_backlog = 1U << 18U;

template <class Item>
void move_onto(std::vector<Item>& from, std::vector<Item>& to) {
  std::ranges::move(from, std::back_inserter(to));
  from.clear();
}

}  // namespace

Result<std::unique_ptr<Capture>> Capture::open(const std::filesystem::path& file, const MixerOptions& options,
                                               bool patient) {
  auto created = AtomicFile::create(file);
  if (!created) return created.error();
  return std::make_unique<Capture>(*std::move(created), scene::folder_of(file, {}), options, patient);
}

Capture::Capture(AtomicFile file, std::filesystem::path folder, const MixerOptions& options, bool patient)
    : patient_(patient),
      writer_(std::move(file), std::move(folder), options),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Capture::follow(Mixer& mixer) {
  const auto note_end = [this](const Event& event) {
    if (event.kind == EventKind::voice_ended) ended_.push_back(event.voice.id());
  };
  subscription_ = mixer.observe({.on_event = note_end, .on_update = [this] { send(); }});
}

void Capture::gather(Mixer& mixer, ClipCache& cache) {
  for (Change& change : take_changes(mixer)) {
    if (std::string* file = sound_played(change)) {
      const ClipCache::Entry* entry = file->empty() ? nullptr : &cache.entry(*file);
      if (const Clip clip = std::exchange(change.clip, {})) {
        if (const ClipCache::Entry* cached = cache.find(clip)) entry = cached;
      }
      *file = entry != nullptr && !entry->added ? entry->sound.path.string() : "";
      if (file->empty()) {
        add({.frame = change.frame,
             .gap = entry != nullptr ? "'" + entry->sound.name + "' played from memory, not from a file"
                                     : "a sound with no file played"});
      }
    }
    add(std::move(change));
  }
}

void Capture::add(Change change) {
  if (!abandoned_) gathered_.changes.push_back(std::move(change));
}

void Capture::send() {
  std::unique_lock lock(mutex_);
  if (patient_ && waiting_.size() >= patient_backlog) {
    wake_.notify_all();
    wake_.wait(lock, [&] { return waiting_.size() < patient_backlog; });
  }
  if (waiting_.size() > longest_backlog && !gathered_.changes.empty()) {
    abandoned_ = gathered_.changes.front().frame;
    warning_ = "the capture ends here, because its file could not be written fast enough";
    gathered_.changes = {{.frame = *abandoned_, .gap = *warning_}};
  }
  move_onto(gathered_.changes, waiting_.changes);
  move_onto(gathered_.ended, waiting_.ended);
  if (abandoned_) ended_.clear();
  gathered_.ended.swap(ended_);
}

std::optional<std::string> Capture::take_warning() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(warning_, {});
}

Result<> Capture::write(Batch& batch) {
  for (Change& change : batch.changes) writer_.add(std::move(change));
  for (const VoiceId voice : batch.ended) writer_.forget(voice);
  return writer_.flush();
}

void Capture::run(const std::stop_token& stop) {
  bool failed = false;
  for (Batch batch; !stop.stop_requested(); batch.changes.clear(), batch.ended.clear()) {
    {
      std::unique_lock lock(mutex_);
      wake_.wait_for(lock, stop, poll_interval, [&] { return waiting_.size() >= patient_backlog; });
      std::swap(batch, waiting_);
    }
    wake_.notify_all();
    if (failed) continue;
    if (const Result<> written = write(batch); !written) {
      failed = true;
      const std::scoped_lock lock(mutex_);
      warning_ = "the capture is lost: " + written.error().message();
    }
  }
}

Result<> Capture::finish(Frames frame) {
  send();
  thread_.request_stop();
  thread_.join();
  if (auto written = write(waiting_); !written) return written;
  return writer_.finish(abandoned_.value_or(frame));
}

}  // namespace mixtide::detail
