#include "tools/panel/src/document/sound_watch.hpp"

#include <mixtide/audio_reader.hpp>
#include "io/src/internal/paths.hpp"
#include "tools/panel/src/document/mix_folder.hpp"

namespace mixtide::detail::panel {

void SoundWatch::try_to_open(const std::string& path) {
  problems_.erase(path);
  auto file = open_file(path_of(path));
  if (file && !named_like_a_sound(path_of(path))) return;
  const auto reader = file ? AudioReader::open(*std::move(file), path) : file.error();
  if (!reader) problems_[path] = reader.error().message();
}

std::vector<std::string> SoundWatch::look(const std::set<std::string>& named,
                                          const std::set<std::string>& others) {
  std::set<std::string> paths = named;
  paths.insert(others.begin(), others.end());
  std::vector<std::string> renewed;
  for (const std::string& path : paths) {
    const FileStamp now = stamp_of(path_of(path));
    const auto [file, added] = files_.try_emplace(path, Stamps{now, now});
    Stamps& stamps = file->second;
    if (added && looked_ && named.contains(path)) try_to_open(path);
    if (std::exchange(stamps.seen, now) != now || std::exchange(stamps.known, now) == now) continue;
    ++versions_[path];
    renewed.push_back(path);
    try_to_open(path);
  }
  // A sound file that is no longer named keeps its stamps, since the engine may still have it cached.
  std::erase_if(problems_, [&](const auto& entry) {
    return !paths.contains(entry.first) && files_.erase(entry.first) > 0;
  });
  looked_ = true;
  return renewed;
}

}  // namespace mixtide::detail::panel
