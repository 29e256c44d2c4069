// Counts the calling thread's use of the heap.
#pragma once

#include <cstddef>

namespace mixtide::test {

struct HeapUse {
  std::size_t allocations = 0;
  std::size_t frees = 0;
};

/// Totals for this thread so far. They cover malloc as well as operator new, under sanitizers too.
HeapUse heap_use() noexcept;

/// What `work` adds to them.
template <class Work>
HeapUse heap_use_of(Work&& work) {
  const HeapUse before = heap_use();
  work();
  const HeapUse after = heap_use();
  return {after.allocations - before.allocations, after.frees - before.frees};
}

/// Bytes that the whole process has allocated and not freed.
std::size_t heap_bytes() noexcept;

}  // namespace mixtide::test
