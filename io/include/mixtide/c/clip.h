// Clips, loading and the cache.
#ifndef MIXTIDE_C_CLIP_H
#define MIXTIDE_C_CLIP_H

#include <mixtide/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Decoded samples that any number of voices share. A handle keeps them in memory until it is released.
typedef uint64_t mixtide_clip;
/// Loads under way, for a loading screen. It holds its clips in the cache until it is released.
typedef uint64_t mixtide_preload;

/// Describes interleaved float samples, with channels in WAV order.
typedef struct mixtide_audio_format {
  uint32_t size;
  int32_t rate;        ///< Hz; 48000.
  int32_t channels;    ///< 1..8; 1.
  int64_t loop_start;  ///< The sound's own loop points, in frames; 0.
  int64_t loop_end;    ///< Exclusive. 0 if the sound has none.
} mixtide_audio_format;
/// Sets the defaults.
MIXTIDE_API void mixtide_audio_format_init(mixtide_audio_format* format, size_t size);

/// Loads a file into the cache and waits for it. `clip` may be NULL, to take no handle.
MIXTIDE_API mixtide_result mixtide_load(mixtide_engine* engine, const char* file, mixtide_clip* clip);
/// Decodes a file that is in memory and adds it as mixtide_add_clip() does. The bytes are not kept. `clip`
/// may be NULL.
MIXTIDE_API mixtide_result mixtide_load_from_memory(mixtide_engine* engine, const char* name,
                                                    const void* bytes, size_t count, mixtide_clip* clip);
/// The same two for a clip that stays compressed, and is decoded as it plays. It keeps a copy of the bytes.
MIXTIDE_API mixtide_result mixtide_load_compressed(mixtide_engine* engine, const char* file,
                                                   mixtide_clip* clip);
MIXTIDE_API mixtide_result mixtide_load_compressed_from_memory(mixtide_engine* engine, const char* name,
                                                               const void* bytes, size_t count,
                                                               mixtide_clip* clip);
/// Copies `count` floats. Surround is folded to stereo, and NaN and infinity become silence.
MIXTIDE_API mixtide_result mixtide_clip_from_samples(mixtide_engine* engine, const float* samples,
                                                     size_t count, const mixtide_audio_format* format,
                                                     mixtide_clip* clip);
/// The same for 16-bit samples, which are held as they are.
MIXTIDE_API mixtide_result mixtide_clip_from_pcm16(mixtide_engine* engine, const int16_t* samples,
                                                   size_t count, const mixtide_audio_format* format,
                                                   mixtide_clip* clip);
/// Gives the cached clip of that name, loaded or loading. Starts no load. `clip` may be NULL.
MIXTIDE_API mixtide_result mixtide_find_clip(mixtide_engine* engine, const char* name, mixtide_clip* clip);
/// Makes a clip playable by name. It counts toward the budget, but stays until it is unloaded.
MIXTIDE_API mixtide_result mixtide_add_clip(mixtide_engine* engine, const char* name, mixtide_clip clip);
/// Gives up a handle. The clip's voices play on.
MIXTIDE_API mixtide_result mixtide_clip_release(mixtide_engine* engine, mixtide_clip clip);

/// How far a clip has come.
enum { MIXTIDE_CLIP_LOADING = 0, MIXTIDE_CLIP_READY = 1, MIXTIDE_CLIP_FAILED = 2 };

/// A clip as it stands. The figures are those of a ready clip.
typedef struct mixtide_clip_info {
  uint32_t size;
  int32_t state;
  const char* error;  ///< Why a failed clip failed; otherwise "".
  int32_t rate;
  int32_t channels;              ///< 1 or 2.
  int64_t loop_start, loop_end;  ///< As in mixtide_audio_format.
  int64_t frames;
  double duration;
  uint64_t bytes;      ///< The memory that its samples take.
  int32_t compressed;  ///< 1 if it is decoded as it plays.
} mixtide_clip_info;
/// Reads it.
MIXTIDE_API mixtide_result mixtide_clip_get_info(mixtide_engine* engine, mixtide_clip clip,
                                                 mixtide_clip_info* info, size_t size);
/// One channel of a ready clip, `frames` long and valid until the handle is released; otherwise NULL. For a
/// 16-bit clip this makes a copy as floats, which stays with the clip. A compressed one has none.
MIXTIDE_API const float* mixtide_clip_get_samples(mixtide_engine* engine, mixtide_clip clip, int32_t channel);
/// Copies up to `frames` of one channel from frame `first` on, and gives their number. It takes no memory.
MIXTIDE_API int64_t mixtide_clip_read(mixtide_engine* engine, mixtide_clip clip, int32_t channel,
                                      int64_t first, float* samples, size_t frames);

/// Starts loading files, or all the files of sound definitions, in the background. `preload` may be NULL.
MIXTIDE_API mixtide_result mixtide_preload_start(mixtide_engine* engine, const char* const* sounds,
                                                 size_t count, mixtide_preload* preload);
/// The same for clips that stay compressed.
MIXTIDE_API mixtide_result mixtide_preload_start_compressed(mixtide_engine* engine, const char* const* sounds,
                                                            size_t count, mixtide_preload* preload);
/// The share of the files that have loaded or failed, 0..1.
MIXTIDE_API float mixtide_preload_get_progress(mixtide_engine* engine, mixtide_preload preload);
/// 1 once all have, and for a stale handle, so that a loop that waits on it ends.
MIXTIDE_API int32_t mixtide_preload_is_done(mixtide_engine* engine, mixtide_preload preload);
/// Blocks until done, and fails with the first error if there is one.
MIXTIDE_API mixtide_result mixtide_preload_wait(mixtide_engine* engine, mixtide_preload preload);
/// Lists the preload's clips, one for each file in the order asked for, with their errors.
MIXTIDE_API mixtide_result mixtide_preload_list_clips(mixtide_engine* engine, mixtide_preload preload,
                                                      mixtide_clip_info* clips, size_t size, size_t capacity,
                                                      size_t* count);
/// Gives up the handle, which lets the cache evict the clips. Loads go on.
MIXTIDE_API mixtide_result mixtide_preload_release(mixtide_engine* engine, mixtide_preload preload);

/// Stops the voices of a file, or of a definition's files, and takes the clips out of the cache.
MIXTIDE_API mixtide_result mixtide_unload(mixtide_engine* engine, const char* sound);
/// The same for every clip in the cache.
MIXTIDE_API mixtide_result mixtide_unload_all(mixtide_engine* engine);

/// The clip cache as it stands.
typedef struct mixtide_cache_stats {
  uint32_t size;
  uint64_t count;      ///< Loaded clips.
  uint64_t bytes;      ///< Their memory, which clips in use can push past the budget.
  uint64_t budget;     ///< In bytes.
  uint64_t evictable;  ///< The bytes of clips that nothing holds or plays.
} mixtide_cache_stats;
/// Reads them.
MIXTIDE_API mixtide_result mixtide_get_cache_stats(mixtide_engine* engine, mixtide_cache_stats* stats,
                                                   size_t size);
/// Evicts unused clips, least recently used first, until the cache is within `bytes`.
MIXTIDE_API mixtide_result mixtide_trim_cache(mixtide_engine* engine, size_t bytes);
/// Sets the budget, and trims to it. 0 keeps nothing unused.
MIXTIDE_API mixtide_result mixtide_set_cache_budget(mixtide_engine* engine, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
