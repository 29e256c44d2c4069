#pragma once

#include <condition_variable>
#include <thread>

#include "tools/panel/src/document/document.hpp"
#include "tools/panel/src/document/recovery.hpp"
#include "tools/panel/src/document/sound_watch.hpp"
#include "tools/panel/src/json.hpp"
#include "tools/panel/src/live/game_side.hpp"

namespace mixtide::detail::panel {

/// Ties the documents to the engine and to the disk. Its calls are for the server's threads, which it lets in
/// one at a time, and a thread of its own follows the files. Failures are thrown as Refusals.
class Editor {
 public:
  explicit Editor(GameSide& game);
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;
  ~Editor();

  /// Lets `act` use the open document, and gives the revision that follows. With `given`, the engine gets
  /// those edits in place of what `act` does to the buses. In a `drag`, the edits reach the disk a little
  /// later.
  std::uint64_t work(const std::function<void(Document&)>& act, std::optional<PlainBuses> given = {},
                     bool drag = false);
  /// Within work(): merges what the file holds now.
  void reload(Document& document);
  void save();
  /// Restores or discards what earlier panels left unsaved.
  void recover(bool restore);

  /// The entries that have changed after that revision.
  Json describe(std::uint64_t since);
  /// The document's keys of `GET state`. It waits for no other call.
  Json status() const;
  /// Its parameters, snapshots and the sounds that those drive. It waits for no other call either.
  std::vector<EntryKey> state_names() const;
  /// Files to follow beside those that the document names.
  void watch_too(std::set<std::string> paths);

 private:
  struct Sheet {
    Document document;
    Recovery recovery;
  };

  void follow_game();
  void hear(const std::filesystem::path& file, const Proposal& proposal);
  Mix for_engine(const Entries& entries) const;
  void merge_disk(Document& document);
  void tell_engine_of_file(Document& document, const Entries& before);
  void look_at_files();
  void publish();
  void run();

  GameSide& game_;
  std::mutex mutex_;  // Of all down to the next.
  std::shared_ptr<const OpenMix> open_;
  std::map<std::filesystem::path, Sheet> sheets_;  // Each mix that has been open, with its edits.
  Sheet* sheet_ = nullptr;
  std::optional<PlainBuses> given_;
  std::string timeline_;  // What tells the events that are playing from others.
  std::optional<SceneSettings> first_settings_;
  bool settings_differ_ = false;
  std::string warned_;
  SoundWatch sound_watch_;
  std::optional<std::set<std::string>> paths_;  // Those of the document; empty once it has changed.
  std::vector<std::string> renewed_;
  Entries published_;
  std::map<EntryKey, std::uint64_t> changed_at_;
  std::uint64_t revision_ = 0;

  mutable std::mutex brief_;  // Of the rest, and never held for long.
  Json status_;
  std::vector<EntryKey> state_names_;
  std::set<std::string> other_paths_;
  bool closing_ = false;
  std::condition_variable wake_;
  std::thread thread_;
};

}  // namespace mixtide::detail::panel
