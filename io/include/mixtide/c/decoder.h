// The game's own file formats.
#ifndef MIXTIDE_C_DECODER_H
#define MIXTIDE_C_DECODER_H

#include <mixtide/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The bytes of a file that a decoder is shown. It is valid until the decoder has declined or closed it.
typedef struct mixtide_file mixtide_file;
/// Its length in bytes.
MIXTIDE_API uint64_t mixtide_file_get_size(mixtide_file* file);
/// Fills `bytes` from `offset` on. Gives their number, fewer than `count` only at the end, or -1 on failure.
MIXTIDE_API int64_t mixtide_file_read(mixtide_file* file, uint64_t offset, void* bytes, size_t count);

/// What a decoder says of a sound that it opens. It comes filled with the defaults.
typedef struct mixtide_decoded_info {
  uint32_t size;
  int32_t rate;      ///< Hz; 48000.
  int32_t channels;  ///< 1..8, in WAV order; 1.
  int32_t bits;      ///< With 16 or fewer, or 0 for a lossy codec, a clip takes half the memory; 32.
  int64_t frames;    ///< The length; 0 if it is not known.
  int64_t loop_start, loop_end;  ///< As in mixtide_audio_format.
  const char* error;  ///< Why a file of this format cannot be opened. It is copied once `open` has returned.
} mixtide_decoded_info;

/// Decodes one format. Several threads may call it at once, each with a sound of its own, and never the audio
/// thread, so it may block. `user` must outlive the engine.
typedef struct mixtide_decoder {
  uint32_t size;
  void* user;  ///< Passed to each callback.
  /// Gives a sound and fills in `info`. NULL passes the file on to other decoders, unless `error` is set.
  void* (*open)(void* user, mixtide_file* file, const char* name, mixtide_decoded_info* info);
  /// Writes up to `frames` interleaved frames from frame `first` on. Gives their number, fewer only at the
  /// end, or -1 on failure. Reads follow one another except at a loop's seam and after a seek.
  int64_t (*read)(void* user, void* sound, int64_t first, float* samples, int64_t frames);
  /// Called once for each sound opened. May be NULL.
  void (*close)(void* user, void* sound);
} mixtide_decoder;
/// Clears every field.
MIXTIDE_API void mixtide_decoder_init(mixtide_decoder* decoder, size_t size);

/// Offers it every file that is opened from now on, ahead of earlier decoders and of Mixtide's own.
MIXTIDE_API mixtide_result mixtide_add_decoder(mixtide_engine* engine, const mixtide_decoder* decoder);

#ifdef __cplusplus
}
#endif

#endif
