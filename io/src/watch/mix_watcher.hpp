#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include <mixtide/mixer.hpp>
#include <mixtide/scene.hpp>
#include "io/src/internal/mix_files.hpp"
#include "io/src/platform/system_file.hpp"

namespace mixtide::detail {

/// Reads a mix file on a thread of its own whenever it, or a mix that it includes, has been saved.
///
/// It looks at the files by name, 40 times a second. Unlike the system's notifications, that works the same
/// for every way of saving, through links, and on shared folders.
class MixWatcher {
 public:
  /// `scene` is what the file gave when it was applied. Its files are found on disk under `root`, and opened
  /// with `reader` if there is one. `saves` is MixFiles::saves().
  MixWatcher(const Scene& scene, const std::filesystem::path& root, FileReader reader, int saves);
  ~MixWatcher();

  /// Game thread: applies the latest save, if there is a new one, and gives the events that tell of it.
  std::vector<Event> update(Mixer& mixer, MixFiles& mixes);

 private:
  struct Version {
    Mix mix;
    SceneSettings settings;
  };
  struct Reading {
    Result<Version> version;
    bool saved;  ///< False for the first, which is only there to catch a save made while the watch began.
    int saves;   ///< Those of the engine's own that it is sure to have seen.
  };

  void run();
  std::vector<FileStamp> look() const;
  Result<Version> read();

  const std::filesystem::path file_;
  const std::filesystem::path root_;
  const FileReader reader_;
  SceneSettings settings_;                    // The game thread's own.
  std::vector<std::filesystem::path> files_;  // The watching thread's own.
  std::atomic<int> saves_;                    // As update() last saw them.
  std::mutex mutex_;
  std::condition_variable wake_;
  bool closing_ = false;
  std::vector<Reading> readings_;  // At most the latest good one, and then the latest bad one.
  std::thread thread_;
};

}  // namespace mixtide::detail
