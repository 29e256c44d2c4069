#pragma once

#include <optional>
#include <vector>

#include "core/src/render/buses/insert_chain.hpp"
#include "core/src/render/render_context.hpp"
#include "dsp/base/level_window.hpp"
#include "dsp/dynamics/limiter.hpp"

namespace mixtide::detail {

/// The buses on the audio thread. Each works in place in its input buffer, which then is its output.
class BusTree {
 public:
  BusTree(RenderContext& context, bool limiter);

  /// Carries out a bus's command, or takes a new graph.
  void apply(const Command& command) noexcept;
  /// Tells control which graphs it may free.
  void publish_epoch() noexcept;
  /// Before the voices: clears the inputs.
  void open_quantum() noexcept;
  /// Works out each BusInput::path_gain.
  void trace_path_gains() noexcept;
  /// After the voices: runs every bus, children first.
  void render() noexcept;

  int latency() const noexcept { return limiter_ ? limiter_->latency() : 0; }

 private:
  struct RenderBus {
    explicit RenderBus(const Dimensions& size);

    bool awake = false;     ///< It has work even without input: a tail, a ramp, a meter to let fall.
    bool live = false;      ///< Sound went through it in the last quantum, so changes must ramp.
    bool sounding = false;  ///< Its output is not silence.
    bool ringing = false;
    dsp::Ramp volume{1.0f};
    dsp::Ramp mute{1.0f};
    InsertChain chain;
    dsp::LevelWindow detector;  ///< What duck rules on other buses hear.
    dsp::LevelWindow meter;
  };

  void adopt(const Graph& graph, int ramp) noexcept;
  void render_bus(int index) noexcept;
  /// These give whether anything is still moving.
  bool sum_inputs(const BusPlan& plan, dsp::Block block) noexcept;
  bool duck(int index, std::optional<dsp::Block> block) noexcept;

  RenderContext& context_;
  const Graph* graph_ = nullptr;
  std::vector<RenderBus> buses_;
  std::optional<dsp::Limiter> limiter_;
  StereoBuffer<> scratch_;
  bool epoch_behind_ = false;  // An older graph than `graph_` may be in use.
};

}  // namespace mixtide::detail
