#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include <mixtide/file_reader.hpp>
#include <mixtide/stream.hpp>

namespace mixtide {

/// Looks at a file that an engine is about to decode, and gives a decoder if it is in a format of the game's
/// own, or else null. `name` is the one that was played or loaded. The file outlives the decoder, of which
/// only open() and read() are called. Several threads may call this at once, but never the audio thread.
using DecoderFactory = std::function<std::unique_ptr<StreamDecoder>(File& file, std::string_view name)>;

}  // namespace mixtide
