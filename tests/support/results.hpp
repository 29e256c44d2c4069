// Unwraps results in tests.
#pragma once

#include <stdexcept>
#include <utility>

#include <mixtide/result.hpp>

namespace mixtide::test {

/// The value of a result that must have succeeded; otherwise the test fails with the error's message.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message());
  return *std::move(result);
}
inline void must(const Result<>& result) {
  if (!result) throw std::runtime_error(result.error().message());
}

/// The message of a result that should have failed.
template <class T>
std::string failure(const Result<T>& result) {
  return result ? "(it succeeded)" : result.error().message();
}

}  // namespace mixtide::test
