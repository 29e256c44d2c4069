// Calls on one voice. Setters allocate nothing. They clamp, and ramp over 15 ms unless told otherwise.
#ifndef MIXTIDE_C_VOICE_H
#define MIXTIDE_C_VOICE_H

#include <mixtide/c/spatial.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Ends the voice as stopped, after a fade of at least 5 ms.
MIXTIDE_API mixtide_result mixtide_voice_stop(mixtide_engine* engine, mixtide_voice voice, double over);
/// Holds the voice in place, after a fade of at least 5 ms.
MIXTIDE_API mixtide_result mixtide_voice_pause(mixtide_engine* engine, mixtide_voice voice, double over);
/// Undoes that. A paused bus still holds the voice.
MIXTIDE_API mixtide_result mixtide_voice_resume(mixtide_engine* engine, mixtide_voice voice, double over);
/// Moves to an exact place in the sound, with a 5 ms crossfade.
MIXTIDE_API mixtide_result mixtide_voice_seek(mixtide_engine* engine, mixtide_voice voice, double to);

/// 0..1.
MIXTIDE_API mixtide_result mixtide_voice_set_volume(mixtide_engine* engine, mixtide_voice voice, float volume,
                                                    double over);
/// -1..1.
MIXTIDE_API mixtide_result mixtide_voice_set_pan(mixtide_engine* engine, mixtide_voice voice, float pan,
                                                 double over);
/// 1/64..8.
MIXTIDE_API mixtide_result mixtide_voice_set_pitch(mixtide_engine* engine, mixtide_voice voice, float pitch,
                                                   double over);
/// -60..24 dB. A stage of its own, for levels that the volume cannot reach.
MIXTIDE_API mixtide_result mixtide_voice_set_gain_db(mixtide_engine* engine, mixtide_voice voice,
                                                     float gain_db, double over);
/// Moves the fade stage, which multiplies the volume, to 0..1. The voice lives on at 0.
MIXTIDE_API mixtide_result mixtide_voice_fade_to(mixtide_engine* engine, mixtide_voice voice, float gain,
                                                 double over);
/// Switching looping off plays on to the end.
MIXTIDE_API mixtide_result mixtide_voice_set_loop(mixtide_engine* engine, mixtide_voice voice, int32_t loop);
/// Set a cutoff in Hz, or with MIXTIDE_UNSET take the filter out.
MIXTIDE_API mixtide_result mixtide_voice_set_lowpass(mixtide_engine* engine, mixtide_voice voice,
                                                     float frequency, double over);
MIXTIDE_API mixtide_result mixtide_voice_set_highpass(mixtide_engine* engine, mixtide_voice voice,
                                                      float frequency, double over);
/// Moves the voice, and makes it spatial if it was not.
MIXTIDE_API mixtide_result mixtide_voice_set_position(mixtide_engine* engine, mixtide_voice voice,
                                                      mixtide_position position, double over);
/// Makes it a plain voice again.
MIXTIDE_API mixtide_result mixtide_voice_clear_position(mixtide_engine* engine, mixtide_voice voice,
                                                        double over);
/// Changes the distance curve. A field set to MIXTIDE_UNSET stays as it is.
MIXTIDE_API mixtide_result mixtide_voice_set_falloff(mixtide_engine* engine, mixtide_voice voice,
                                                     const mixtide_falloff* falloff, double over);
/// In units a second. It bends the pitch, and moves nothing.
MIXTIDE_API mixtide_result mixtide_voice_set_velocity(mixtide_engine* engine, mixtide_voice voice,
                                                      mixtide_position velocity, double over);
/// This voice's scale on doppler, from 0.
MIXTIDE_API mixtide_result mixtide_voice_set_doppler(mixtide_engine* engine, mixtide_voice voice, float scale,
                                                     double over);
/// Points its cone. With a zero vector it sounds alike all round.
MIXTIDE_API mixtide_result mixtide_voice_set_direction(mixtide_engine* engine, mixtide_voice voice,
                                                       mixtide_position direction, double over);
/// Shapes that cone, or with every field MIXTIDE_UNSET takes it away.
MIXTIDE_API mixtide_result mixtide_voice_set_cone(mixtide_engine* engine, mixtide_voice voice,
                                                  mixtide_cone cone, double over);
/// From 0, a point, to 1, all round.
MIXTIDE_API mixtide_result mixtide_voice_set_spread(mixtide_engine* engine, mixtide_voice voice, float spread,
                                                    double over);
/// The distance within which it spreads out by itself.
MIXTIDE_API mixtide_result mixtide_voice_set_radius(mixtide_engine* engine, mixtide_voice voice, float radius,
                                                    double over);
/// Whether its position, velocity and direction are in the listener's frame.
MIXTIDE_API mixtide_result mixtide_voice_set_relative(mixtide_engine* engine, mixtide_voice voice,
                                                      int32_t relative, double over);
/// Pins it to one listener, or with MIXTIDE_UNSET leaves it to the nearest.
MIXTIDE_API mixtide_result mixtide_voice_set_listener(mixtide_engine* engine, mixtide_voice voice,
                                                      int32_t index);
/// Replaces its sends, of which there may be four.
MIXTIDE_API mixtide_result mixtide_voice_set_sends(mixtide_engine* engine, mixtide_voice voice,
                                                   const mixtide_send* sends, size_t count, double over);
/// Changes the rank for stealing and for being mixed.
MIXTIDE_API mixtide_result mixtide_voice_set_priority(mixtide_engine* engine, mixtide_voice voice,
                                                      int32_t priority);
/// Crossfades to another bus.
MIXTIDE_API mixtide_result mixtide_voice_set_bus(mixtide_engine* engine, mixtide_voice voice, const char* bus,
                                                 double over);

/// Where a voice is in its life.
enum {
  MIXTIDE_VOICE_LOADING = 0,   ///< Waiting for its clip or stream.
  MIXTIDE_VOICE_PLAYING = 1,   ///< Mixed or virtual, or about to be on its start frame.
  MIXTIDE_VOICE_PAUSED = 2,    ///< By itself or by a bus.
  MIXTIDE_VOICE_STOPPING = 3,  ///< Fading out for good.
  MIXTIDE_VOICE_ENDED = 4      ///< Also the state of a rejected play, and of any stale handle.
};
/// One of those.
MIXTIDE_API int32_t mixtide_voice_get_state(mixtide_engine* engine, mixtide_voice voice);
/// A state's name, such as "paused"; else "unknown".
MIXTIDE_API const char* mixtide_voice_state_name(int32_t state);
/// 1 while loading or playing.
MIXTIDE_API int32_t mixtide_voice_is_playing(mixtide_engine* engine, mixtide_voice voice);
/// 1 while the voice keeps time without being mixed.
MIXTIDE_API int32_t mixtide_voice_is_virtual(mixtide_engine* engine, mixtide_voice voice);
/// How far into the sound the voice is.
MIXTIDE_API double mixtide_voice_get_time(mixtide_engine* engine, mixtide_voice voice);
/// The sound's length; 0 while unknown.
MIXTIDE_API double mixtide_voice_get_duration(mixtide_engine* engine, mixtide_voice voice);
/// The values last set, whatever their ramps have reached.
MIXTIDE_API float mixtide_voice_get_volume(mixtide_engine* engine, mixtide_voice voice);
MIXTIDE_API float mixtide_voice_get_pan(mixtide_engine* engine, mixtide_voice voice);
MIXTIDE_API float mixtide_voice_get_pitch(mixtide_engine* engine, mixtide_voice voice);
MIXTIDE_API int32_t mixtide_voice_is_looping(mixtide_engine* engine, mixtide_voice voice);

/// A voice as it stood when it was listed.
typedef struct mixtide_voice_info {
  uint32_t size;
  int32_t state;
  mixtide_voice voice;
  const char* sound;  ///< The name played; "" for a bare clip or source.
  const char* bus;
  double time;  ///< How far into the sound it is.
  double duration;
  int32_t begun;       ///< Its first frame has been rendered.
  int32_t is_virtual;  ///< It keeps time without being mixed.
  int32_t music, loop, priority;
  float volume;         ///< As last set.
  float fade;           ///< Where the fade stage stands, a stop's fade included.
  float distance_gain;  ///< 1 for a voice that is not spatial.
  float distance;       ///< From the listener, or MIXTIDE_UNSET for a voice that is not spatial.
  float pan;            ///< With the spatial pan added.
  float pitch;
  float gain_db;        ///< As last set.
  int64_t start;        ///< Its first frame, or MIXTIDE_UNSET until it has begun.
  int32_t listener;     ///< The one that hears a spatial voice, or MIXTIDE_UNSET.
  float azimuth;        ///< Degrees to the right of ahead, or MIXTIDE_UNSET unless it is panned by direction.
  float elevation;      ///< Degrees upward, likewise.
  float spread;         ///< Its own, or what its radius makes it.
  float cone_gain;      ///< 1 for a voice with no cone.
  float doppler;        ///< What doppler multiplies its pitch by.
  float driven_volume;  ///< What links and snapshots multiply its volume by.
  float driven_pitch;   ///< The same for its pitch, with its buses' pitch.
  double beat;          ///< `time` in beats, or MIXTIDE_UNSET unless it has a `bpm`.
  int32_t beats_per_bar;
} mixtide_voice_info;
/// Lists every voice that has not ended, in order of play.
MIXTIDE_API mixtide_result mixtide_list_voices(mixtide_engine* engine, mixtide_voice_info* voices,
                                               size_t size, size_t capacity, size_t* count);

#ifdef __cplusplus
}
#endif

#endif
