#include "io/src/watch/problem_lines.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/src/scene/json.hpp"
#include "io/src/scene/values.hpp"

namespace mixtide::detail {
namespace {

using scene::Json;

/// The innermost value under `json` that the place at the start of `message` leads to, or null.
const Json* follow(const Json& json, const std::string& place, std::string_view message) {
  for (std::size_t i = 0; i < json.items.size(); ++i) {
    const Json& item = json.items[i];
    const std::string inner = json.kind == Json::Kind::list ? fmt::format("{}[{}]", place, i)
                                                            : scene::member_place(place, item.key);
    if (!message.starts_with(inner) || message.find_first_of(":.[", inner.size()) != inner.size()) continue;
    const Json* deeper = follow(item, inner, message);
    return deeper != nullptr ? deeper : &item;
  }
  return nullptr;
}

std::string with_line(std::string message, const std::filesystem::path& file, const FileReader& reader) {
  const std::string start = file.string() + ": ";
  if (!message.starts_with(start)) return message;
  const auto text = scene::read_text(file, reader);
  if (!text) return message;
  const auto json = scene::parse_json(*text);
  const Json* value = json ? follow(*json, "", std::string_view(message).substr(start.size())) : nullptr;
  if (value == nullptr) return message;
  // Each of these lies just past something, so the byte before it is the one that counts.
  const std::size_t offset = !value->key.empty() ? value->key_end
                             : value->inside > 0 ? value->inside
                                                 : value->end;
  const std::string_view before = std::string_view(*text).substr(0, std::max<std::size_t>(offset, 1) - 1);
  return message.insert(start.size(), fmt::format("line {}, ", 1 + std::ranges::count(before, '\n')));
}

}  // namespace

std::string problems_with_lines(const scene::LoadedScene& loaded, const FileReader& reader) {
  constexpr std::size_t shown = 3;
  const std::vector<Error>& errors = loaded.problems.errors;
  std::string text;
  for (std::size_t i = 0; i < std::min(shown, errors.size()); ++i) {
    std::string message = errors[i].message();
    for (const std::filesystem::path& file : loaded.scene.files)
      message = with_line(std::move(message), file, reader);
    text += (i == 0 ? "" : "; ") + message;
  }
  return errors.size() > shown ? fmt::format("{}; and {} more", text, errors.size() - shown) : text;
}

}  // namespace mixtide::detail
