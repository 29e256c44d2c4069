// From what a play names to the source that its voice reads.
#pragma once

#include "core/src/control/control.hpp"

namespace mixtide::detail {

/// A source that only says why a play failed.
std::shared_ptr<Source> failed_source(Error cause);

/// These give null if there is no such sound.
std::shared_ptr<Source> source_of(Control& control, Clip clip);
std::shared_ptr<Source> source_of(Control& control, std::shared_ptr<CustomSource> custom);

/// How a file is to be held.
struct Holding {
  bool compressed;
  bool streamed;
};
std::shared_ptr<Source> source_of(Control& control, std::string_view file, Holding holding);

/// The picks for one play of a definition that is_arranged().
action::Recorded pick_parts(SoundTable& sounds, Sound& sound);
/// The source that those make. It adds which of them were found loaded.
std::shared_ptr<Source> source_of(Control& control, action::Recorded& picked, Holding holding);

}  // namespace mixtide::detail
