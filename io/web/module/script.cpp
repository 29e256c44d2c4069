#include "io/web/module/script.hpp"

#include <new>
#include <vector>

namespace mixtide::web {
namespace {

std::vector<char> inbox;  // On the heap, and so aligned for samples.
std::size_t filled = 0;

}  // namespace

std::string_view received() {
  return {inbox.data(), filled};
}

/// Room for the next call's bytes, or null if there is none.
MIXTIDE_TO_SCRIPT(inbox) char* open_inbox(std::size_t size) {
  try {
    if (size >= inbox.size()) inbox.resize(size + 1);
    filled = size;
    return inbox.data();
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

}  // namespace mixtide::web
