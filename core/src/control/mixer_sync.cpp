// Mixer::sync(): from a point's name to a cue.
#include "core/src/control/control.hpp"

namespace mixtide {
namespace {

using detail::SyncPoint;

SyncPoint point_named(std::string_view name) noexcept {
  using Kind = SyncPoint::Kind;
  return {name == "beat"  ? Kind::beat
          : name == "bar" ? Kind::bar
          : name == "end" ? Kind::end
                          : Kind::marker,
          std::hash<std::string_view>()(name)};
}

/// Why a voice has no such point, if that is known by now.
std::optional<Error> lack_of(const detail::Slot& slot, std::string_view point) {
  const SyncPoint::Kind kind = point_named(point).kind;
  const std::string sound = slot.sound.get() != nullptr ? detail::in_quotes(slot.sound->name) : "the sound";
  if (kind == SyncPoint::Kind::end || (kind != SyncPoint::Kind::marker && slot.values.timing.beat > 0))
    return std::nullopt;
  if (kind != SyncPoint::Kind::marker)
    return Error(ErrorCode::invalid_argument,
                 "there is no " + std::string(point) + " to sync to, since " + sound + " has no bpm");
  if (!slot.markers && slot.source->load_state() != LoadState::ready) return std::nullopt;
  std::vector<std::string_view> known;
  if (!slot.markers) slot.source->list_markers(known);
  for (std::size_t i = 0; slot.markers && i < slot.markers->size(); ++i)
    known.emplace_back((*slot.markers)[i].name);
  if (std::ranges::count(known, point) > 0) return std::nullopt;
  known.insert(known.end(), {"beat", "bar", "end"});
  return Error(ErrorCode::not_found, sound + ": " + detail::unknown_among("marker", point, known));
}

}  // namespace

Result<Cue> Mixer::sync(std::string_view point, Calls calls, Voice reference) {
  const auto held = control_->enter();
  control_->collect();
  if (reference.id() != 0 && detail::Access::key(reference) != control_->key)
    return control_->refuse({ErrorCode::invalid_argument, "the voice to sync to is another mixer's"});
  SyncPoint wanted = point_named(point);
  wanted.reference = reference.id();
  const detail::Slot* named = control_->voices.find(wanted.reference);
  wanted.follows_music = wanted.reference == 0 || (named != nullptr && named->music);

  std::optional<Error> lack;
  if (wanted.reference == 0) named = control_->voices.find(music().id());
  if (named != nullptr && !named->stopped) lack = lack_of(*named, point);
  // A track that is still to start may be the current one by then.
  for (const detail::Slot* slot :
       control_->voices.live().first(lack && wanted.reference == 0 ? control_->voices.live().size() : 0)) {
    if (slot->music && slot->booked && !slot->stopped && !lack_of(*slot, point)) lack.reset();
  }
  if (lack) return control_->refuse(*lack);
  return cue(control_->timeline.sync(wanted, calls));
}

}  // namespace mixtide
