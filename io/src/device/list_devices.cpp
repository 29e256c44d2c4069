#include <mixtide/device.hpp>

#include "io/src/device/background.hpp"
#include "io/src/device/port_audio.hpp"

namespace mixtide {

Result<std::vector<DeviceInfo>> list_devices() try {
  auto listing = detail::Background().run([]() -> Result<std::vector<DeviceInfo>> {
    const auto audio = detail::PortAudio::start();
    if (!audio) return audio.error();
    return (*audio)->devices();
  });
  if (listing.wait_for(detail::server_patience) != std::future_status::ready) return detail::no_answer();
  return listing.get();
} catch (const std::bad_alloc&) {
  return Error(ErrorCode::limit, "out of memory");
}

}  // namespace mixtide
