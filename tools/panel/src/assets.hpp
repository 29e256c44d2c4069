// The files of page/, which embed.cmake compiles in.
#pragma once

#include <span>
#include <string_view>

namespace mixtide::detail::panel {

struct Asset {
  std::string_view name;
  std::string_view bytes;
};

std::span<const Asset> assets();

}  // namespace mixtide::detail::panel
