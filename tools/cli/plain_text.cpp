#include "tools/cli/plain_text.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace mixtide::cli {

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<unsigned char>(text[i]);
    // U+0080..U+009F are control codes too.
    bool two_bytes = byte == 0xC2 && i + 1 < text.size() && (text[i + 1] & 0xE0) == 0x80;
    if (two_bytes) byte = static_cast<unsigned char>(text[++i]);
    if (two_bytes || byte < ' ' || byte == 0x7F) {
      shown += fmt::format("\\u{:04x}", byte);
    } else {
      shown += text[i];
    }
  }
  return shown;
}

std::string valid_utf8(std::string_view text) {
  return nlohmann::json::parse(
      nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace mixtide::cli
