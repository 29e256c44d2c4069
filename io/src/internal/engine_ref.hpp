#pragma once

#include <mixtide/engine.hpp>

namespace mixtide::detail {

/// Finds an engine wherever it has been moved to, for as long as it is open.
class MIXTIDE_API EngineRef {
 public:
  explicit EngineRef(Engine& engine) noexcept;
  Engine& operator*() const noexcept { return **address_; }
  Engine* operator->() const noexcept { return *address_; }

 private:
  Engine* const* address_;
};

}  // namespace mixtide::detail
