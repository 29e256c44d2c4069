// Starting sounds and music, sound definitions, and calls on many voices at once.
#ifndef MIXTIDE_C_PLAY_H
#define MIXTIDE_C_PLAY_H

#include <mixtide/c/music.h>

#ifdef __cplusplus
extern "C" {
#endif

/// How to play a sound. A field left MIXTIDE_UNSET takes the sound definition's value, or else the default
/// given here. A value out of range is clamped; NaN or infinity makes the play end as failed.
typedef struct mixtide_play_options {
  uint32_t size;
  float volume;               ///< 0..1; 1.
  const char* bus;            ///< "sfx".
  float pan;                  ///< -1..1; 0. On a spatial voice it adds to the spatial pan.
  float pitch;                ///< 1/64..8, speed and pitch together; 1.
  int32_t loop;               ///< Off.
  int32_t priority;           ///< Higher wins; 0.
  double loop_start;          ///< The file's own loop point, or else its start.
  double loop_end;            ///< Exclusive. The file's own loop point, or else its end.
  double offset;              ///< Where in the sound to begin; 0.
  double fade_in;             ///< None, or 5 ms from an offset.
  int32_t stream;             ///< Decode while playing instead of loading; off.
  float lowpass;              ///< Hz, 12 dB/octave; none.
  mixtide_position position;  ///< Setting any coordinate makes the voice spatial, with the others at 0.
  float min_distance;         ///< This and the next three are as in mixtide_falloff.
  float max_distance;
  int32_t attenuation;
  float rolloff;
  int64_t start;               ///< The exact frame of mixtide_now() to begin on; at once.
  void (*on_end)(void* user);  ///< Called by mixtide_update() if the voice ends as finished.
  void* user;                  ///< Passed to `on_end`.
  float gain_db;               ///< -60..24; 0. A stage of its own, beside the volume.
  float highpass;              ///< Hz, 12 dB/octave; none.
  mixtide_position velocity;   ///< Units a second, for doppler only; 0.
  float doppler;               ///< This voice's scale on doppler; 1.
  mixtide_position direction;  ///< Where its cone points; none.
  mixtide_cone cone;           ///< None.
  float spread;                ///< From 0, a point, to 1, all round; 0.
  float radius;                ///< Nearer than this it spreads out. The engine's, or else 1.
  int32_t relative;            ///< Its vectors are in the listener's frame: x right, y up, -z ahead; off.
  int32_t listener;            ///< The one that hears it; the nearest.
  const mixtide_send* sends;   ///< Four at most. To have none, point at an array and give a count of 0.
  size_t send_count;
  int32_t compressed;  ///< Loads the file as mixtide_load_compressed() does. This goes before `stream`; off.
  int32_t curve;       ///< Of `fade_in` and `cross_fade`; MIXTIDE_CURVE_LINEAR.
  double bpm;          ///< Gives it beats; none. Beat k is first_beat + k 60 / bpm into the sound.
  double first_beat;   ///< 0.
  int32_t beats_per_bar;               ///< 4.
  const mixtide_named_value* markers;  ///< Their times; the file's cue points.
  size_t marker_count;
  const mixtide_named_value* layers;  ///< The volumes of its definition's layers; 1.
  size_t layer_count;
  const mixtide_named_value* parameters;  ///< Values of its own, in place of the global ones.
  size_t parameter_count;
} mixtide_play_options;
/// Leaves every field empty.
MIXTIDE_API void mixtide_play_options_init(mixtide_play_options* options, size_t size);

/// Plays a sound definition or, failing that, a file, which loads in the background if it must. Gives a
/// handle at once; a play that is rejected or fails says so in its end event. Gives 0, and no event, only for
/// a null, stale or malformed argument. With the clip loaded it allocates nothing.
MIXTIDE_API mixtide_voice mixtide_play(mixtide_engine* engine, const char* sound,
                                       const mixtide_play_options* options);
/// The same for a clip, loaded or still loading.
MIXTIDE_API mixtide_voice mixtide_play_clip(mixtide_engine* engine, mixtide_clip clip,
                                            const mixtide_play_options* options);

/// How to play a music track. A field left MIXTIDE_UNSET takes the default given here.
typedef struct mixtide_music_options {
  uint32_t size;
  float volume;                      ///< 0..1; 1.
  int32_t loop;                      ///< On.
  double fade_in;                    ///< The new track's fade; `cross_fade`.
  double cross_fade;                 ///< The old track's fade, from when the new one sounds; 5 ms.
  int64_t start;                     ///< The exact frame of mixtide_now() to begin on; at once.
  void (*on_end)(void* user);        ///< Called by mixtide_update() if the track ends as finished.
  void* user;                        ///< Passed to `on_end`.
  const mixtide_play_options* play;  ///< Any other option, such as the bus or an offset; none.
  int32_t follow;                    ///< MIXTIDE_FOLLOW_NO.
} mixtide_music_options;
/// Leaves every field empty.
MIXTIDE_API void mixtide_music_options_init(mixtide_music_options* options, size_t size);

/// Streams a track on the "music" bus in place of the current one. Music is never stolen or virtual.
MIXTIDE_API mixtide_voice mixtide_play_music(mixtide_engine* engine, const char* sound,
                                             const mixtide_music_options* options);
/// The same from a clip.
MIXTIDE_API mixtide_voice mixtide_play_music_clip(mixtide_engine* engine, mixtide_clip clip,
                                                  const mixtide_music_options* options);
/// The current track, to pause, resume, seek or query; 0 if there is none.
MIXTIDE_API mixtide_voice mixtide_get_music(mixtide_engine* engine);
/// Stops the current track, and any that it was replacing, and cancels what is synced to them.
MIXTIDE_API mixtide_result mixtide_stop_music(mixtide_engine* engine, double over);

/// Act on all voices played under one name, or picked as that file by a definition.
MIXTIDE_API mixtide_result mixtide_stop_sound(mixtide_engine* engine, const char* sound, double over);
MIXTIDE_API mixtide_result mixtide_pause_sound(mixtide_engine* engine, const char* sound, double over);
MIXTIDE_API mixtide_result mixtide_resume_sound(mixtide_engine* engine, const char* sound, double over);
MIXTIDE_API mixtide_result mixtide_set_sound_volume(mixtide_engine* engine, const char* sound, float volume,
                                                    double over);
/// Lists those voices, oldest first.
MIXTIDE_API mixtide_result mixtide_list_voices_of(mixtide_engine* engine, const char* sound,
                                                  mixtide_voice* voices, size_t capacity, size_t* count);
/// Stops every voice, music included, and cancels all that is synced.
MIXTIDE_API mixtide_result mixtide_stop_all(mixtide_engine* engine, double over);
/// Pauses every voice alive now. Later plays, such as a pause menu's, are heard.
MIXTIDE_API mixtide_result mixtide_pause_all(mixtide_engine* engine, double over);
/// Clears every voice's pause and every bus's.
MIXTIDE_API mixtide_result mixtide_resume_all(mixtide_engine* engine, double over);

/// Values to pick from evenly at random. With one end MIXTIDE_UNSET, it is the other end alone.
typedef struct mixtide_range {
  float low, high;
} mixtide_range;

/// A name to play that stands for several files and the rules for playing them.
typedef struct mixtide_sound_definition {
  uint32_t size;
  int32_t max_instances;     ///< The oldest instance gives way beyond this many; 0 is no limit.
  const char* const* files;  ///< One is picked, by `order`.
  size_t file_count;
  mixtide_range volume;  ///< If set, used in place of the volume in `defaults`.
  mixtide_range pitch;   ///< Likewise.
  double cooldown;       ///< A play this soon after the last one is rejected; 0.
  const mixtide_play_options*
      defaults;       ///< For what a play leaves empty, `start`, `on_end`, `layers` and `parameters` aside.
  const char* intro;  ///< A file played once first; none.
  int32_t order;      ///< MIXTIDE_ORDER_RANDOM.
  int32_t playlist;   ///< A looping voice takes the next pick on each pass, with no gap; off.
  const mixtide_layer* layers;  ///< In place of `files`: up to 16 stems of one rate.
  size_t layer_count;
} mixtide_sound_definition;
/// Sets the defaults.
MIXTIDE_API void mixtide_sound_definition_init(mixtide_sound_definition* definition, size_t size);

/// Adds a sound definition, or replaces the one of that name. Voices already playing go on.
MIXTIDE_API mixtide_result mixtide_define_sound(mixtide_engine* engine, const char* name,
                                                const mixtide_sound_definition* definition);
/// Removes one.
MIXTIDE_API mixtide_result mixtide_undefine_sound(mixtide_engine* engine, const char* name);
/// Reads one back. What it points to lasts as text does.
MIXTIDE_API mixtide_result mixtide_get_sound(mixtide_engine* engine, const char* name,
                                             mixtide_sound_definition* definition, size_t size);
/// Lists the definitions' names.
MIXTIDE_API mixtide_result mixtide_list_sounds(mixtide_engine* engine, const char** names, size_t capacity,
                                               size_t* count);

#ifdef __cplusplus
}
#endif

#endif
