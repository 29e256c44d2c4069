// The boundary between the module and its JavaScript. The worklet and the worker each have an instance of
// their own.
#pragma once

#include <cstddef>
#include <string_view>

#if defined(__wasm__)
#define MIXTIDE_TO_SCRIPT(name) extern "C" [[clang::export_name(#name)]]
#define MIXTIDE_FROM_SCRIPT(name) extern "C" [[clang::import_module("script"), clang::import_name(#name)]]
#else
// The linter reads these files as native code.
#define MIXTIDE_TO_SCRIPT(name) extern "C"
#define MIXTIDE_FROM_SCRIPT(name) extern "C"
#endif

/// Hands over one JSON object: for the page from the worklet, and as a call's result in the worker.
MIXTIDE_FROM_SCRIPT(tell) void script_tell(const char* json, std::size_t size);

namespace mixtide::web {

inline void tell(std::string_view json) {
  script_tell(json.data(), json.size());
}

/// The bytes that JavaScript has written at the place that its `inbox` call gave.
std::string_view received();

}  // namespace mixtide::web
