#pragma once

#include "core/src/render/command_reader.hpp"
#include "core/src/render/output_stage.hpp"

namespace mixtide::detail {

/// Everything that belongs to the audio thread. The public Renderer is a handle onto it.
class RenderCore final : public RendererPort {
 public:
  RenderCore(Link& link, const MixerOptions& options);

  void render(std::span<float> samples) noexcept;
  void add_voice_page(std::uint32_t first_slot) override { voices_.add_page(first_slot); }
  void add_bus(int index) override { buses_.add_bus(index); }
  void drain() noexcept override;

  OutputStage& output() noexcept { return output_; }
  /// A bus's output in the latest quantum.
  dsp::Block bus_block(BusId id) noexcept {
    return context_.buses[index_of(id)]->buffer.block(context_.size.quantum);
  }
  int latency() const noexcept { return buses_.latency(); }

 private:
  friend class Probe;
  void render_quantum() noexcept;

  RenderContext context_;
  VoicePool voices_;
  BusTree buses_;
  CommandReader commands_;
  OutputStage output_;
};

}  // namespace mixtide::detail
