// Peers are loaded at run time, so that any may be absent and two versions of one can run side by side.
#pragma once

#include <dlfcn.h>

#include <string>

#include "bench/require.hpp"

namespace mixtide::bench {

/// Stays loaded until the process ends.
class PeerLibrary {
 public:
  /// A library kept `apart` gets its own copies of all that it links, such as a newer C++ runtime.
  explicit PeerLibrary(const std::string& file, bool apart = false)
      : handle_(apart ? dlmopen(LM_ID_NEWLM, file.c_str(), RTLD_NOW) : dlopen(file.c_str(), RTLD_NOW)) {
    if (handle_ == nullptr) throw std::runtime_error(dlerror());
  }

  template <class Function>
  Function* find(const char* name) const {
    void* address = dlsym(handle_, name);
    require(address != nullptr, "the library has no {}", name);
    return reinterpret_cast<Function*>(address);
  }

 private:
  void* handle_;
};

/// In a struct that has a PeerLibrary `library`, a member that is called like the function it is named after.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define PEER_FUNCTION(name) decltype(::name)* name = library.find<decltype(::name)>(#name)

}  // namespace mixtide::bench
