#include "core/src/internal/bus_tap.hpp"

#include "core/src/access.hpp"
#include "core/src/probe/ears.hpp"
#include "dsp/base/bus_kernels.hpp"

namespace mixtide::detail {

struct BusTap::State {
  dsp::Planar copy;
  Ears ears{};
};

void BusTap::read(Mixer& mixer, const Bus& bus, std::span<float> samples) {
  std::ranges::fill(samples, 0.0f);
  if (!bus) return;
  const RenderCore& core = Access::core(mixer.renderer());
  RenderBus& tapped = core.buses().at(Access::id(bus));
  const dsp::Block output = tapped.buffer.block(mixer.options().quantum);
  if (!state_) state_ = std::make_shared<State>(State{{output.channels, output.frames}});
  const dsp::Block copy = state_->copy.block(output.frames);
  copy.copy_from(output);
  const bool has_field = tapped.field_fed && tapped.field_passes;
  const dsp::Block field = has_field ? tapped.field->buffer.block(output.frames) : dsp::Block{};
  state_->ears.add(core, has_field ? &field : nullptr, copy);
  dsp::interleave(
      copy.part(0, static_cast<int>(std::min<std::size_t>(copy.frames, samples.size() / copy.channels))),
      samples.data());
}

}  // namespace mixtide::detail
