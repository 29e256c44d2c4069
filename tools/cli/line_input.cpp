#include "tools/cli/line_input.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <string_view>
#include <utility>

namespace mixtide::cli {

std::vector<std::string> LineInput::read(std::chrono::milliseconds patience) {
  std::vector<std::string> lines;
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
  if (poll(&input, 1, static_cast<int>(patience.count())) <= 0) return lines;
  std::array<char, 16384> bytes;
  const ssize_t count = ::read(STDIN_FILENO, bytes.data(), bytes.size());
  if (count < 0 && (errno == EINTR || errno == EAGAIN)) return lines;
  ended_ = count <= 0;
  for (char byte : std::string_view(bytes.data(), ended_ ? 0 : count)) {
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
