#pragma once

#include <list>
#include <map>

#include <mixtide/mixer.hpp>
#include "io/src/engine/clip_cache.hpp"
#include "io/web/module/remote_file.hpp"

namespace mixtide::web {

/// The worklet's clips and streams, which it fills with what the worker decodes. Names are URLs.
class Library final : public SoundLibrary {
 public:
  /// `mixer` is to be made before the first call.
  Library(std::optional<Mixer>& mixer, std::optional<std::size_t> budget);

  Clip clip(std::string_view name) override { return load(name, true); }
  Stream stream(std::string_view name) override;
  Clip response(std::string_view name) override;
  void update() override;

  /// A load that is not `urgent` waits for those that are.
  Clip load(std::string_view name, bool urgent);
  /// Loads `url` as the clip `name`, which stays until it is unloaded.
  Clip add(std::string_view name, std::string_view url);
  /// Stops a file's voices, and frees its clip once they have faded.
  void unload(std::string_view name);
  void unload_all();
  /// Takes what has come from the worker, and asks for what is needed next.
  void pump();

  detail::ClipCache cache;
  /// What response() can give, since it cannot wait for a load. By the page's numbers.
  std::map<int, std::pair<std::string, Clip>> responses;

 private:
  struct Load {
    Load(std::string_view sound, std::string_view url, bool hurried)
        : name(sound), file(url), urgent(hurried) {}
    std::string name;
    RemoteFile file;
    bool urgent;
    ClipBuilder builder;
    Frames filled = 0;
  };
  struct Feed {
    Stream stream;
    const RemoteFile* file;  ///< The stream's decoder owns it.
  };

  static Result<> take_piece(Load& load);

  std::optional<Mixer>& mixer_;
  std::list<Load> loads_;
  std::vector<Feed> feeds_;
};

}  // namespace mixtide::web
