#pragma once

#include <stdexcept>
#include <string>
#include <type_traits>

#include <mixtide/result.hpp>

namespace mixtide::detail::panel {

/// The HTTP statuses that a request can fail with.
enum class Status {
  bad_request = 400,
  forbidden = 403,
  not_found = 404,
  conflict = 409,
  length_required = 411,
  too_large = 413,
  refused = 422,
  internal = 500,
  unavailable = 503,
};

/// Ends a request. The server catches it, and answers with its status and message.
struct Refusal : std::runtime_error {
  Refusal(Status why, const std::string& message) : std::runtime_error(message), status(why) {}
  Status status;
};

/// A result's value, or else its error as a Refusal.
template <class T>
T or_refuse(Result<T>&& result, Status status = Status::refused) {
  if (!result) throw Refusal(status, result.error().message());
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

}  // namespace mixtide::detail::panel
