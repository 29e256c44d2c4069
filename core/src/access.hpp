#pragma once

#include "core/src/internal/mixer_hooks.hpp"

namespace mixtide::detail {

/// The library's own way into the public handles.
struct Access {
  static Voice voice(Control* control, VoiceId id) noexcept {
    Voice voice;
    voice.control_ = control;
    voice.id_ = id;
    return voice;
  }
  static Bus bus(Control* control, int index) noexcept {
    Bus bus;
    bus.control_ = control;
    bus.index_ = index;
    return bus;
  }
  static Mixer mixer(std::unique_ptr<MixerParts>&& parts) noexcept;
  static MixerParts& parts(const Mixer& mixer) noexcept { return *mixer.parts_; }
  static Renderer renderer(RenderCore& core) noexcept { return Renderer(core); }
  static int index(const Bus& bus) noexcept { return bus.index_; }
  static Control& control(const Mixer& mixer) noexcept { return *mixer.control_; }
  static std::shared_ptr<ClipData>& data(Clip& clip) noexcept { return clip.data_; }
  static const std::shared_ptr<ClipData>& data(const Clip& clip) noexcept { return clip.data_; }
  static const std::shared_ptr<StreamFeeder>& feeder(const Stream& stream) noexcept { return stream.feeder_; }
};

}  // namespace mixtide::detail
