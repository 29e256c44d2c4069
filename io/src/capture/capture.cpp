#include "io/src/capture/capture.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "core/src/params/effect_params.hpp"
#include "io/src/internal/paths.hpp"
#include "io/src/internal/scene_files.hpp"
#include "io/src/scene/read_scene.hpp"

namespace mixtide::detail {
namespace {

// The writer looks for work by itself, so that the game's thread need not make a system call to wake it.
constexpr std::chrono::milliseconds poll_interval{50};
// How many changes may wait before a patient game does, and before any other gives the capture up.
constexpr std::size_t patient_backlog = 4096;
constexpr std::size_t longest_backlog = 1U << 18U;
constexpr const char* too_slow = "the capture ends here, because its file could not be written fast enough";

template <class Item>
void move_onto(std::vector<Item>& from, std::vector<Item>& to) {
  std::ranges::move(from, std::back_inserter(to));
  from.clear();
}

}  // namespace

Result<std::unique_ptr<Capture>> Capture::open(const std::filesystem::path& file,
                                               const CapturedOptions& options, bool patient,
                                               Scheduler& scheduler) try {
  auto created = AtomicFile::create(file);
  if (!created) return created.error();
  auto capture =
      std::make_unique<Capture>(*std::move(created), scene::folder_of(file, {}), options, patient, scheduler);
  if (auto started = capture->writer_.start(); !started) return started.error();
  capture->worker_->wake();
  return capture;
} catch (const std::system_error& refused) {
  return Error(ErrorCode::limit, std::string("cannot start a thread for the capture: ") + refused.what());
}

Capture::Capture(AtomicFile file, std::filesystem::path folder, const CapturedOptions& options, bool patient,
                 Scheduler& scheduler)
    : patient_(patient), rate_(options.mixer.rate), writer_(std::move(file), std::move(folder), options) {
  worker_.emplace(scheduler, "mixtide-capture", [this] {
    write();
    return poll_interval;
  });
}

void Capture::follow(Mixer& mixer) {
  const auto note_end = [this](const Event& event) {
    if (event.kind == EventKind::voice_ended) ended_.push_back(event.voice.id());
  };
  subscription_ = mixer.observe({.on_event = note_end, .on_update = [this] { send(); }});
}

void Capture::gather(Mixer& mixer, ClipCache& cache) {
  gathered_.frame = mixer.now();
  for (Change& change : take_changes(mixer)) {
    for (std::string* file : files_played(change)) {
      const ClipCache::Entry* entry = file->empty() ? nullptr : &cache.entry(*file);
      if (const Clip clip = std::exchange(change.clip, {})) {
        if (const ClipCache::Entry* cached = cache.find(clip)) entry = cached;
      }
      *file = entry != nullptr && !entry->added ? text_of(entry->sound.path) : "";
      if (file->empty()) {
        add({.frame = change.frame,
             .gap = entry != nullptr ? "'" + entry->sound.name + "' played from memory, not from a file"
                                     : "a sound with no file played"});
      }
    }
    if (auto* buses = change.what ? std::get_if<action::Buses>(&*change.what) : nullptr) {
      for (BusSettings& edit : buses->edits) find_responses(edit, change.frame, cache);
    }
    add(std::move(change));
  }
}

void Capture::find_responses(BusSettings& edit, Frames frame, ClipCache& cache) {
  scene::for_each_file(edit, [&](std::string& file) {
    const ClipCache::Entry& entry = cache.entry(file);
    if (entry.added)
      add({.frame = frame, .gap = "the response '" + file + "' came from memory, not from a file"});
    file = entry.added ? "" : text_of(entry.sound.path);
  });
  if (edit.effects) std::erase_if(*edit.effects, lives_in_code);
}

void Capture::add(Change change) {
  if (!gathered_.abandoned) gathered_.changes.push_back(std::move(change));
}

void Capture::send() {
  std::unique_lock lock(mutex_);
  if (waiting_.size() > longest_backlog && !gathered_.changes.empty()) {
    waiting_.abandoned = gathered_.abandoned = gathered_.changes.front().frame;
    gathered_.changes.clear();
    warning_ = too_slow;
  }
  move_onto(gathered_.changes, waiting_.changes);
  move_onto(gathered_.ended, waiting_.ended);
  waiting_.frame = gathered_.frame;
  if (gathered_.abandoned) ended_.clear();
  gathered_.ended.swap(ended_);
  // Offline, the clock can run far ahead of the worker.
  if (!patient_ || (waiting_.size() < patient_backlog && waiting_.frame - waited_at_ < rate_ / 2)) return;
  waited_at_ = waiting_.frame;
  lock.unlock();
  write();
}

std::optional<std::string> Capture::take_warning() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(warning_, {});
}

void Capture::write() {
  const std::scoped_lock writing(writing_);
  batch_.changes.clear();
  batch_.ended.clear();
  {
    const std::scoped_lock lock(mutex_);
    if (waiting_.size() == 0 && waiting_.frame == batch_.frame && !waiting_.abandoned) return;
    std::swap(batch_, waiting_);
    waiting_.frame = batch_.frame;
    waiting_.abandoned.reset();
  }
  if (!written_) return;
  for (Change& change : batch_.changes) writer_.add(std::move(change));
  for (const VoiceId voice : batch_.ended) writer_.forget(voice);
  if (batch_.abandoned) writer_.cut(*batch_.abandoned, too_slow);
  written_ = writer_.flush(batch_.frame);
  if (written_) return;
  const std::scoped_lock lock(mutex_);
  warning_ = "the capture ends here: " + written_.error().message();
}

Result<> Capture::finish(Frames frame) {
  worker_.reset();
  gathered_.frame = frame;
  send();
  write();
  return written_ ? writer_.finish() : written_;
}

}  // namespace mixtide::detail
