// The game's own effects and sources.
#ifndef MIXTIDE_C_CUSTOM_H
#define MIXTIDE_C_CUSTOM_H

#include <mixtide/c/play.h>

#ifdef __cplusplus
extern "C" {
#endif

/// An insert made of callbacks. One handle serves one place in one chain.
typedef uint64_t mixtide_custom_effect;

/// What a custom effect does. All but `process` may be NULL.
typedef struct mixtide_effect_callbacks {
  uint32_t size;
  void* user;  ///< Passed to each callback.
  /// Called by the call that puts the effect in a chain, before the audio thread sees it. May allocate.
  void (*prepare)(void* user, int32_t rate, int32_t max_frames);
  /// Audio thread: works in place on planar samples, in WAV order. Must not lock, allocate or block.
  void (*process)(void* user, float* const* channels, int32_t channel_count, int32_t frames);
  /// Audio thread: forget all sound. Called when the bus has met NaN.
  void (*reset)(void* user);
  /// Called once, off the audio thread, when neither the handle nor a chain holds the effect. It must not
  /// call the engine.
  void (*destroy)(void* user);
  /// How long output may follow the last input; `process` is fed silence for that long.
  /// With 0, it is fed silence until it has given out nothing for 12 s.
  double tail;
  /// In place of `prepare`, for an effect that is to be told how many channels `process` will get.
  void (*prepare_channels)(void* user, int32_t rate, int32_t max_frames, int32_t channels);
  /// The most that it can work on; 0 counts as 2. If the engine has more, it gets the front pair.
  int32_t max_channels;
} mixtide_effect_callbacks;
/// Clears every field.
MIXTIDE_API void mixtide_effect_callbacks_init(mixtide_effect_callbacks* callbacks, size_t size);

/// Makes an effect to name in a mixtide_effect. `destroy` is called even if this fails.
MIXTIDE_API mixtide_result mixtide_custom_effect_create(mixtide_engine* engine,
                                                        const mixtide_effect_callbacks* callbacks,
                                                        mixtide_custom_effect* effect);
/// Gives up the handle. A chain that has the effect keeps it, and can go on naming it.
MIXTIDE_API mixtide_result mixtide_custom_effect_release(mixtide_engine* engine,
                                                         mixtide_custom_effect effect);

/// Sound that the game makes as it plays. `prepare` and `destroy` may be NULL.
typedef struct mixtide_source_callbacks {
  uint32_t size;
  int32_t rate;      ///< Of what `pull` delivers; 0 is the engine's.
  int32_t channels;  ///< 1 or 2; 1.
  void* user;        ///< Passed to each callback.
  /// Called by mixtide_play_source(), before the audio thread sees the source. May allocate.
  void (*prepare)(void* user, int32_t engine_rate);
  /// Audio thread: writes up to `frames` interleaved frames and gives their number. Fewer than asked for ends
  /// the voice. Must not lock, allocate or block.
  int64_t (*pull)(void* user, float* samples, int64_t frames);
  /// Called once, off the audio thread, when the voice is done with the source. It must not call the engine.
  void (*destroy)(void* user);
} mixtide_source_callbacks;
/// Sets the defaults.
MIXTIDE_API void mixtide_source_callbacks_init(mixtide_source_callbacks* callbacks, size_t size);

/// Plays a source, with every option except those that loop or seek. `destroy` is called even if this fails.
MIXTIDE_API mixtide_voice mixtide_play_source(mixtide_engine* engine,
                                              const mixtide_source_callbacks* callbacks,
                                              const mixtide_play_options* options);

/// A ring that the game feeds, for voice chat or video. When it runs dry it fades to silence and waits. One
/// thread may push to it, close it and read it while another uses the engine, even without `thread_safe`.
typedef uint64_t mixtide_push_source;

/// Makes a ring of 1 or 2 channels that holds `capacity` seconds of sound, a minute at most.
MIXTIDE_API mixtide_result mixtide_push_source_create(mixtide_engine* engine,
                                                      const mixtide_audio_format* format, double capacity,
                                                      mixtide_push_source* source);
/// Plays it. One source feeds one voice at a time.
MIXTIDE_API mixtide_voice mixtide_play_push_source(mixtide_engine* engine, mixtide_push_source source,
                                                   const mixtide_play_options* options);
/// Copies as many whole interleaved frames of `count` floats as fit, and gives the number of frames.
MIXTIDE_API int64_t mixtide_push_source_push(mixtide_engine* engine, mixtide_push_source source,
                                             const float* samples, size_t count);
/// No more will come: the voice finishes once it has played what is queued.
MIXTIDE_API mixtide_result mixtide_push_source_close(mixtide_engine* engine, mixtide_push_source source);
/// Frames pushed and not yet played.
MIXTIDE_API int64_t mixtide_push_source_get_queued(mixtide_engine* engine, mixtide_push_source source);
/// How many times the ring has run dry.
MIXTIDE_API uint64_t mixtide_push_source_get_underruns(mixtide_engine* engine, mixtide_push_source source);
/// Closes the source and gives up the handle.
MIXTIDE_API mixtide_result mixtide_push_source_release(mixtide_engine* engine, mixtide_push_source source);

#ifdef __cplusplus
}
#endif

#endif
