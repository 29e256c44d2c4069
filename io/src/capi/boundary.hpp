// Turns results and exceptions into C's codes, and keeps the message for mixtide_last_error().
#pragma once

#include <mixtide/c/base.h>

#include <string_view>
#include <type_traits>
#include <utility>

#include <mixtide/result.hpp>
#include <mixtide/units.hpp>

namespace mixtide::detail::capi {

/// Records a failure without allocating, and gives `code`. `message` must be a literal.
mixtide_result fail(mixtide_result code, const char* message) noexcept;

/// Abandons the call in hand, which then fails with this code and message.
[[noreturn]] void refuse(mixtide_result code, std::string_view message);
[[noreturn]] void refuse(const Error& error);
[[noreturn]] void refuse_null(const char* name);
/// The same for a bus, sound or clip that is not there.
[[noreturn]] void refuse_unknown(const char* kind, const char* name);

/// Records the exception being handled, and gives its code.
mixtide_result report_exception() noexcept;

/// A success's value.
template <class T>
T unwrap(Result<T> result) {
  if (!result) refuse(result.error());
  return *std::move(result);
}
inline void unwrap(const Result<>& result) {
  if (!result) refuse(result.error());
}

/// An argument that may not be null.
template <class T>
T* need(T* pointer, const char* name) {
  if (pointer == nullptr) refuse_null(name);
  return pointer;
}

/// Runs the body of a call that gives a result. The body gives one too, or nothing for success.
template <class Body>
mixtide_result guard(Body body) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return MIXTIDE_OK;
    } else {
      return body();
    }
  } catch (...) {
    return report_exception();
  }
}

/// Runs the body of a call that gives a value, which is `otherwise` on failure.
template <class T, class Body>
T guard_value(T otherwise, Body body) noexcept {
  guard([&] { otherwise = body(); });
  return otherwise;
}

/// NaN is passed on, for the call to refuse.
inline Over to_over(double seconds) noexcept {
  return seconds < 0 ? Over{} : Seconds{seconds};
}

}  // namespace mixtide::detail::capi
