#include <fmt/core.h>

#include <mixtide/device.hpp>
#include "tools/cli/console.hpp"
#include "tools/cli/json_line.hpp"

namespace mixtide::cli {

Status run(const Devices& devices) {
  auto found = list_devices();
  if (!found) return fail(found.error());
  std::vector<JsonLine> list;
  for (const DeviceInfo& device : *found) {
    if (devices.json) {
      list.emplace_back()
          .number("index", device.index)
          .text("name", device.name)
          .text("api", device.api)
          .number("channels", device.channels)
          .number("rate", device.rate)
          .number("latency", device.latency.count())
          .flag("default", device.is_default);
    } else {
      print(fmt::format("{:>3}  {}{}: {}, {}, {} Hz, {:.1f} ms", device.index, device.name,
                        device.is_default ? " (default)" : "", device.api,
                        counted(device.channels, "channel", "channels"), device.rate,
                        1000 * device.latency.count()));
    }
  }
  if (devices.json) {
    print_list(list);
  } else if (found->empty()) {
    print("no sound devices");
  }
  return Status::done;
}

}  // namespace mixtide::cli
