#pragma once

#include <string_view>

#include <mixtide/clip.hpp>
#include <mixtide/stream.hpp>

namespace mixtide {

/// Turns the names that a game plays into samples. Engine has one that reads files; a host of mixtide::core
/// may give its own. It is called from the mixer's own calls, and should not block them.
class MIXTIDE_API SoundLibrary {
 public:
  virtual ~SoundLibrary() = default;
  /// The clip of that name, which may still be loading, or have failed.
  virtual Clip clip(std::string_view name) = 0;
  /// A new stream of that name, which the library keeps refilled. An empty one makes the mixer ask clip().
  virtual Stream stream(std::string_view /*name*/) { return {}; }
  /// The same as clip(), for a play that asks for the sound to stay compressed.
  virtual Clip compressed_clip(std::string_view name) { return clip(name); }
  /// A new stream for one voice of a compressed clip. Only an engine's library can make one.
  virtual Stream stream_of(const Clip& /*clip*/) { return {}; }
  /// The impulse response of that name, for a convolution. It has to be loaded, so this alone may block.
  virtual Clip response(std::string_view name) { return clip(name); }

  /// Called by Mixer::update(), before events are delivered.
  virtual void update() {}
};

}  // namespace mixtide
