#pragma once

#include "core/src/render/command_reader.hpp"
#include "core/src/render/output_stage.hpp"

namespace mixtide::detail {

/// Everything that belongs to the audio thread. The public Renderer is a handle onto it.
class RenderCore {
 public:
  RenderCore(Link& link, const MixerOptions& options);

  void render(std::span<float> samples) noexcept;
  /// Carries out the commands that are due without rendering: for the first graph, and for a lockstep mixer.
  void drain() noexcept;

  OutputStage& output() noexcept { return output_; }
  /// A bus's output in the latest quantum.
  dsp::Block bus_block(int index) noexcept {
    return context_.buses[index].buffer.block(context_.size.quantum);
  }
  int latency() const noexcept { return buses_.latency(); }

 private:
  void render_quantum() noexcept;

  RenderContext context_;
  VoicePool voices_;
  BusTree buses_;
  CommandReader commands_;
  OutputStage output_;
};

}  // namespace mixtide::detail
