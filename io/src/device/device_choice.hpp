#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <mixtide/device.hpp>

namespace mixtide::detail {

/// Whether `wanted` names a device by its place in the list.
bool is_device_index(std::string_view wanted);

/// The device that `wanted` means: the default if it is empty, else an index, a whole name, or a part of just
/// one name in any case. The error lists what there is.
Result<DeviceInfo> choose_device(std::span<const DeviceInfo> devices, std::string_view wanted);

/// Numbers `found`, after putting back any device `in_use` that it lacks: a sound card that takes one stream
/// at a time hides from a search while this process plays on it.
std::vector<DeviceInfo> complete_device_list(std::vector<DeviceInfo> found, std::vector<DeviceInfo> in_use);

}  // namespace mixtide::detail
