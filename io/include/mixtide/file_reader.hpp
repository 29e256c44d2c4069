#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>

#include <mixtide/export.h>
#include <mixtide/result.hpp>

namespace mixtide {

/// The bytes of one open file. Used by one thread at a time, never the audio thread, so it may block.
class MIXTIDE_API File {
 public:
  virtual ~File() = default;
  /// The length in bytes.
  virtual std::uint64_t size() const = 0;
  /// Fills `bytes` from `offset` on and gives their number: fewer only at the end.
  virtual Result<std::size_t> read(std::uint64_t offset, std::span<std::byte> bytes) = 0;
};

/// Opens files for an engine, from an archive for instance. Several threads may call it at once.
using FileReader = std::function<Result<std::unique_ptr<File>>(const std::filesystem::path&)>;

/// Opens a file on disk. This is the default FileReader.
MIXTIDE_API Result<std::unique_ptr<File>> open_file(const std::filesystem::path& path);

/// A file over bytes that the caller keeps alive.
MIXTIDE_API std::unique_ptr<File> open_memory(std::span<const std::byte> bytes);

}  // namespace mixtide
