#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <mixtide/limits.hpp>

namespace mixtide {

/// A copy of a bus's output or of a voice, taken after its gains, into a bus.
struct Send {
  std::string to{};
  float gain = 1;  ///< 0..16.

  bool operator==(const Send&) const = default;
};

/// A voice's sends. They lie in the object itself, so that options with them can be built for every play.
class Sends {
 public:
  /// None are given, which leaves them to the sound definition. An empty list is a list, and overrides it.
  Sends() noexcept {}  // NOLINT(modernize-use-equals-default): "= default" would clear the room for four
  /// More than limits::sends_per_voice make the call that gets them fail.
  Sends(std::span<const Send> sends) : size_(sends.size()) {
    std::copy_n(sends.begin(), kept(), items_.emplace().begin());
  }
  Sends(std::initializer_list<Send> sends) : Sends(std::span(sends.begin(), sends.size())) {}
  Sends(const std::vector<Send>& sends) : Sends(std::span(sends)) {}

  /// Whether a list is given.
  explicit operator bool() const noexcept { return items_.has_value(); }
  /// How many were given.
  std::size_t size() const noexcept { return size_; }
  /// Those of them that are within the limit.
  const Send* begin() const noexcept { return items_ ? items_->data() : nullptr; }
  const Send* end() const noexcept { return begin() + kept(); }

  bool operator==(const Sends&) const = default;

 private:
  std::size_t kept() const noexcept { return std::min<std::size_t>(size_, limits::sends_per_voice); }

  std::size_t size_ = 0;
  std::optional<std::array<Send, limits::sends_per_voice>> items_;
};

}  // namespace mixtide
