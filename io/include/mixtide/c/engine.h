// Opening an engine, its clock, its figures and its mix file.
#ifndef MIXTIDE_C_ENGINE_H
#define MIXTIDE_C_ENGINE_H

#include <mixtide/c/spatial.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Who calls the renderer.
enum {
  MIXTIDE_OUTPUT_DEVICE = 0,  ///< The engine, from a sound device's callback.
  MIXTIDE_OUTPUT_HOST = 1,    ///< The game, through mixtide_render(), from its own audio thread.
  MIXTIDE_OUTPUT_OFFLINE = 2  ///< The game, from its own thread. Loads run inline, so the output repeats.
};
/// Which of several equally ranked voices a newcomer takes when the pool is full.
enum { MIXTIDE_STEAL_OLDEST = 0, MIXTIDE_STEAL_QUIETEST = 1, MIXTIDE_STEAL_NONE = 2 };
/// How voices are resampled, from best to cheapest.
enum { MIXTIDE_RESAMPLER_SINC = 0, MIXTIDE_RESAMPLER_CUBIC = 1, MIXTIDE_RESAMPLER_LINEAR = 2 };

/// What the mix is made for. Channels are in WAV order.
enum {
  MIXTIDE_SPEAKERS_STEREO = 0,
  MIXTIDE_SPEAKERS_HEADPHONES = 1,
  MIXTIDE_SPEAKERS_QUAD = 2,
  MIXTIDE_SPEAKERS_5_1 = 3,
  MIXTIDE_SPEAKERS_7_1 = 4,
  MIXTIDE_SPEAKERS_AUTOMATIC = 5  ///< The layout of the device when the engine opens, or else stereo.
};

/// Opens files for an engine, from an archive for instance. Several threads may call it at once, each with a
/// file of its own, and never the audio thread, so it may block. `user` must outlive the engine.
typedef struct mixtide_file_reader {
  uint32_t size;
  void* user;  ///< Passed to each callback.
  /// Gives a file and its length in bytes, or NULL if there is none of that name.
  void* (*open)(void* user, const char* path, uint64_t* length);
  /// Fills `bytes` from `offset` on. Gives their number, fewer than `count` only at the end, or -1 on
  /// failure.
  int64_t (*read)(void* user, void* file, uint64_t offset, void* bytes, size_t count);
  /// Called once for each file opened. May be NULL.
  void (*close)(void* user, void* file);
} mixtide_file_reader;
/// Clears every field.
MIXTIDE_API void mixtide_file_reader_init(mixtide_file_reader* reader, size_t size);

/// How to open an engine. A field left MIXTIDE_UNSET takes the mix file's value, or else the default here.
typedef struct mixtide_engine_options {
  uint32_t size;
  int32_t output;          ///< MIXTIDE_OUTPUT_DEVICE.
  const char* mix;         ///< A mix file, a scene's mix, or an Estella project.esproject; none.
  int32_t rate;            ///< Hz; 48000.
  int32_t quantum;         ///< Frames rendered at a time: a power of two, 32..1024; 128.
  int32_t voices;          ///< How many may be alive; 1024.
  int32_t audible_voices;  ///< How many are mixed, the rest being virtual; 256.
  int32_t steal;           ///< MIXTIDE_STEAL_OLDEST.
  int32_t resampler;       ///< MIXTIDE_RESAMPLER_SINC.
  double steal_after;      ///< How old a one-shot must be to yield to a play of equal priority; 0.
  int64_t seed;            ///< For sound definitions' random picks; 1.
  int64_t cache_bytes;     ///< The clip cache's budget; 32 MiB.
  const char* device;      ///< A device's index, name or part of its name; the default one.
  int32_t buffer;          ///< Frames per device callback; 0 leaves it to the device.
  int32_t channels;        ///< That mixtide_render() writes; 0, for the speakers' own.
  int32_t limiter;         ///< Holds the output at or below -1 dBFS; on.
  int32_t thread_safe;     ///< Lets several game threads call at once; off.
  int32_t watch;           ///< Applies `mix` again, from mixtide_update(), whenever it is saved; off.
  int32_t event_capacity;  ///< Events kept for polling; 4 for each voice, and at least 4096.
  const char* root;        ///< The folder that relative sound and mix names start from; the working one.
  const char* capture;     ///< Records the run as a scene, which survives a crash; none.
  const mixtide_file_reader* file_reader;        ///< Opens sound and mix files in place of the disk; none.
  void (*log)(void* user, const char* message);  ///< Takes warnings, from mixtide_update().
  void* user;                                    ///< Passed to `log`.
  const mixtide_space* space;                    ///< Distance defaults, doppler and handedness; none.
  const char* hrtf;                              ///< A SOFA file, for headphones; the built-in head.
  int32_t speakers;                              ///< MIXTIDE_SPEAKERS_STEREO.
} mixtide_engine_options;
/// Sets the defaults.
MIXTIDE_API void mixtide_engine_options_init(mixtide_engine_options* options, size_t size);

/// Opens an engine, or sets `*engine` to NULL. Finding no device is not a failure, unless one was named: the
/// engine then runs silently, says so with an event, and keeps looking.
MIXTIDE_API mixtide_result mixtide_open(const mixtide_engine_options* options, mixtide_engine** engine);
/// Frees the engine and all its handles. Like free(), it must be the pointer's last use, on any thread, so no
/// callback may call it.
MIXTIDE_API void mixtide_close(mixtide_engine* engine);
/// Queues events for mixtide_poll_event(), runs end callbacks on this thread, and frees what the renderer is
/// done with. Call it every frame of the game.
MIXTIDE_API mixtide_result mixtide_update(mixtide_engine* engine);

/// Fills `count` floats with interleaved frames. With host output it never locks, allocates or makes a system
/// call. With a device, or a null engine, it writes silence.
MIXTIDE_API void mixtide_render(mixtide_engine* engine, float* samples, size_t count);

/// The clock: how many frames have been rendered.
MIXTIDE_API int64_t mixtide_now(mixtide_engine* engine);
/// Dates the calls that follow: a play starts exactly on `frame`, and anything else takes effect on the first
/// quantum boundary at or after it. A frame that has passed means now. Until then a dated call changes
/// nothing, and holds up no other.
MIXTIDE_API mixtide_result mixtide_schedule_at(mixtide_engine* engine, int64_t frame);
/// The calls that one mixtide_at() or mixtide_sync() has put off. It needs no release.
typedef uint64_t mixtide_cue;
/// Runs `calls` at once, dated `frame`, and puts the date back. `cue` may be NULL.
MIXTIDE_API mixtide_result mixtide_at(mixtide_engine* engine, int64_t frame, void (*calls)(void* user),
                                      void* user, mixtide_cue* cue);
/// Takes back a cue's calls, whose plays end as stopped. MIXTIDE_ERROR_STALE if it is too late.
MIXTIDE_API mixtide_result mixtide_cue_cancel(mixtide_engine* engine, mixtide_cue cue);
/// Runs `calls` at once. One quantum hears all of them: the first in which every sound that they play is
/// ready.
MIXTIDE_API mixtide_result mixtide_together(mixtide_engine* engine, void (*calls)(void* user), void* user);

/// What is fixed for an engine's life. The fields are those of mixtide_engine_options, as they came out.
typedef struct mixtide_engine_info {
  uint32_t size;
  int32_t rate, quantum, voices, audible_voices, steal, resampler, limiter;
  double steal_after;
  int64_t seed;
  int64_t latency;   ///< The frames of delay that the limiter's look-ahead adds.
  int32_t speakers;  ///< As last set.
  int32_t channels;  ///< That those have.
} mixtide_engine_info;
/// Reads it.
MIXTIDE_API mixtide_result mixtide_get_engine_info(mixtide_engine* engine, mixtide_engine_info* info,
                                                   size_t size);

/// Crossfades between stereo and headphones. No other layout can be left or taken up.
MIXTIDE_API mixtide_result mixtide_set_speakers(mixtide_engine* engine, int32_t speakers, double over);

/// Voice counts and totals.
typedef struct mixtide_stats {
  uint32_t size;
  int32_t voices;                                ///< Plays that have not ended.
  int32_t mixed_voices;                          ///< Mixed in the latest quantum.
  int32_t virtual_voices;                        ///< Kept in time without being mixed, in the latest quantum.
  int32_t ringing;                               ///< Whether an effect or the limiter still holds a tail.
  uint64_t played, stolen, rejected, underruns;  ///< Totals since the engine opened.
  int32_t synced;                                ///< Cues of mixtide_sync() that are still waiting.
} mixtide_stats;
/// Reads them.
MIXTIDE_API mixtide_result mixtide_get_stats(mixtide_engine* engine, mixtide_stats* stats, size_t size);
/// Fills `count` bins with the master's spectrum from 0 Hz to Nyquist, as Web Audio's getByteFrequencyData.
MIXTIDE_API mixtide_result mixtide_get_spectrum(mixtide_engine* engine, uint8_t* bins, size_t count);

/// Applies a mix file, all or nothing.
MIXTIDE_API mixtide_result mixtide_load_mix(mixtide_engine* engine, const char* file, double over);
/// Saves the mix, atomically and value by value, as Engine::save_mix() does. `file` starts from the root.
MIXTIDE_API mixtide_result mixtide_save_mix(mixtide_engine* engine, const char* file);
/// The absolute path of the mix file that the engine opened with or last loaded; "" if none.
MIXTIDE_API const char* mixtide_get_mix_file(mixtide_engine* engine);

#ifdef __cplusplus
}
#endif

#endif
