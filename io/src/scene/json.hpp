// JSON as scenes need it: members in order, each with its place in the text, and long lists read piecemeal.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <mixtide/file_reader.hpp>

namespace mixtide::detail::scene {

struct Json {
  enum class Kind { null, boolean, number, string, list, object };
  Kind kind = Kind::null;
  bool boolean = false;
  float single = 0;  ///< The number rounded once, from its text.
  double number = 0;
  std::optional<std::uint64_t> whole{};  ///< The number exactly, if it was written as plain digits.
  std::string text{};
  std::vector<Json> items{};  ///< Of a list or an object.
  std::string key{};          ///< Its name in the object that holds it.
  std::size_t key_end = 0;    ///< Byte offsets: just past the key, past an opening bracket, past the value.
  std::size_t inside = 0;
  std::size_t end = 0;

  /// An object's member, or null.
  const Json* find(std::string_view name) const;
};

/// Takes each entry of the top-level "events" list, which then stays out of the tree.
using EventSink = std::function<void(const Json&)>;

/// Parses JSON with comments. Refuses repeated keys and deep nesting. The error starts with line and column.
Result<Json> parse_json(std::string_view text, const EventSink& on_event = {});

/// A JSON string; nothing if `text` is not UTF-8.
std::optional<std::string> exact_string(std::string_view text);
/// A JSON string in which bytes that are not UTF-8 are replaced.
std::string json_string(std::string_view text);

/// A whole file, up to limits::scene_bytes.
Result<std::string> read_text(const std::filesystem::path& file, const FileReader& reader);

/// Whether a file is an Estella project, which keeps its mix in features.audio.
bool is_project(const std::filesystem::path& file);

/// Runs `work`, and turns running out of memory into an error about `subject`.
template <class Work>
auto within_memory(std::string_view subject, const Work& work) -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return Error(ErrorCode::limit, std::string(subject) + ": too large for the memory available");
  }
}

}  // namespace mixtide::detail::scene
