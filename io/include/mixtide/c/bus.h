// Buses, which are addressed by name, and their effects, duck rules and sends.
#ifndef MIXTIDE_C_BUS_H
#define MIXTIDE_C_BUS_H

#include <mixtide/c/custom.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The kinds of effect.
enum {
  MIXTIDE_EFFECT_FILTER = 0,
  MIXTIDE_EFFECT_REVERB = 1,
  MIXTIDE_EFFECT_COMPRESSOR = 2,
  MIXTIDE_EFFECT_GAIN = 3,
  MIXTIDE_EFFECT_CUSTOM = 4,
  MIXTIDE_EFFECT_DELAY = 5,
  MIXTIDE_EFFECT_CONVOLUTION = 6
};
/// The responses of Web Audio's BiquadFilterNode.
enum {
  MIXTIDE_FILTER_LOWPASS = 0,
  MIXTIDE_FILTER_HIGHPASS = 1,
  MIXTIDE_FILTER_BANDPASS = 2,
  MIXTIDE_FILTER_NOTCH = 3,
  MIXTIDE_FILTER_ALLPASS = 4,
  MIXTIDE_FILTER_PEAKING = 5,
  MIXTIDE_FILTER_LOWSHELF = 6,
  MIXTIDE_FILTER_HIGHSHELF = 7
};

/// One entry of an insert chain. Only the fields of its `type` are read.
typedef struct mixtide_effect {
  uint32_t size;
  int32_t type;        ///< MIXTIDE_EFFECT_FILTER.
  int32_t filter;      ///< Filter: MIXTIDE_FILTER_LOWPASS.
  float frequency;     ///< Filter: Hz; 350.
  float q;             ///< Filter: in dB for lowpass and highpass, and ignored by shelves; 1.
  float gain_db;       ///< Gain, and peaking and shelf filters: 0.
  double seconds;      ///< Reverb: the length of the tail; 1.5.
  double pre_delay;    ///< Reverb: silence before the tail; 0.
  float wet;           ///< Reverb, delay and convolution: the output is (1 - wet) dry + wet tail; 0.35.
  float damping;       ///< Reverb: 0..1, how much sooner high frequencies die; 0.3.
  float decay;         ///< Reverb: the steepness of the tail; 3.
  float threshold_db;  ///< Compressor: -24.
  float ratio;         ///< Compressor: 12.
  float knee_db;       ///< Compressor: 30.
  float makeup_db;     ///< Compressor: left MIXTIDE_UNSET, it follows from the curve.
  double attack;       ///< Compressor: 0.003.
  double release;      ///< Compressor: 0.25.
  mixtide_custom_effect custom;  ///< Custom: which. It reads as 0 for an effect written in C++.
  double time;                   ///< Delay: between echoes, from 1 ms to 10 s; 0.25.
  float feedback;                ///< Delay: 0..0.99, each echo over the last; 0.3.
  int32_t normalize;             ///< Convolution: brings the response to a standard loudness; on.
  const char* file;  ///< Convolution: the impulse response, which the call reads, or a name given to a clip.
  const char* id;    ///< Any but custom: a name by which links and snapshots find it; none.
} mixtide_effect;
/// Sets the defaults of every type.
MIXTIDE_API void mixtide_effect_init(mixtide_effect* effect, size_t size);

/// Turns a bus down while another one sounds.
typedef struct mixtide_duck_rule {
  uint32_t size;
  const char* trigger;  ///< The bus to listen to. Not the ducked bus, nor one that it feeds.
  float amount;         ///< The gain ducked to, 0..1; 0.3.
  float threshold;      ///< The trigger's RMS, as an amplitude, above which the rule acts; 0.003.
  double attack;        ///< Time constant on the way down; 0.05.
  double release;       ///< Time constant on the way back; 0.4.
  double hold;          ///< How long it keeps acting afterwards; 0.
} mixtide_duck_rule;
/// Sets the defaults.
MIXTIDE_API void mixtide_duck_rule_init(mixtide_duck_rule* rule, size_t size);

/// Makes a bus under `parent`, or with NULL under "master". If it exists already, it stays as it is.
MIXTIDE_API mixtide_result mixtide_create_bus(mixtide_engine* engine, const char* bus, const char* parent);
/// 0..1. Allocates nothing.
MIXTIDE_API mixtide_result mixtide_bus_set_volume(mixtide_engine* engine, const char* bus, float volume,
                                                  double over);
/// 1/64..8. Multiplies the pitch of its voices and of those under it, for slow motion.
MIXTIDE_API mixtide_result mixtide_bus_set_pitch(mixtide_engine* engine, const char* bus, float pitch,
                                                 double over);
/// A stage of its own: the volume stays as set.
MIXTIDE_API mixtide_result mixtide_bus_set_muted(mixtide_engine* engine, const char* bus, int32_t muted,
                                                 double over);
/// Crossfades to another parent.
MIXTIDE_API mixtide_result mixtide_bus_set_parent(mixtide_engine* engine, const char* bus, const char* parent,
                                                  double over);
/// Replaces the chain. The n-th effect of a kind keeps its state and ramps; other changes crossfade.
MIXTIDE_API mixtide_result mixtide_bus_set_effects(mixtide_engine* engine, const char* bus,
                                                   const mixtide_effect* effects, size_t count, double over);
/// Replaces one effect of the chain. If the type stays the same it ramps, and the call allocates nothing.
MIXTIDE_API mixtide_result mixtide_bus_set_effect(mixtide_engine* engine, const char* bus, size_t index,
                                                  const mixtide_effect* effect, double over);
/// Crossfades its voices and children to its parent, which its sound definitions then name too. Sends and
/// duck rules that name it go. The five default buses cannot be removed.
MIXTIDE_API mixtide_result mixtide_bus_remove(mixtide_engine* engine, const char* bus, double over);
/// Replaces the duck rules; the lowest gain among them wins.
MIXTIDE_API mixtide_result mixtide_bus_set_duck_rules(mixtide_engine* engine, const char* bus,
                                                      const mixtide_duck_rule* rules, size_t count);
/// Replaces the sends.
MIXTIDE_API mixtide_result mixtide_bus_set_sends(mixtide_engine* engine, const char* bus,
                                                 const mixtide_send* sends, size_t count, double over);

/// An edit to a bus. A field left NULL or MIXTIDE_UNSET stays as it is, so to empty a list, point at an array
/// and give a count of 0.
typedef struct mixtide_bus_edit {
  uint32_t size;
  const char* name;
  const char* parent;  ///< "master" for a new bus.
  float volume;
  int32_t muted;
  const mixtide_effect* effects;
  size_t effect_count;
  const mixtide_duck_rule* duck_rules;
  size_t duck_rule_count;
  const mixtide_send* sends;
  size_t send_count;
  int32_t remove;  ///< 1 removes the bus, after the other edits. It takes no other field.
  float pitch;
} mixtide_bus_edit;
/// Leaves every field empty.
MIXTIDE_API void mixtide_bus_edit_init(mixtide_bus_edit* edit, size_t size);
/// Creates, edits and removes buses, in any order, all or nothing.
MIXTIDE_API mixtide_result mixtide_edit_buses(mixtide_engine* engine, const mixtide_bus_edit* edits,
                                              size_t count, double over);

/// Stops the voices of this bus and of those under it. Tails ring on.
MIXTIDE_API mixtide_result mixtide_bus_stop(mixtide_engine* engine, const char* bus, double over);
/// Holds those voices, and any played there later, apart from their own pause.
MIXTIDE_API mixtide_result mixtide_bus_pause(mixtide_engine* engine, const char* bus, double over);
/// Undoes that.
MIXTIDE_API mixtide_result mixtide_bus_resume(mixtide_engine* engine, const char* bus, double over);
/// Stops those voices, and silences the effects' tails within 20 ms too. The chains stay.
MIXTIDE_API mixtide_result mixtide_bus_clear(mixtide_engine* engine, const char* bus);

/// A bus as it stands.
typedef struct mixtide_bus_info {
  uint32_t size;
  float volume;  ///< As last set.
  const char* name;
  const char* parent;  ///< NULL for the master.
  int32_t muted;
  int32_t paused;  ///< Whether a pause holds this bus itself.
  float pitch;     ///< As last set.
} mixtide_bus_info;
/// Reads one bus.
MIXTIDE_API mixtide_result mixtide_bus_get_info(mixtide_engine* engine, const char* bus,
                                                mixtide_bus_info* info, size_t size);
/// Lists every bus, in order of creation.
MIXTIDE_API mixtide_result mixtide_list_buses(mixtide_engine* engine, mixtide_bus_info* buses, size_t size,
                                              size_t capacity, size_t* count);
/// List what is set on a bus, in a form that can be changed and set again.
MIXTIDE_API mixtide_result mixtide_bus_list_effects(mixtide_engine* engine, const char* bus,
                                                    mixtide_effect* effects, size_t size, size_t capacity,
                                                    size_t* count);
MIXTIDE_API mixtide_result mixtide_bus_list_duck_rules(mixtide_engine* engine, const char* bus,
                                                       mixtide_duck_rule* rules, size_t size, size_t capacity,
                                                       size_t* count);
MIXTIDE_API mixtide_result mixtide_bus_list_sends(mixtide_engine* engine, const char* bus,
                                                  mixtide_send* sends, size_t size, size_t capacity,
                                                  size_t* count);

/// A bus's levels over the last 100 ms or so, taken after its fader, and for the master after the limiter.
typedef struct mixtide_bus_meter {
  uint32_t size;
  float peak;          ///< Amplitude.
  float rms;           ///< Amplitude, as if all its power were in two channels.
  float duck_gain;     ///< 1 when not ducked.
  float reduction_db;  ///< How far its compressors are turning it down; 0 or more.
} mixtide_bus_meter;
/// Reads them.
MIXTIDE_API mixtide_result mixtide_bus_get_meter(mixtide_engine* engine, const char* bus,
                                                 mixtide_bus_meter* meter, size_t size);

#ifdef __cplusplus
}
#endif

#endif
