// What happened, as mixtide_update() finds it.
#ifndef MIXTIDE_C_EVENT_H
#define MIXTIDE_C_EVENT_H

#include <mixtide/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// What an event is about. Later releases may add kinds.
enum {
  MIXTIDE_EVENT_VOICE_ENDED = 0,      ///< Exactly one for every play.
  MIXTIDE_EVENT_UNDERRUN = 1,         ///< A streamed voice ran out of decoded sound and waits in silence.
  MIXTIDE_EVENT_DEVICE_LOST = 2,      ///< The device went, or there was none. Time keeps moving.
  MIXTIDE_EVENT_DEVICE_RESTORED = 3,  ///< Sound reaches a device again.
  MIXTIDE_EVENT_MIX_RELOADED = 4,     ///< A watched mix file was saved and is now in force.
  MIXTIDE_EVENT_WARNING = 5,          ///< Something the developer should know; also passed to the log.
  MIXTIDE_EVENT_BEAT = 6,             ///< A voice with a `bpm` passed a beat.
  MIXTIDE_EVENT_MARKER = 7            ///< A voice passed a marker.
};
/// How a voice ended.
enum {
  MIXTIDE_OUTCOME_FINISHED = 0,
  MIXTIDE_OUTCOME_STOPPED = 1,
  MIXTIDE_OUTCOME_STOLEN = 2,
  MIXTIDE_OUTCOME_REJECTED = 3,
  MIXTIDE_OUTCOME_FAILED = 4
};
/// Why it ended that way. Later releases may add reasons.
enum {
  MIXTIDE_REASON_END_OF_SOUND = 0,    ///< Finished.
  MIXTIDE_REASON_REQUESTED = 1,       ///< Stopped, by a call.
  MIXTIDE_REASON_UNLOADED = 2,        ///< Stopped, because its clip was unloaded.
  MIXTIDE_REASON_REPLACED = 3,        ///< Stopped, by the next music track.
  MIXTIDE_REASON_POOL_FULL = 4,       ///< Stolen or rejected.
  MIXTIDE_REASON_MAX_INSTANCES = 5,   ///< Stolen, by a newer instance of its sound.
  MIXTIDE_REASON_COOLDOWN = 6,        ///< Rejected.
  MIXTIDE_REASON_UNKNOWN_BUS = 7,     ///< Failed.
  MIXTIDE_REASON_INVALID_OPTION = 8,  ///< Failed.
  MIXTIDE_REASON_UNREADABLE = 9       ///< Failed, because its sound could not be loaded or streamed.
};

/// Something that happened. Fields that do not apply to its kind are 0 or "".
typedef struct mixtide_event {
  uint32_t size;
  int32_t kind;
  const char* message;  ///< The cause, in words.
  int64_t frame;        ///< When, on the engine's clock. For a voice's end, the frame after its last.
  mixtide_voice voice;
  const char* sound;  ///< The name played.
  const char* bus;
  int32_t outcome;
  int32_t reason;
  int64_t start;        ///< The voice's first frame, or MIXTIDE_UNSET if it never began.
  mixtide_voice rival;  ///< For a stolen voice, the play that took its place.
  uint64_t dropped;     ///< How many events just before this one were lost, unpolled, to `event_capacity`.
  const char* marker;   ///< The marker's name.
  int64_t beat;         ///< The beat's number in the sound, from 0.
  int64_t bar;          ///< Its bar's, likewise.
  int32_t beat_in_bar;  ///< 0 on a bar line.
} mixtide_event;

/// Takes the oldest event that mixtide_update() has queued and gives 1, or gives 0 if there is none.
MIXTIDE_API int32_t mixtide_poll_event(mixtide_engine* engine, mixtide_event* event, size_t size);

/// A constant's name as scenes and reports spell it, such as "stolen" or "poolFull"; else "unknown".
MIXTIDE_API const char* mixtide_event_kind_name(int32_t kind);
MIXTIDE_API const char* mixtide_outcome_name(int32_t outcome);
MIXTIDE_API const char* mixtide_reason_name(int32_t reason);

#ifdef __cplusplus
}
#endif

#endif
