#pragma once

#include "core/src/internal/mixer_hooks.hpp"
#include "core/src/link/ids.hpp"

namespace mixtide::detail {

/// The library's own way into the public handles.
struct Access {
  /// A Voice, a Bus or a Cue, of the mixer with this key in the registry.
  template <class Handle>
  static Handle handle(std::uint64_t mixer, decltype(Handle::id_) id) noexcept {
    Handle made;
    made.mixer_ = mixer;
    made.id_ = id;
    return made;
  }
  static std::uint64_t key(const Voice& voice) noexcept { return voice.mixer_; }
  static std::uint64_t key(const Bus& bus) noexcept { return bus.mixer_; }
  static BusId id(const Bus& bus) noexcept { return bus.id_; }
  static Mixer mixer(std::unique_ptr<MixerParts>&& parts) noexcept;
  static MixerParts& parts(const Mixer& mixer) noexcept { return *mixer.parts_; }
  static Renderer renderer(RenderCore& core) noexcept { return Renderer(core); }
  static RenderCore& core(Renderer& renderer) noexcept { return *renderer.core_; }
  static Control& control(const Mixer& mixer) noexcept { return *mixer.control_; }
  static std::shared_ptr<ClipData>& data(Clip& clip) noexcept { return clip.data_; }
  static const std::shared_ptr<ClipData>& data(const Clip& clip) noexcept { return clip.data_; }
  static const std::shared_ptr<StreamFeeder>& feeder(const Stream& stream) noexcept { return stream.feeder_; }
};

}  // namespace mixtide::detail
