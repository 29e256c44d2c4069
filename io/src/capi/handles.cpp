#include "io/src/capi/handles.hpp"

#include <atomic>

#include "io/src/capi/boundary.hpp"

namespace mixtide::detail::capi {

std::uint64_t Handles::next() noexcept {
  static std::atomic<std::uint64_t> last{0};
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

void Handles::refuse_stale() {
  refuse(MIXTIDE_ERROR_STALE, "the handle was released, or is not one of this kind from this engine");
}

std::unique_lock<std::mutex> Handles::lock() const {
  return shared_ ? std::unique_lock(mutex_) : std::unique_lock<std::mutex>();
}

void Handles::insert(std::uint64_t handle, const Entry& entry) {
  const auto held = lock();
  entries_.emplace(handle, entry);
}

std::shared_ptr<void> Handles::look_up(std::uint64_t handle, const std::type_info& kind) const {
  const auto held = lock();
  const auto found = entries_.find(handle);
  return found != entries_.end() && *found->second.kind == kind ? found->second.object : nullptr;
}

void Handles::erase(std::uint64_t handle) {
  const auto held = lock();
  entries_.erase(handle);
}

}  // namespace mixtide::detail::capi
