#pragma once

#include <concepts>
#include <cstdint>
#include <memory>

#include <mixtide/export.h>

namespace mixtide {

namespace detail {
struct Access;
}

/// The function that Mixer::together(), at() or sync() runs. It only refers to it, and so allocates nothing.
class Calls {
 public:
  template <std::invocable Function>
  Calls(Function&& function) noexcept  // NOLINT(bugprone-forwarding-reference-overload)
      : function_(const_cast<void*>(reinterpret_cast<const void*>(std::addressof(function)))),
        run_([](void* it) { (*reinterpret_cast<std::remove_reference_t<Function>*>(it))(); }) {}
  /// Runs it.
  void run() const { run_(function_); }

 private:
  void* function_;
  void (*run_)(void*);
};

/// The calls that one Mixer::at() or Mixer::sync() has put off: a small copyable handle. Dropping it cancels
/// nothing.
class MIXTIDE_API Cue {
 public:
  /// A handle onto nothing.
  Cue() = default;

  /// Takes back the calls, as if they had never been made; their plays end as `stopped`. False if it is too
  /// late, or if there is nothing to take back.
  bool cancel() const;
  /// Never reused by its mixer; 0 for an empty handle.
  std::uint64_t id() const noexcept { return id_; }

  bool operator==(const Cue&) const = default;

 private:
  friend struct detail::Access;
  std::uint64_t mixer_ = 0;
  std::uint64_t id_ = 0;
};

}  // namespace mixtide
