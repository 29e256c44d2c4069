#include "tests/support/allocations.hpp"

#include <malloc.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define MIXTIDE_SANITIZER_HEAP
#endif
#endif

namespace {
thread_local mixtide::test::HeapUse totals;
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the runtimes choose these names
#ifdef MIXTIDE_SANITIZER_HEAP
#include <sanitizer/allocator_interface.h>

extern "C" {
[[gnu::visibility("default")]] void __sanitizer_malloc_hook(const volatile void*, size_t) {
  ++totals.allocations;
}
[[gnu::visibility("default")]] void __sanitizer_free_hook(const volatile void*) {
  ++totals.frees;
}
}
#elif defined(__EMSCRIPTEN__)
// Its malloc can be replaced, and then serves operator new too.
#include <emscripten/heap.h>

extern "C" {
void* malloc(size_t size) {
  ++totals.allocations;
  return emscripten_builtin_malloc(size);
}
void free(void* memory) {
  if (memory != nullptr) ++totals.frees;
  emscripten_builtin_free(memory);
}
}
#elif !defined(MIXTIDE_REALTIME_SANITIZER)
// These stand in front of glibc's own, for every library in the process. They would hide malloc from
// RealtimeSanitizer, so under it nothing is counted, and the sanitizer does the watching.
#pragma GCC visibility push(default)
extern "C" {
void* __libc_malloc(size_t);
void* __libc_calloc(size_t, size_t);
void* __libc_realloc(void*, size_t);
void* __libc_memalign(size_t, size_t);
void __libc_free(void*);

void* malloc(size_t size) noexcept {
  ++totals.allocations;
  return __libc_malloc(size);
}
void* calloc(size_t count, size_t size) noexcept {
  ++totals.allocations;
  return __libc_calloc(count, size);
}
void* realloc(void* memory, size_t size) noexcept {
  ++totals.allocations;
  return __libc_realloc(memory, size);
}
void* aligned_alloc(size_t alignment, size_t size) noexcept {
  ++totals.allocations;
  return __libc_memalign(alignment, size);
}
void free(void* memory) noexcept {
  if (memory != nullptr) ++totals.frees;
  __libc_free(memory);
}
}
#pragma GCC visibility pop
#endif
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace mixtide::test {

HeapUse heap_use() noexcept {
  return totals;
}

std::size_t heap_bytes() noexcept {
#ifdef MIXTIDE_SANITIZER_HEAP
  return __sanitizer_get_current_allocated_bytes();
#elif defined(__EMSCRIPTEN__)
  return mallinfo().uordblks;
#else
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
#endif
}

}  // namespace mixtide::test
