#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <typeinfo>
#include <unordered_map>

namespace mixtide::detail::capi {

/// The objects that a C caller holds by number. No number comes twice in a process, so a released handle, one
/// of another kind and one of another engine are all stale. No object's code runs under the table's lock.
class Handles {
 public:
  /// Unless `shared` between threads, it takes no lock.
  explicit Handles(bool shared) : shared_(shared) {}

  /// A number for add().
  static std::uint64_t next() noexcept;

  template <class T>
  std::uint64_t add(std::shared_ptr<T> object, std::uint64_t handle = next()) {
    insert(handle, {&typeid(T), std::move(object)});
    return handle;
  }
  /// Null for a stale handle. Allocates nothing.
  template <class T>
  std::shared_ptr<T> find(std::uint64_t handle) const {
    return std::static_pointer_cast<T>(look_up(handle, typeid(T)));
  }
  /// Refuses a stale handle.
  template <class T>
  std::shared_ptr<T> at(std::uint64_t handle) const {
    auto object = find<T>(handle);
    if (!object) refuse_stale();
    return object;
  }
  /// Takes the object out. Refuses a stale handle.
  template <class T>
  std::shared_ptr<T> release(std::uint64_t handle) {
    auto object = at<T>(handle);
    erase(handle);
    return object;
  }

  [[noreturn]] static void refuse_stale();

 private:
  struct Entry {
    const std::type_info* kind;
    std::shared_ptr<void> object;
  };

  std::unique_lock<std::mutex> lock() const;
  void insert(std::uint64_t handle, const Entry& entry);
  std::shared_ptr<void> look_up(std::uint64_t handle, const std::type_info& kind) const;
  void erase(std::uint64_t handle);

  bool shared_;
  mutable std::mutex mutex_;
  std::unordered_map<std::uint64_t, Entry> entries_;
};

}  // namespace mixtide::detail::capi
