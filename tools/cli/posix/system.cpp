#include "tools/cli/system.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>

namespace mixtide::cli {

std::vector<std::string> arguments_of(int argc, char** argv) {
  return {argv, argv + argc};
}

void prepare_console() {}

bool errors_go_to_terminal() {
  return isatty(STDERR_FILENO) != 0;
}

std::optional<std::string> read_input(std::chrono::milliseconds patience) {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
  if (poll(&input, 1, static_cast<int>(patience.count())) <= 0) return "";
  std::array<char, 16384> bytes;
  const ssize_t count = ::read(STDIN_FILENO, bytes.data(), bytes.size());
  if (count < 0 && (errno == EINTR || errno == EAGAIN)) return "";
  if (count <= 0) return std::nullopt;
  return std::string(bytes.data(), count);
}

std::filesystem::path make_private_folder(const std::filesystem::path& parent, const std::string& stem,
                                          std::error_code& error) {
  std::string folder = parent / (stem + "XXXXXX");
  error.assign(mkdtemp(folder.data()) == nullptr ? errno : 0, std::generic_category());
  return folder;
}

}  // namespace mixtide::cli
