#pragma once

#include <map>
#include <unordered_map>

#include <mixtide/scene.hpp>
#include "io/src/scene/values.hpp"
#include "io/src/scene/verbs.hpp"
#include "io/web/module/library.hpp"

namespace mixtide::web {

/// The mixer in the worklet. It carries out the page's calls, and tells the page what comes of them.
///
/// A call is one line of JSON. It holds an `event` of a scene, so that a new key or verb there needs nothing
/// here, or else the name of a `call`. With a `ticket`, the page is told its result.
class Host final : private detail::scene::Verbs {
 public:
  /// Opens the mixer. Only then may anything else be called.
  Result<> open(const SceneSettings& settings, const OutputFormat& output);
  /// Makes calls, up to the end of `lines` or of the `at`, `sync` or `together` that they are in.
  void run(std::string_view& lines);
  /// Tells events, and the results of loads.
  void update();

  Mixer& mixer() const override { return *mixer_; }
  Library& library() const { return *library_; }
  /// The page's number for a voice, or 0.
  int number_of(const Voice& voice) const;
  /// The voices that have not ended, by the page's numbers.
  const std::unordered_map<int, Voice>& voices() const { return voices_; }

 private:
  using Node = detail::scene::Node;
  /// Loads that the page waits for. It holds their clips until the page lets go.
  struct Holding {
    std::vector<Clip> clips;
    std::size_t settled = 0;
    bool done = false;
  };

  Result<std::string> make(const Node& call, std::string_view& lines);
  Result<std::string> make_event(const Node& call, const Node& event);
  Result<std::string> make_load(std::string_view name, const Node& call);
  Result<std::string> make_sync(const Node& call, std::string_view& lines);
  Result<std::string> make_edit(std::string_view name, const Node& call);
  std::vector<std::string> files_of(const std::string& sound) const;
  Clip preload_file(const std::string& sound, const std::string& file, bool urgent, Storage storage);
  void tell_event(const Event& event, int voice) const;

  std::string name_of(const std::string& sound) const override { return sound; }
  Voice voice_named(const std::string& id) const override;
  std::optional<Frames> start_of(std::optional<Seconds> start, std::optional<Seconds> late) const override;
  void played(Voice voice, const std::string& id, const std::string& sound, std::string_view bus) override;
  void preload(const std::string& name) override;
  void unload(const std::string& name) override;
  void report(const Error& error) const override { failure_ = error; }

  mutable std::optional<Mixer> mixer_;
  mutable std::optional<Library> library_;
  std::unordered_map<int, Voice> voices_;
  std::unordered_map<VoiceId, int> numbers_;
  std::map<int, Holding> holdings_;
  std::multimap<Frames, std::pair<int, Cue>> cues_;  // By their frames, so that past ones can go.
  std::optional<Frames> start_;                      // Of the play being made.
  std::optional<Error> refusal_;                     // Of the sync whose calls are being passed over.
  mutable std::optional<Error> failure_;             // Of the event being made.
};

}  // namespace mixtide::web
