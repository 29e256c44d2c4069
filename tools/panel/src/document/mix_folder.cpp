#include "tools/panel/src/document/mix_folder.hpp"

#include <algorithm>

#include <mixtide/audio_reader.hpp>
#include "core/src/params/param.hpp"
#include "io/src/internal/paths.hpp"
#include "tools/panel/src/refusal.hpp"

namespace mixtide::detail::panel {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_files = 10'000;
constexpr std::size_t most_files_seen = 200'000;

bool lies_under(const fs::path& folder, const fs::path& file) {
  const fs::path way = real_path(file).lexically_relative(real_path(folder));
  return !way.empty() && *way.begin() != "..";
}

void visit_paths(Json& value, bool is_path, const std::function<void(std::string&)>& act) {
  if (value.is_string() && is_path) act(value.get_ref<std::string&>());
  if (!value.is_structured()) return;
  for (auto item = value.begin(); item != value.end(); ++item) {
    const std::string_view key = value.is_object() ? std::string_view(item.key()) : "";
    visit_paths(*item, is_path || key == "files" || key == "file" || key == "intro" || key == "layers", act);
  }
}

bool may_have_paths(const EntryKey& key) {
  return key.part == "buses" || key.part == "sounds";
}

}  // namespace

void for_each_path(Json& value, const std::function<void(std::string&)>& act) {
  visit_paths(value, false, act);
}

std::set<std::string> paths_in(const Entries& entries) {
  std::set<std::string> paths;
  for (const auto& [key, text] : entries) {
    Json value = may_have_paths(key) ? Json::parse(text) : Json();
    for_each_path(value, [&](const std::string& path) { paths.insert(path); });
  }
  return paths;
}

Entries with_paths(Entries entries, const std::function<fs::path(const fs::path&)>& respell) {
  for (auto& [key, text] : entries) {
    if (!may_have_paths(key)) continue;
    Json value = Json::parse(text);
    for_each_path(value, [&](std::string& path) { path = text_of(respell(path_of(path))); });
    text = json_text(value);
  }
  return or_refuse(scene::entries_of(or_refuse(scene::mix_of(entries))));
}

std::string admitted_path(const fs::path& folder, const std::string& name,
                          const std::function<bool(const std::string&)>& named) {
  const fs::path file = (folder / path_of(name)).lexically_normal();
  if (named(text_of(file))) return text_of(file);
  if (folder.empty() || name.find('\0') != name.npos || !lies_under(folder, file))
    throw Refusal(Status::forbidden, name + ": only a file under the mix's folder can be added");
  or_refuse(AudioReader::open(file));
  return text_of(file);
}

bool named_like_a_sound(const fs::path& file) {
  constexpr auto endings =
      words(".wav", ".wave", ".aif", ".aiff", ".aifc", ".flac", ".ogg", ".oga", ".opus", ".mp3");
  std::string ending = text_of(file.extension());
  for (char& c : ending) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return std::ranges::count(endings, ending) > 0;
}

std::vector<std::string> sound_files_under(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  std::size_t seen = 0;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error),
       end;
       entry != end && names.size() < most_files && ++seen < most_files_seen; entry.increment(error)) {
    if (text_of(entry->path().filename()).starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (named_like_a_sound(entry->path()) && entry->is_regular_file(error) &&
               (!entry->is_symlink(error) || lies_under(folder, entry->path()))) {
      names.push_back(text_of(entry->path().lexically_relative(folder)));
    }
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace mixtide::detail::panel
