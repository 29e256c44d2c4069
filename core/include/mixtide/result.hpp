#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace mixtide {

/// The kind of a failure, for code that reacts to it. Later releases may add kinds.
enum class ErrorCode {
  invalid_argument,  ///< A value that makes no sense, such as NaN or a routing cycle.
  not_found,         ///< No such file, bus or device.
  bad_file,          ///< A file that cannot be read, is damaged, or is not of a supported format.
  limit,             ///< Past one of mixtide::limits, or out of memory.
  output,            ///< A file could not be written.
  device,            ///< A sound device, or the panel's port, could not be opened.
  cancelled,         ///< The caller asked for the work to stop.
};

/// Why a call failed.
class Error {
 public:
  /// `message` names the place and the cause.
  Error(ErrorCode code, std::string message) : code_(code), message_(std::move(message)) {}
  /// The kind of failure.
  ErrorCode code() const noexcept { return code_; }
  /// UTF-8 text fit to show to a person.
  const std::string& message() const noexcept { return message_; }

 private:
  ErrorCode code_;
  std::string message_;
};

/// A value, or the error that stood in its way. Test it before reading either.
template <class T = void>
class Result {
 public:
  /// A success.
  Result(T value) : state_(std::in_place_index<0>, std::move(value)) {}
  /// A failure.
  Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

  /// True on success.
  explicit operator bool() const noexcept { return state_.index() == 0; }
  /// The value of a success.
  T& operator*() & { return std::get<0>(state_); }
  const T& operator*() const& { return std::get<0>(state_); }
  T&& operator*() && { return std::get<0>(std::move(state_)); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  /// The error of a failure.
  const Error& error() const { return std::get<1>(state_); }

 private:
  std::variant<T, Error> state_;
};

/// The result of a call that gives no value.
template <>
class Result<void> {
 public:
  /// A success.
  Result() = default;
  /// A failure.
  Result(Error error) : error_(std::move(error)) {}

  /// True on success.
  explicit operator bool() const noexcept { return !error_; }
  /// The error of a failure.
  const Error& error() const { return error_.value(); }

 private:
  std::optional<Error> error_;
};

}  // namespace mixtide
