// What an editor of mixes needs of this layer, and games do not.
#pragma once

#include "io/src/internal/mix_files.hpp"
#include "io/src/platform/platform.hpp"
#include "io/src/platform/system_file.hpp"
#include "io/src/scene/mix_document.hpp"
#include "io/src/scene/mix_names.hpp"

namespace mixtide::detail {

/// False for an engine with a `file_reader`, whose names for sounds start from its root.
MIXTIDE_API bool reads_from_disk(Engine& engine) noexcept;

/// Has the next play of a file read it again, and starts that if it was cached. Its voices play on. A clip
/// that the game has added stays.
MIXTIDE_API void renew_clip(Engine& engine, const std::string& file);

/// The bytes of a compressed clip's file, which last as long as the clip. Any thread.
MIXTIDE_API std::span<const std::byte> bytes_of(const Clip& compressed) noexcept;

}  // namespace mixtide::detail
