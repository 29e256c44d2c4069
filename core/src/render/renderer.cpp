#include <mixtide/renderer.hpp>

#include "core/src/access.hpp"
#include "core/src/render/render_core.hpp"

// RealtimeSanitizer checks render() as it runs. Clang's compile-time check cannot see through the kernels'
// function pointers, so it is left off.

namespace mixtide {

void Renderer::render(std::span<float> samples) noexcept MIXTIDE_NONBLOCKING {
  core_->render(samples);
}

Result<> Renderer::set_output(const OutputFormat& format) {
  // Unlike a file, a device may have any number of channels.
  if (auto checked = check_format({format.rate, std::min(format.channels, 1)}); !checked) return checked;
  core_->output().set_format(format);
  return {};
}

OutputFormat Renderer::output() const noexcept {
  return core_->output().format();
}

int Renderer::buffered_frames() const noexcept {
  return core_->output().buffered_frames();
}

}  // namespace mixtide
