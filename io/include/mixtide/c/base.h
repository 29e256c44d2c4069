// What all of the C API shares.
#ifndef MIXTIDE_C_BASE_H
#define MIXTIDE_C_BASE_H

#include <stddef.h>
#include <stdint.h>

#include <mixtide/export.h>

#ifdef __cplusplus
extern "C" {
#endif

// Times are seconds, text is UTF-8, and a flag is an int32_t that is 0 or not. `over` is how long a change
// takes; MIXTIDE_UNSET, or any negative value, gives the call's own short default.
//
// Structs begin with their size, so that a later release can add fields. Fill one that you pass in with its
// init function, as in mixtide_play_options_init(&options, sizeof options), or pass NULL for all defaults.
// One that you get back needs no init, only its sizeof. The items of an array all have one size.
//
// A list call writes at most `capacity` items, and sets `*count` to how many there are.
// Text that a call gives back is valid until the same thread calls that function again.
// A null pointer or a stale handle makes a call fail, or read as 0, and do nothing else.

/// An engine. Its calls belong to one thread at a time, unless it was opened with `thread_safe`.
typedef struct mixtide_engine mixtide_engine;

/// One playing of a sound. Never reused, and never 0. Once the voice has ended, the handle is stale.
typedef uint64_t mixtide_voice;

/// Marks a number of any signed type as left empty.
#define MIXTIDE_UNSET INT32_MIN

/// MIXTIDE_OK, or the kind of a failure. Later releases may add kinds.
typedef int32_t mixtide_result;
enum {
  MIXTIDE_OK = 0,
  MIXTIDE_ERROR_INVALID_ARGUMENT = 1,  ///< NULL, NaN, a routing cycle, a struct that was not initialised.
  MIXTIDE_ERROR_NOT_FOUND = 2,         ///< No such file, bus, sound definition or device.
  MIXTIDE_ERROR_BAD_FILE = 3,          ///< Unreadable, damaged or not of a supported format.
  MIXTIDE_ERROR_LIMIT = 4,             ///< Past a stated limit, or out of memory.
  MIXTIDE_ERROR_OUTPUT = 5,            ///< A file could not be written.
  MIXTIDE_ERROR_DEVICE = 6,            ///< A sound device could not be opened.
  MIXTIDE_ERROR_CANCELLED = 7,         ///< The work was told to stop.
  MIXTIDE_ERROR_STALE = 100,           ///< The voice has ended, or the handle was released.
  MIXTIDE_ERROR_UNEXPECTED = 101       ///< An exception was stopped at the boundary.
};

/// A point in the game's own units. A 2D game leaves z at 0.
typedef struct mixtide_position {
  float x, y, z;
} mixtide_position;

/// The place and the cause of this thread's latest failure, valid until its next one; "" before the first.
MIXTIDE_API const char* mixtide_last_error(void);
/// A few fixed words for a result, such as "not found".
MIXTIDE_API const char* mixtide_result_name(mixtide_result result);
/// The library's version, as "major.minor.patch".
MIXTIDE_API const char* mixtide_version(void);
/// The instruction set that the kernels chose on this processor, such as "AVX2".
MIXTIDE_API const char* mixtide_simd_target(void);

/// A copy of a bus's output or of a voice, taken after its gains, into a bus.
typedef struct mixtide_send {
  uint32_t size;
  float gain;  ///< 0..16; 1.
  const char* to;
} mixtide_send;
/// Sets the defaults.
MIXTIDE_API void mixtide_send_init(mixtide_send* send, size_t size);

/// How a voice with a direction fades as it turns away, as in Web Audio. Setting any field gives it a cone.
typedef struct mixtide_cone {
  float inner;       ///< Degrees of full width with full gain; 360.
  float outer;       ///< Degrees of full width beyond which it has `outer_gain`; 360.
  float outer_gain;  ///< 0..1; 0.
} mixtide_cone;

#ifdef __cplusplus
}
#endif

#endif
