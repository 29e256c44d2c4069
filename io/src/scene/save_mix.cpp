// Saves a mix by replacing only its own text, so that the rest of a file keeps every byte.
#include <fmt/core.h>

#include <mixtide/atomic_file.hpp>
#include "io/src/scene/read_parts.hpp"
#include "io/src/scene/read_scene.hpp"
#include "io/src/scene/schema.hpp"
#include "io/src/scene/write_parts.hpp"

namespace mixtide {
namespace detail::scene {
namespace {

namespace fs = std::filesystem;
using Path = std::vector<std::string_view>;

Path path_to(const fs::path& file, std::string_view key) {
  return is_project(file) ? Path{"features", "audio", key} : Path{key};
}

Result<Json> parse_without_events(std::string_view text) {
  return parse_json(text, [](const Json& /*event*/) {});
}

// The white space that starts the first indented line.
std::string indent_of(std::string_view text) {
  for (auto line = text.find('\n'); line != text.npos; line = text.find('\n', line + 1)) {
    auto first = text.find_first_not_of(" \t", line + 1);
    if (first == text.npos) break;
    if (first > line + 1 && text[first] == '"') return std::string(text.substr(line + 1, first - line - 1));
  }
  return "  ";
}

// Gives the member at `path` a new value, making the objects on the way to it.
Result<> set_member(std::string& text, const Path& path, std::string value, bool only_if_present) {
  auto root = parse_without_events(text);
  if (!root) return root.error();
  const std::string indent = indent_of(text);
  const std::string nested = '\n' + indent;
  std::string outer = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  const Json* object = &*root;
  for (std::size_t depth = 0;; ++depth, outer += indent) {
    if (object->kind != Json::Kind::object) {
      return Error(ErrorCode::bad_file, depth == 0 ? "it does not hold a JSON object"
                                                   : fmt::format("{} is not an object", quote(object->key)));
    }
    const std::string inner_line = outer + indent;
    const Json* member = object->find(path[depth]);
    if (member != nullptr && depth + 1 < path.size()) {
      object = member;
      continue;
    }
    if (member != nullptr) {
      text.replace(member->key_end, member->end - member->key_end,
                   ": " + with_line_starts(value, inner_line));
    } else if (!only_if_present) {
      for (std::size_t inner = path.size() - 1; inner > depth; --inner) {
        value = fmt::format("{{\n{}\"{}\": {}\n}}", indent, path[inner], with_line_starts(value, nested));
      }
      value = with_line_starts(fmt::format("\n\"{}\": {}", path[depth], value), inner_line);
      if (object->items.empty()) {
        text.insert(object->inside, value + outer);
      } else {
        text.insert(object->items.back().end, ',' + value);
      }
    }
    return {};
  }
}

Result<std::string> text_to_edit(const fs::path& file) {
  std::error_code absent;
  if (!fs::is_regular_file(file, absent) || fs::is_empty(file, absent)) {
    return is_project(file) ? "{}\n" : fmt::format("{{\n  \"version\": {}\n}}\n", format_version);
  }
  return read_text(file, {});
}

Mix with_relative_paths(Mix mix, const fs::path& file) {
  fs::path folder = folder_of(file, {});
  for (auto& [name, sound] : mix.sounds) {
    for (std::string& path : sound.files) {
      std::error_code error;
      fs::path relative = fs::absolute(path, error).lexically_normal().lexically_relative(folder);
      if (!relative.empty()) path = relative.generic_string();
    }
  }
  return mix;
}

Result<> edit(std::string& text, const Mix& mix, const fs::path& file) {
  if (!is_project(file)) {
    auto root = parse_without_events(text);
    if (!root) return root.error();
    if (Problems problems; !check_version({*root, problems})) return problems.summary();
  }
  auto parts = write_mix(with_relative_paths(mix, file), indent_of(text));
  if (!parts) return parts.error();
  if (auto set = set_member(text, path_to(file, "buses"), parts->buses, false); !set) return set;
  return set_member(text, path_to(file, "sounds"), parts->sounds, mix.sounds.empty());
}

Result<bool> loses_comments(const fs::path& file) {
  auto text = read_text(file, {});
  auto root = text ? parse_without_events(*text) : text.error();
  if (!root) return false;
  for (std::string_view key : {"buses", "sounds"}) {
    const Json* member = &*root;
    for (auto step : path_to(file, key)) member = member == nullptr ? nullptr : member->find(step);
    if (member == nullptr) continue;
    if (has_comments("{\"\"" + text->substr(member->key_end, member->end - member->key_end) + '}'))
      return true;
  }
  return false;
}

}  // namespace
}  // namespace detail::scene

Result<> save_mix_file(const Mix& mix, const std::filesystem::path& file) {
  return detail::scene::within_memory(file.native(), [&]() -> Result<> {
    auto text = detail::scene::text_to_edit(file);
    if (!text) return text.error();
    if (auto edited = detail::scene::edit(*text, mix, file); !edited) {
      return Error(edited.error().code(),
                   fmt::format("{}: not saved: {}", file.string(), edited.error().message()));
    }
    return write_file_atomically(file, *text);
  });
}

bool saving_loses_comments(const std::filesystem::path& file) {
  auto loses =
      detail::scene::within_memory(file.native(), [&] { return detail::scene::loses_comments(file); });
  return loses && *loses;
}

}  // namespace mixtide
