#pragma once

#include "core/src/render/command_reader.hpp"
#include "core/src/render/output_stage.hpp"

namespace mixtide::detail {

/// Everything that belongs to the audio thread. The public Renderer is a handle onto it.
class RenderCore final : public RendererPort {
 public:
  RenderCore(Link& link, const MixerOptions& options, std::shared_ptr<const dsp::Hrtf> hrtf);

  void render(std::span<float> samples) noexcept;
  void add_voice_page(std::uint32_t first_slot) override { voices_.add_page(first_slot); }
  void add_bus(int index) override { buses_.add_bus(index); }
  void add_headphones() override { buses_.add_headphones(); }
  void drain() noexcept override;

  Frames handed() const noexcept { return context_.link.handed.get(); }
  OutputStage& output() noexcept { return output_; }
  const BusTree& buses() const noexcept { return buses_; }
  int latency() const noexcept { return buses_.latency(); }

 private:
  friend class Probe;
  void render_quantum() noexcept;
  void keep_history(dsp::Block master) noexcept;

  RenderContext context_;
  VoicePool voices_;
  BusTree buses_;
  DriveStage drives_;
  CommandReader commands_;
  OutputStage output_;
};

}  // namespace mixtide::detail
