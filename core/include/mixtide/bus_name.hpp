#pragma once

#include <array>
#include <string>
#include <string_view>

namespace mixtide {

/// A bus's name inside an options struct. It owns its text, yet allocates only past 64 bytes, so that options
/// can be both kept and built afresh for every play.
class BusName {
 public:
  /// No name: the default bus.
  BusName() noexcept {}  // NOLINT(modernize-use-equals-default): "= default" would clear the buffer
  /// Copies the name.
  BusName(std::string_view name) {
    if (name.size() > short_.size()) {
      long_ = name;
    } else {
      short_size_ = name.copy(short_.data(), short_.size());
    }
  }
  BusName(const char* name) : BusName(std::string_view(name)) {}
  BusName(const std::string& name) : BusName(std::string_view(name)) {}
  BusName(const BusName& other) : BusName(other.view()) {}
  BusName& operator=(const BusName& other) {
    if (this == &other) return *this;
    long_ = other.long_;
    short_size_ = other.view().copy(short_.data(), other.short_size_);
    return *this;
  }
  ~BusName() = default;

  /// The name, valid while this object is.
  std::string_view view() const noexcept {
    return long_.empty() ? std::string_view(short_.data(), short_size_) : std::string_view(long_);
  }
  /// True when no bus is named.
  bool empty() const noexcept { return view().empty(); }
  bool operator==(const BusName& other) const noexcept { return view() == other.view(); }

 private:
  std::array<char, 64> short_;
  std::size_t short_size_ = 0;
  std::string long_;
};

}  // namespace mixtide
