#pragma once

#include <optional>

#include "core/src/params/voice_params.hpp"
#include "core/src/render/bus_input.hpp"

namespace mixtide::detail {

struct RenderContext;

/// One voice's sends, and those that it had and that still fade.
class VoiceSends {
 public:
  /// A bus that a run goes to, and the gains on its first frame and after its last.
  struct Output {
    BusInput* bus;
    float first;
    float last;
  };
  static constexpr int most = 2 * limits::sends_per_voice;

  void steer(const VoiceSendGains& wanted, int frames) noexcept;
  bool active() const noexcept;
  bool moving() const noexcept;

  /// Advances over the frames from `at` in this quantum, for a voice on `bus`. Gives the end of what it has
  /// put in `outputs`.
  Output* advance(const RenderContext& context, const BusInput& bus, int at, int frames,
                  Output* outputs) noexcept;
  /// For a virtual voice.
  void skip(int frames) noexcept;

 private:
  struct Lane {
    bool idle() const noexcept { return gain.target() == 0 && !gain.moving(); }

    BusId to = no_bus;
    dsp::Ramp gain;
    std::optional<float> followed;  // The faders, as the last run left them.
    dsp::Ramp lag;                  // Smooths a step in those, as when a bus gets a new parent.
  };

  std::array<Lane, most> lanes_{};
  VoiceSendGains wanted_{};
  bool waiting_ = false;  // One of those has no lane yet.
};

}  // namespace mixtide::detail
