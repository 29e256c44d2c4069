// Reads standard input a line at a time, without ever holding up playback.
#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace mixtide::cli {

class LineInput {
 public:
  /// Bytes. A longer line is given cut to one more than this.
  static constexpr std::size_t longest_line = 1U << 20U;

  /// The lines completed by whatever arrives within `patience`.
  std::vector<std::string> read(std::chrono::milliseconds patience);
  bool ended() const { return ended_; }

 private:
  std::string partial_;
  bool ended_ = false;
};

}  // namespace mixtide::cli
