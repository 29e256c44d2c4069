// The listener, distance curves and emitters.
#ifndef MIXTIDE_C_SPATIAL_H
#define MIXTIDE_C_SPATIAL_H

#include <mixtide/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// How gain falls with distance d, between m = min_distance and M = max_distance, with r = rolloff.
enum {
  MIXTIDE_ATTENUATION_LINEAR = 0,      ///< 1 - r (d - m) / (M - m)
  MIXTIDE_ATTENUATION_INVERSE = 1,     ///< m / (m + r (d - m))
  MIXTIDE_ATTENUATION_EXPONENTIAL = 2  ///< (d / m) ^ -r
};

/// A voice's distance curve.
typedef struct mixtide_falloff {
  uint32_t size;
  float min_distance;   ///< Full gain up to here; 100.
  float max_distance;   ///< Silent beyond here, and the offset at which pan reaches one side; 1000.
  int32_t attenuation;  ///< MIXTIDE_ATTENUATION_INVERSE.
  float rolloff;        ///< 1.
} mixtide_falloff;
/// Sets the defaults.
MIXTIDE_API void mixtide_falloff_init(mixtide_falloff* falloff, size_t size);

/// How a place becomes left and right in stereo: by how far to the side it is, or by its angle.
enum { MIXTIDE_PANNING_OFFSET = 0, MIXTIDE_PANNING_DIRECTION = 1 };

/// What an engine's world is like. A field left MIXTIDE_UNSET takes the mix file's value, or else the
/// default.
typedef struct mixtide_space {
  uint32_t size;
  int32_t panning;     ///< By direction while a listener has `forward`, else by offset.
  float min_distance;  ///< This and the next three are every voice's defaults; as in mixtide_falloff.
  float max_distance;
  int32_t attenuation;
  float rolloff;
  float radius;          ///< Every voice's default; 1.
  float speed_of_sound;  ///< Units a second; 343.
  float doppler;         ///< Scales every velocity; 1.
  int32_t left_handed;   ///< For Unity's and Unreal's axes; off.
} mixtide_space;

/// Leaves every field empty.
MIXTIDE_API void mixtide_space_init(mixtide_space* space, size_t size);

/// Where the player hears from.
typedef struct mixtide_listener {
  uint32_t size;
  mixtide_position position;
  float angle;  ///< Radians. Turns the listener's right from +x toward +y, unless there is a `forward`.
  mixtide_position forward;   ///< Where it looks. Left MIXTIDE_UNSET, the view is from above.
  mixtide_position up;        ///< With `forward`; +y.
  mixtide_position velocity;  ///< Units a second, for doppler; 0.
  mixtide_position focus;     ///< Where distance is measured from; MIXTIDE_UNSET, for `position`.
  int32_t index;              ///< 0..3, for split screens; 0.
  int32_t enabled;            ///< 0 removes it; 1.
} mixtide_listener;
/// Puts it at the origin, unturned.
MIXTIDE_API void mixtide_listener_init(mixtide_listener* listener, size_t size);
/// Moves the listener of that `index`. A `forward` and `up` that are zero or parallel are refused.
MIXTIDE_API mixtide_result mixtide_set_listener(mixtide_engine* engine, const mixtide_listener* listener,
                                                double over);
/// Reads any listener as last set.
MIXTIDE_API mixtide_result mixtide_get_listener_at(mixtide_engine* engine, int32_t index,
                                                   mixtide_listener* listener, size_t size);
/// Reads listener 0.
MIXTIDE_API mixtide_result mixtide_get_listener(mixtide_engine* engine, mixtide_listener* listener,
                                                size_t size);

/// The straight distance between two points.
MIXTIDE_API float mixtide_distance(mixtide_position a, mixtide_position b);
/// The gain, 0..1, at a distance.
MIXTIDE_API float mixtide_distance_gain(float distance, const mixtide_falloff* falloff);
/// The pan, -1..1: the source's offset along the listener's right, over `max_distance`.
MIXTIDE_API float mixtide_spatial_pan(mixtide_position source, const mixtide_listener* listener,
                                      float max_distance);

/// The declarative form of a voice, for entity systems.
typedef uint64_t mixtide_emitter;

/// The sound an entity should be making. What it leaves unset or off is the sound definition's. Its volume
/// and pitch multiply the definition's.
typedef struct mixtide_emitter_settings {
  uint32_t size;
  int32_t enabled;  ///< On.
  const char* sound;
  const char* bus;        ///< The sound definition's, or else "sfx".
  float volume;           ///< 1.
  float pitch;            ///< 1.
  int32_t loop;           ///< Off.
  int32_t play_on_awake;  ///< Start on being enabled, and again when `sound` changes; off.
  int32_t spatial;        ///< Whether the next five apply; off.
  mixtide_position position;
  float min_distance;  ///< This and the next three are as in mixtide_falloff; MIXTIDE_UNSET.
  float max_distance;
  int32_t attenuation;
  float rolloff;
  int32_t priority;  ///< MIXTIDE_UNSET.
  /// The rest are as in mixtide_play_options, and MIXTIDE_UNSET or NULL at first.
  mixtide_position velocity;
  float doppler;
  mixtide_position direction;
  mixtide_cone cone;
  float spread;
  float radius;
  int32_t relative;
  int32_t listener;
  const mixtide_send* sends;
  size_t send_count;
} mixtide_emitter_settings;
/// Sets the defaults.
MIXTIDE_API void mixtide_emitter_settings_init(mixtide_emitter_settings* settings, size_t size);

/// Makes an emitter, silent until it is first set.
MIXTIDE_API mixtide_result mixtide_emitter_create(mixtide_engine* engine, mixtide_emitter* emitter);
/// Stops its voice and frees it.
MIXTIDE_API mixtide_result mixtide_emitter_release(mixtide_engine* engine, mixtide_emitter emitter);
/// Brings the voice in line with `settings`. Call it every frame: only what changed is sent.
MIXTIDE_API mixtide_result mixtide_emitter_set(mixtide_engine* engine, mixtide_emitter emitter,
                                               const mixtide_emitter_settings* settings);
/// Starts the sound from its beginning, if enabled.
MIXTIDE_API mixtide_voice mixtide_emitter_play(mixtide_engine* engine, mixtide_emitter emitter);
/// Stops the voice until the next play or awakening.
MIXTIDE_API mixtide_result mixtide_emitter_stop(mixtide_engine* engine, mixtide_emitter emitter, double over);
/// The latest voice, which may have ended.
MIXTIDE_API mixtide_voice mixtide_emitter_get_voice(mixtide_engine* engine, mixtide_emitter emitter);

#ifdef __cplusplus
}
#endif

#endif
