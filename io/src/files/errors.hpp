// Errors that name their file.
#pragma once

#include <exception>
#include <new>
#include <string>
#include <string_view>

#include <mixtide/result.hpp>

namespace mixtide::detail {

inline std::string about(std::string_view name, std::string_view cause) {
  return std::string(name).append(": ").append(cause);
}

inline Error about(std::string_view name, const Error& error) {
  return {error.code(), about(name, error.message())};
}

/// Runs `work`, which may call the game's code, and turns an exception into an error of kind `code`.
template <class Work>
auto without_exceptions(ErrorCode code, std::string_view name, const Work& work) -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return Error(ErrorCode::limit, about(name, "out of memory"));
  } catch (const std::exception& exception) {
    return Error(code, about(name, exception.what()));
  } catch (...) {
    return Error(code, about(name, "an unknown exception was thrown"));
  }
}

}  // namespace mixtide::detail
