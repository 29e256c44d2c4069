#include "io/src/device/device_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <vector>

namespace mixtide::detail {
namespace {

std::string listed(std::span<const DeviceInfo> devices) {
  std::string text;
  for (const DeviceInfo& device : devices)
    text += fmt::format("{}{} \"{}\"", text.empty() ? "" : ", ", device.index, device.name);
  return text;
}

bool contains_in_any_case(std::string_view name, std::string_view part) {
  const auto same = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  return !std::ranges::search(name, part, same).empty();
}

}  // namespace

bool is_device_index(std::string_view wanted) {
  return !wanted.empty() && wanted.find_first_not_of("0123456789") == std::string_view::npos;
}

Result<DeviceInfo> choose_device(std::span<const DeviceInfo> devices, std::string_view wanted) {
  if (wanted.empty()) {
    if (devices.empty()) return Error(ErrorCode::device, "there is no sound device");
    const auto marked = std::ranges::find_if(devices, &DeviceInfo::is_default);
    return marked != devices.end() ? *marked : devices.front();
  }

  const bool by_index = is_device_index(wanted);
  std::vector<DeviceInfo> partial;
  for (const DeviceInfo& device : devices) {
    if (wanted == (by_index ? std::to_string(device.index) : device.name)) return device;
    if (!by_index && contains_in_any_case(device.name, wanted)) partial.push_back(device);
  }
  if (partial.size() == 1) return partial.front();
  if (!partial.empty())
    return Error(ErrorCode::device,
                 fmt::format("\"{}\" fits several sound devices: {}", wanted, listed(partial)));
  return Error(ErrorCode::device,
               fmt::format("no sound device \"{}\"; {}", wanted,
                           devices.empty() ? "there are none" : "there are: " + listed(devices)));
}

}  // namespace mixtide::detail
