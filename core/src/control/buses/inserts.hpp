#pragma once

#include <unordered_map>

#include <mixtide/sound_library.hpp>
#include "core/src/internal/bus_model.hpp"
#include "core/src/link/bus_edit.hpp"

namespace mixtide::detail {

/// Makes the renderer's objects for effects.
class InsertFactory {
 public:
  /// `library` gives impulse responses by name, and may be null.
  InsertFactory(const Dimensions& size, SoundLibrary* library) : size_(size), library_(library) {}

  /// Gives `change` the chain for the effects that it says. They take over the state of those on `present`,
  /// which may be null. It fails only on a new convolution whose response will not do.
  Result<> make_chain(BusChange& change, const BusRecord* present);

 private:
  std::shared_ptr<Insert> make(const Effect& effect);
  Result<> find_response(Convolution& convolution) const;

  Dimensions size_;
  SoundLibrary* library_;
  std::uint64_t made_ = 0;
  // A custom effect that comes back while the renderer is still fading it out must not be prepared again.
  std::unordered_map<const CustomEffect*, std::weak_ptr<Insert>> customs_;
};

}  // namespace mixtide::detail
