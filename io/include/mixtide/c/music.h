// Beats, markers and layers, and calls that wait for them.
#ifndef MIXTIDE_C_MUSIC_H
#define MIXTIDE_C_MUSIC_H

#include <mixtide/c/clip.h>
#include <mixtide/c/engine.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The way that a fade takes.
enum {
  MIXTIDE_CURVE_LINEAR = 0,
  MIXTIDE_CURVE_EQUAL_POWER = 1  ///< With which a crossfade of unrelated sounds does not dip.
};
/// Where a music track begins, by the track that it replaces.
enum {
  MIXTIDE_FOLLOW_NO = 0,    ///< At its own offset.
  MIXTIDE_FOLLOW_TIME = 1,  ///< At the old one's time, for another arrangement of one piece.
  MIXTIDE_FOLLOW_BEAT = 2   ///< At the old one's beat, for another tempo.
};
/// How a sound definition's files are picked.
enum {
  MIXTIDE_ORDER_RANDOM = 0,   ///< Never the same twice running.
  MIXTIDE_ORDER_SHUFFLE = 1,  ///< Each once in a round, and never the same twice running.
  MIXTIDE_ORDER_SEQUENCE = 2  ///< As listed, over and over.
};

/// A name and its number: a marker's time, a layer's volume or a parameter's value. It will never grow.
typedef struct mixtide_named_value {
  const char* name;
  double value;
} mixtide_named_value;

/// One stem of a sound definition. All of them share one voice and one playhead.
typedef struct mixtide_layer {
  uint32_t size;
  float
      volume;  ///< 0..1; 1. The game's multiplies it. At 0 the layer starts silent, and then has the game's.
  const char* name;
  const char* file;
  int32_t loop;  ///< If it is shorter than the longest, it repeats; off.
} mixtide_layer;
/// Sets the defaults.
MIXTIDE_API void mixtide_layer_init(mixtide_layer* layer, size_t size);

/// Runs `calls` at once, to be heard at the next `point` of the voice `reference`, or with 0 of the current
/// music: "beat", "bar", "end" or a marker's name. With nothing to follow they are heard at once. If the
/// sound is known to have no such point, this fails and they are not run. `cue` may be NULL.
MIXTIDE_API mixtide_result mixtide_sync(mixtide_engine* engine, const char* point, mixtide_voice reference,
                                        void (*calls)(void* user), void* user, mixtide_cue* cue);
/// As mixtide_voice_fade_to(), along one of MIXTIDE_CURVE_*.
MIXTIDE_API mixtide_result mixtide_voice_fade_along(mixtide_engine* engine, mixtide_voice voice, float gain,
                                                    double over, int32_t curve);
/// 0..1, for one of its definition's layers.
MIXTIDE_API mixtide_result mixtide_voice_set_layer(mixtide_engine* engine, mixtide_voice voice,
                                                   const char* layer, float volume, double over);
/// The place that is reaching the ears now, for rhythm games. It moves smoothly, leaves out the limiter's and
/// the device's delay, counts on across loops, and never steps back but for a seek.
MIXTIDE_API double mixtide_voice_get_heard_time(mixtide_engine* engine, mixtide_voice voice);
/// Lists the cue points of a ready clip's file, in order of time.
MIXTIDE_API mixtide_result mixtide_clip_list_markers(mixtide_engine* engine, mixtide_clip clip,
                                                     mixtide_named_value* markers, size_t capacity,
                                                     size_t* count);

#ifdef __cplusplus
}
#endif

#endif
