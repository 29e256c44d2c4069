// Mixer::update(): housekeeping, then events put into words and handed to the game.
#include <fmt/core.h>

#include "core/src/control/control.hpp"

namespace mixtide::detail {
namespace {

std::string explain(const EndRecord& record, const MixerOptions& options) {
  const Verdict& verdict = record.ending.verdict;
  const SoundDefinition* definition =
      record.sound.get() != nullptr ? record.sound->definition.get() : nullptr;
  if (const auto cause = record.failed_source ? record.failed_source->why() : std::nullopt)
    return cause->message();
  switch (verdict.reason) {
    case Reason::end_of_sound: return "it played to its end";
    case Reason::requested: return "it was stopped";
    case Reason::unloaded: return "its sound was unloaded";
    case Reason::replaced: return "the next music track replaced it";
    case Reason::max_instances:
      return fmt::format("{} a sound at its maxInstances{}",
                         verdict.outcome == Outcome::stolen
                             ? "it was the oldest instance of"
                             : "it was out of earshot or outranked, as an instance of",
                         definition != nullptr ? fmt::format(" of {}", definition->max_instances) : "");
    case Reason::cooldown:
      return fmt::format("it came within its sound's cooldown{}",
                         definition != nullptr ? fmt::format(" of {} s", definition->cooldown.count()) : "");
    case Reason::invalid_option:
      return "an option is NaN or infinite, there are more than 4 sends, or the stream has been played "
             "before";
    case Reason::unknown_bus:
    case Reason::unreadable: return "there is no such sound";
    case Reason::pool_full: break;
  }
  const std::string full = fmt::format("the pool of {} voices was full", options.voices);
  if (verdict.outcome == Outcome::stolen) {
    return fmt::format(
        "{}, and {} at priority {} took its place (its own priority was {})", full,
        record.rival_sound.get() != nullptr ? fmt::format("'{}'", record.rival_sound->name) : "a play",
        verdict.rival_priority, record.priority);
  }
  if (options.steal == StealPolicy::none) return full + ", and steal is none";
  return fmt::format(
      "{}, with no voice below priority {} and no one-shot of that priority at least {} s old that it could "
      "take",
      full, record.priority, options.steal_after.count());
}

Event to_event(const EndRecord& record, const Control& control) {
  Event event{.kind = EventKind::voice_ended,
              .message = explain(record, control.options),
              .frame = record.ending.end,
              .voice = control.handle<Voice>(record.id),
              .outcome = record.ending.verdict.outcome,
              .reason = record.ending.verdict.reason};
  event.sound = Sound::name_of(record.sound.get());
  event.bus = control.buses.name_of(record.bus);
  if (record.ending.start >= 0) event.start = record.ending.start;
  if (record.ending.verdict.rival != 0) event.rival = control.handle<Voice>(record.ending.verdict.rival);
  return event;
}

/// Makes the game's callbacks with the mutex let go, so that they may wait for other threads that call in.
class Delivery {
 public:
  Delivery(Control& control, std::unique_lock<std::recursive_mutex>& lock)
      : control_(control), lock_(lock), observers_(control.observers) {
    control_.delivering = true;
  }
  Delivery(const Delivery&) = delete;
  Delivery& operator=(const Delivery&) = delete;
  ~Delivery() {
    control_.events.compact();
    control_.delivering = false;
  }

  template <class Callback, class... Arguments>
  void call(const Callback& callback, const Arguments&... arguments) {
    if (!callback) return;
    if (lock_.mutex() != nullptr) lock_.unlock();
    const std::unique_ptr<Delivery, Relock> relock(this);
    callback(arguments...);
  }
  template <class Callback, class... Arguments>
  void call_observers(Callback Observer::* callback, const Arguments&... arguments) {
    for (const auto& entry : observers_) {
      if (const auto observer = entry.lock()) call(*observer.*callback, arguments...);
    }
  }

  void deliver(const Event& event) {
    if (event.kind == EventKind::voice_ended && event.outcome == Outcome::failed) {
      const bool named = event.sound.empty() || event.message.find(event.sound) != std::string::npos;
      call(control_.options.log, named ? event.message : event.sound + ": " + event.message);
    } else if (event.kind == EventKind::warning || event.kind == EventKind::underrun ||
               event.kind == EventKind::device_lost) {
      call(control_.options.log, event.message);
    }
    call(control_.options.on_event, event);
    call_observers(&Observer::on_event, event);
  }

 private:
  /// Even if the callback throws, since records that hold names are then destroyed.
  struct Relock {
    void operator()(Delivery* delivery) const {
      if (delivery->lock_.mutex() != nullptr) delivery->lock_.lock();
    }
  };

  Control& control_;
  std::unique_lock<std::recursive_mutex>& lock_;
  std::vector<std::weak_ptr<const Observer>> observers_;  // A copy, since a callback may add one.
};

}  // namespace

void Control::update() {
  auto held = enter();
  collect();
  take_passings();
  loans.free_returned();
  sounds.tidy();
  outbox.retry();
  if (watched_voices > 0) {
    for (Slot* slot : voices.live()) {
      if (slot->watched) watch(*slot);
    }
  }
  if (library != nullptr && !timeline.in_scope()) {
    // What the library does, such as reloading a mix, is no call of the game's, and so is not dated.
    const Frames date = timeline.schedule_at(0);
    library->update();
    timeline.schedule_at(date);
  }
  if (listener_missed && !listener_set && !std::exchange(listener_warned, true)) {
    warn("a spatial voice is playing with no listener set, so distance is measured from the origin");
  }
  if (const std::size_t dropped = events.take_dropped(); dropped > 0) {
    warn(fmt::format("{} end events were dropped, because update() was not called for too long", dropped));
  }
  if (link.passings_lost.get()) {
    link.passings_lost.set(false);
    warn("beat and marker events were dropped, because update() was not called for too long");
  }
  if (delivering) return;

  std::erase_if(observers, [](const auto& observer) { return observer.expired(); });
  Delivery delivery(*this, held);
  // Only what is here now: a callback that plays and is rejected must not keep this loop going.
  const std::size_t ends = events.ends_waiting();
  for (const Event& event : events.take_others()) delivery.deliver(event);
  for (std::size_t i = 0; i < ends; ++i) {
    const EndRecord record = events.take_end();
    delivery.deliver(to_event(record, *this));
    if (record.ending.verdict.outcome == Outcome::finished) delivery.call(record.on_end);
  }
  delivery.call_observers(&Observer::on_update);
}

}  // namespace mixtide::detail
