#include "io/src/capi/boundary.hpp"

#include <fmt/core.h>

#include <new>
#include <stdexcept>
#include <string>

#include <mixtide/version.hpp>

namespace mixtide::detail::capi {
namespace {

struct Refusal {
  mixtide_result code;
};

thread_local const char* last_error = "";

void remember(std::string_view message) noexcept {
  thread_local std::string kept;
  try {
    last_error = kept.assign(message).c_str();
  } catch (const std::bad_alloc&) {
    last_error = "out of memory";
  }
}

mixtide_result to_result(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_argument: return MIXTIDE_ERROR_INVALID_ARGUMENT;
    case ErrorCode::not_found: return MIXTIDE_ERROR_NOT_FOUND;
    case ErrorCode::bad_file: return MIXTIDE_ERROR_BAD_FILE;
    case ErrorCode::limit: return MIXTIDE_ERROR_LIMIT;
    case ErrorCode::output: return MIXTIDE_ERROR_OUTPUT;
    case ErrorCode::device: return MIXTIDE_ERROR_DEVICE;
    case ErrorCode::cancelled: return MIXTIDE_ERROR_CANCELLED;
  }
  return MIXTIDE_ERROR_UNEXPECTED;
}

}  // namespace

mixtide_result fail(mixtide_result code, const char* message) noexcept {
  last_error = message;
  return code;
}

void refuse(mixtide_result code, std::string_view message) {
  remember(message);
  throw Refusal{code};
}

void refuse(const Error& error) {
  refuse(to_result(error.code()), error.message());
}

void refuse_null(const char* name) {
  refuse(MIXTIDE_ERROR_INVALID_ARGUMENT, fmt::format("{} is NULL", name));
}

void refuse_unknown(const char* kind, const char* name) {
  refuse(MIXTIDE_ERROR_NOT_FOUND, fmt::format("there is no {} named \"{}\"", kind, name));
}

mixtide_result report_exception() noexcept {
  try {
    throw;
  } catch (const Refusal& refusal) {
    return refusal.code;
  } catch (const std::bad_alloc&) {
    return fail(MIXTIDE_ERROR_LIMIT, "out of memory");
  } catch (const std::exception& exception) {
    remember(exception.what());
    return MIXTIDE_ERROR_UNEXPECTED;
  } catch (...) {
    return fail(MIXTIDE_ERROR_UNEXPECTED, "a callback threw an exception");
  }
}

}  // namespace mixtide::detail::capi

const char* mixtide_last_error() {
  return mixtide::detail::capi::last_error;
}

const char* mixtide_result_name(mixtide_result result) {
  switch (result) {
    case MIXTIDE_OK: return "ok";
    case MIXTIDE_ERROR_INVALID_ARGUMENT: return "invalid argument";
    case MIXTIDE_ERROR_NOT_FOUND: return "not found";
    case MIXTIDE_ERROR_BAD_FILE: return "bad file";
    case MIXTIDE_ERROR_LIMIT: return "past a limit";
    case MIXTIDE_ERROR_OUTPUT: return "output failed";
    case MIXTIDE_ERROR_DEVICE: return "device failed";
    case MIXTIDE_ERROR_CANCELLED: return "cancelled";
    case MIXTIDE_ERROR_STALE: return "stale handle";
    case MIXTIDE_ERROR_UNEXPECTED: return "unexpected failure";
    default: return "unknown";
  }
}

const char* mixtide_version() {
  return mixtide::version();
}

const char* mixtide_simd_target() {
  return mixtide::simd_target();
}
