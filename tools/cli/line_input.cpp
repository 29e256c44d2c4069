#include "tools/cli/line_input.hpp"

#include <utility>

#include "tools/cli/system.hpp"

namespace mixtide::cli {

std::vector<std::string> LineInput::read(std::chrono::milliseconds patience) {
  std::vector<std::string> lines;
  const std::optional<std::string> bytes = read_input(patience);
  ended_ = !bytes;
  for (const char byte : bytes.value_or("")) {
    if (byte == '\n') {
      lines.push_back(std::exchange(partial_, {}));
    } else if (partial_.size() <= longest_line) {
      partial_ += byte;
    }
  }
  if (ended_ && !partial_.empty()) lines.push_back(std::exchange(partial_, {}));
  return lines;
}

}  // namespace mixtide::cli
