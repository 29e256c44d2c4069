#pragma once

#include <string>
#include <string_view>

#include <mixtide/stream.hpp>

namespace mixtide::web {

/// What the worker tells the worklet of a file that it has opened.
struct FileHeader : StreamInfo {
  std::uint64_t bytes = 0;
};

/// Both instances run the same module, so numbers go as their own bytes.
std::string pack(const FileHeader& header);
FileHeader unpack(std::string_view bytes);

}  // namespace mixtide::web
