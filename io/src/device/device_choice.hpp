#pragma once

#include <span>
#include <string_view>

#include <mixtide/device.hpp>

namespace mixtide::detail {

/// Whether `wanted` names a device by its place in the list.
bool is_device_index(std::string_view wanted);

/// The device that `wanted` means: the default if it is empty, else an index, a whole name, or a part of just
/// one name in any case. The error lists what there is.
Result<DeviceInfo> choose_device(std::span<const DeviceInfo> devices, std::string_view wanted);

}  // namespace mixtide::detail
