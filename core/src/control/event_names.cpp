#include <initializer_list>

#include <mixtide/event.hpp>

namespace mixtide {
namespace {

template <class Enum>
const char* name_of(Enum value, std::initializer_list<const char*> names) noexcept {
  const auto index = static_cast<std::size_t>(value);
  return index < names.size() ? names.begin()[index] : "unknown";
}

}  // namespace

const char* to_string(EventKind kind) noexcept {
  return name_of(kind, {"voiceEnded", "underrun", "deviceLost", "deviceRestored", "mixReloaded", "warning",
                        "beat", "marker"});
}

const char* to_string(Outcome outcome) noexcept {
  return name_of(outcome, {"finished", "stopped", "stolen", "rejected", "failed"});
}

const char* to_string(Reason reason) noexcept {
  return name_of(reason, {"endOfSound", "requested", "unloaded", "replaced", "poolFull", "maxInstances",
                          "cooldown", "unknownBus", "invalidOption", "unreadable"});
}

const char* to_string(VoiceState state) noexcept {
  return name_of(state, {"loading", "playing", "paused", "stopping", "ended"});
}

}  // namespace mixtide
