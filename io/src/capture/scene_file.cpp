#include "io/src/capture/scene_file.hpp"

#include <algorithm>

namespace mixtide::detail {
namespace {

// Either of the last two takes the place of the first.
constexpr std::string_view open_end = "\n]}//";
constexpr std::string_view separator = ",\n   ";
constexpr std::string_view closed_end = "\n]\n}\n";

/// Ends `text`, which goes at `offset`, so that its open end lies within one page.
std::string ended(std::string text, std::uint64_t offset) {
  while ((offset + text.size()) % 4096 + open_end.size() > 4096) text += ' ';
  return text.append(open_end);
}

}  // namespace

Result<> SceneFile::write_at(std::uint64_t offset, std::string_view text) {
  return file_.write_at(offset, std::as_bytes(std::span(text)));
}

// In these, once one write has failed, every later one does too.

Result<> SceneFile::start(std::string head, std::string_view first_event) {
  set_head(std::move(head));
  file_.write(ended("\n  \"events\": [\n    " + std::string(first_event), size()));
  return file_.publish();
}

Result<> SceneFile::set_head(std::string head) {
  head.resize(head_bytes, ' ');
  return write_at(0, head);
}

Result<> SceneFile::append(std::span<const std::string> events) {
  if (events.empty()) return {};
  const std::uint64_t end = size();
  std::string text;
  for (const std::string& event : events)
    text.append(text.empty() ? "" : separator).append(" ").append(event);
  text = ended(std::move(text), end);
  std::string hidden = text;
  std::ranges::replace(hidden, '\n', ' ');
  write_at(end, hidden);
  write_at(end - open_end.size(), separator);
  return write_at(end, text);
}

Result<> SceneFile::finish() {
  write_at(size() - closed_end.size(), closed_end);
  return file_.commit();
}

}  // namespace mixtide::detail
