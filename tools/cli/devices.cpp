#include <fmt/core.h>

#include <mixtide/device.hpp>
#include "tools/cli/console.hpp"
#include "tools/cli/json_output.hpp"

namespace mixtide::cli {

Status run(const Devices& devices) {
  auto found = list_devices();
  if (!found) return fail(found.error());
  Json list = Json::array();
  for (const DeviceInfo& device : *found) {
    if (devices.json) {
      list.push_back({{"index", device.index},
                      {"name", device.name},
                      {"api", device.api},
                      {"channels", device.channels},
                      {"rate", device.rate},
                      {"latency", device.latency.count()},
                      {"default", device.is_default}});
    } else {
      print(fmt::format("{:>3}  {}{}: {}, {}, {} Hz, {:.1f} ms", device.index, device.name,
                        device.is_default ? " (default)" : "", device.api,
                        counted(device.channels, "channel", "channels"), device.rate,
                        1000 * device.latency.count()));
    }
  }
  if (devices.json) {
    print_json(list, 2);
  } else if (found->empty()) {
    print("no sound devices");
  }
  return Status::done;
}

}  // namespace mixtide::cli
