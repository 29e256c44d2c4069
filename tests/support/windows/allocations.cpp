// The linker sends the calls of all that is linked statically through these, the C++ library's among them.
#include "tests/support/allocations.hpp"

#include <malloc.h>

#include <atomic>
#include <cstdint>

namespace {

// Not thread_local, whose first use on a thread calls malloc.
extern "C" __declspec(dllimport) unsigned long __stdcall GetCurrentThreadId();
struct Totals {
  std::atomic<unsigned long> thread;
  mixtide::test::HeapUse use;
};
Totals threads[4096];
std::atomic<std::size_t> bytes_held;

mixtide::test::HeapUse& totals() {
  const unsigned long id = GetCurrentThreadId();
  for (std::size_t i = id / 4;; ++i) {
    Totals& place = threads[i % std::size(threads)];
    if (unsigned long owner = 0; place.thread == id || place.thread.compare_exchange_strong(owner, id))
      return place.use;
  }
}

void* counted(void* memory) {
  ++totals().allocations;
  if (memory != nullptr) bytes_held += _msize(memory);
  return memory;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,performance-no-int-to-ptr)
extern "C" {
void* __real_malloc(size_t);
void* __real_calloc(size_t, size_t);
void* __real_realloc(void*, size_t);
void __real_free(void*);

void* __wrap_malloc(size_t size) {
  return counted(__real_malloc(size));
}
void* __wrap_calloc(size_t count, size_t size) {
  return counted(__real_calloc(count, size));
}
void* __wrap_realloc(void* memory, size_t size) {
  if (memory != nullptr) bytes_held -= _msize(memory);
  return counted(__real_realloc(memory, size));
}
void __wrap_free(void* memory) {
  if (memory == nullptr) return;
  ++totals().frees;
  bytes_held -= _msize(memory);
  __real_free(memory);
}

// The aligned pair is called through the import table. The block's own address is kept before its user's
// part.
void* (*__wrap___imp__aligned_malloc)(size_t, size_t) = [](size_t size, size_t alignment) -> void* {
  void* block = __wrap_malloc(size + alignment + sizeof block);
  if (block == nullptr) return nullptr;
  const auto past = reinterpret_cast<std::uintptr_t>(block) + sizeof block;
  auto** memory = reinterpret_cast<void**>((past + alignment - 1) / alignment * alignment);
  memory[-1] = block;
  return static_cast<void*>(memory);
};
void (*__wrap___imp__aligned_free)(void*) = [](void* memory) {
  if (memory != nullptr) __wrap_free(static_cast<void**>(memory)[-1]);
};
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,performance-no-int-to-ptr)

namespace mixtide::test {

HeapUse heap_use() noexcept {
  return totals();
}

std::size_t heap_bytes() noexcept {
  return bytes_held;
}

}  // namespace mixtide::test
