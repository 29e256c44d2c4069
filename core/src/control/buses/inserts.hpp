#pragma once

#include <unordered_map>

#include "core/src/internal/bus_model.hpp"
#include "core/src/link/bus_edit.hpp"

namespace mixtide::detail {

/// Makes the renderer's objects for effects.
class InsertFactory {
 public:
  explicit InsertFactory(const Dimensions& size) : size_(size) {}

  /// Gives `change` the chain for the effects that it says. They take over the state of those on `present`,
  /// which may be null.
  void make_chain(BusChange& change, const BusRecord* present);

 private:
  std::shared_ptr<Insert> make(const Effect& effect);

  Dimensions size_;
  std::uint64_t made_ = 0;
  // A custom effect that comes back while the renderer is still fading it out must not be prepared again.
  std::unordered_map<const CustomEffect*, std::weak_ptr<Insert>> customs_;
};

}  // namespace mixtide::detail
