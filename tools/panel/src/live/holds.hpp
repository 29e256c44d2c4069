#pragma once

#include <map>

#include <mixtide/mixer.hpp>

namespace mixtide::detail::panel {

/// Keeps the panel's edits of one bus in force, whatever the game or a scene sets. Only what was edited is
/// held: a value, an entry of a list that was added or removed, or the order of those entries.
class Hold {
 public:
  /// `document` and `live` are the bus as it stood before its first edit.
  Hold(const BusSettings& document, BusSettings live)
      : start_(document), edited_(document), asked_(std::move(live)) {}

  /// The document has changed the bus.
  void follow(BusSettings document);
  /// Whether the document has the bus as it had before.
  bool unchanged() const { return start_ == edited_; }

  /// Notes what someone else's edit asks for, and lays what is held over it.
  void overrule(BusSettings& edit, const Mixer& mixer);
  /// `live` with what is held laid over it.
  BusSettings held(BusSettings live, const Mixer& mixer) const {
    return laid_over(std::move(live), mixer, true);
  }
  /// What the others have asked for, with the edits of whatever they have left alone.
  BusSettings released(const Mixer& mixer) const { return laid_over(asked_, mixer, false); }

 private:
  BusSettings laid_over(BusSettings bus, const Mixer& mixer, bool insist) const;

  BusSettings start_;
  BusSettings edited_;
  BusSettings asked_;
  bool fader_moved_ = false;  // It is then held even where it began, which is most often its top.
};

}  // namespace mixtide::detail::panel
