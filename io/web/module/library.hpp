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
  Clip compressed_clip(std::string_view name) override { return load(name, true, Storage::compressed); }
  Stream stream(std::string_view name) override;
  Clip response(std::string_view name) override;
  Stream stream_of(const Clip& clip) override;
  void update() override;

  /// A load that is not `urgent` waits for those that are.
  Clip load(std::string_view name, bool urgent, Storage storage = Storage::decoded);
  /// Loads `url` as the clip `name`, which stays until it is unloaded.
  Clip add(std::string_view name, std::string_view url, Storage storage);
  /// Past the cache, which may hold it folded to stereo, unless it was added.
  Clip load_response(std::string_view name);
  /// Takes what has come from the worker, and asks for what is needed next.
  void pump();

  detail::ClipCache cache;
  /// What response() can give, since it cannot wait for a load. By the page's numbers.
  std::map<int, std::pair<std::string, Clip>> responses;

 private:
  /// The worker keeps a URL's bytes while any file has it open, so a compressed clip holds on to its own.
  struct CompressedFile {
    std::string url;
    std::unique_ptr<RemoteFile> file{};
  };
  struct Load {
    Load(std::string_view sound, std::string_view url, bool hurried, Storage storage);
    /// Whether it is to end as a compressed clip. Its file must have been opened.
    bool compresses() const;
    int piece_frames() const;

    std::string name;
    std::unique_ptr<RemoteFile> file;
    std::shared_ptr<CompressedFile> compressed;
    bool urgent;
    bool is_response = false;
    ClipBuilder builder;
    Frames filled = 0;
  };
  struct Feed {
    Stream stream;
    const RemoteFile* file;  ///< The stream's decoder owns it.
  };

  Result<> take_piece(Load& load) const;

  std::optional<Mixer>& mixer_;
  std::list<Load> loads_;
  std::vector<Feed> feeds_;
};

}  // namespace mixtide::web
