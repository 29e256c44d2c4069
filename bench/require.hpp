// A benchmark that finds something wrong throws, and so fails instead of reporting a figure.
#pragma once

#include <fmt/core.h>

#include <stdexcept>

#include <mixtide/result.hpp>

namespace mixtide::bench {

template <class... Arguments>
void require(bool holds, fmt::format_string<Arguments...> complaint, Arguments&&... arguments) {
  if (!holds) throw std::runtime_error(fmt::format(complaint, std::forward<Arguments>(arguments)...));
}

/// The value of a success.
template <class T>
T need(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message());
  return *std::move(result);
}

inline void need(const Result<>& result) {
  if (!result) throw std::runtime_error(result.error().message());
}

}  // namespace mixtide::bench
