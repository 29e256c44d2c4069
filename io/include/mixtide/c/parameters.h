// The game says what is happening, and the mix says how that sounds.
#ifndef MIXTIDE_C_PARAMETERS_H
#define MIXTIDE_C_PARAMETERS_H

#include <mixtide/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Sets a parameter's global value, over its glide unless told otherwise. Allocates nothing.
MIXTIDE_API mixtide_result mixtide_set_parameter(mixtide_engine* engine, const char* name, float value,
                                                 double over);
/// As last set.
MIXTIDE_API float mixtide_get_parameter(mixtide_engine* engine, const char* name);
/// Gives one voice a value of its own, which it then keeps whatever the global one does.
MIXTIDE_API mixtide_result mixtide_voice_set_parameter(mixtide_engine* engine, mixtide_voice voice,
                                                       const char* name, float value, double over);
/// Moves a snapshot's weight, 0..1. Allocates nothing.
MIXTIDE_API mixtide_result mixtide_set_snapshot(mixtide_engine* engine, const char* name, float weight,
                                                double over);
/// Its weight as last set.
MIXTIDE_API float mixtide_get_snapshot(mixtide_engine* engine, const char* name);

/// A number of the mix that can ramp: a `key` of a bus, of that bus's effect or send, of a sound definition's
/// voices, or of their layer. What it does not name is NULL or MIXTIDE_UNSET, and reads back as "".
typedef struct mixtide_target {
  uint32_t size;
  int32_t effect;         ///< The effect's index in the chain.
  const char* effect_id;  ///< Or its id.
  const char* bus;
  const char* send;  ///< Where it goes.
  const char* sound;
  const char* layer;
  const char* key;  ///< As JSON spells it: "volume", "frequency", "gainDb".
} mixtide_target;
/// Leaves every field empty.
MIXTIDE_API void mixtide_target_init(mixtide_target* target, size_t size);

/// At the parameter's value `x`, the target's is `y`.
typedef struct mixtide_link_point {
  float x, y;
} mixtide_link_point;

/// Adds a parameter, or replaces the one of that name. `glide` is how long a change takes; 0.015.
MIXTIDE_API mixtide_result mixtide_define_parameter(mixtide_engine* engine, const char* name, float value,
                                                    double glide);
/// Removes one, with its links.
MIXTIDE_API mixtide_result mixtide_undefine_parameter(mixtide_engine* engine, const char* name);
/// Drives a target from a parameter, in place of any such link that there was. It multiplies a volume or a
/// pitch, and replaces any other value. The points have rising `x`.
MIXTIDE_API mixtide_result mixtide_link(mixtide_engine* engine, const char* parameter,
                                        const mixtide_target* target, const mixtide_link_point* points,
                                        size_t count);
/// Takes that link away.
MIXTIDE_API mixtide_result mixtide_unlink(mixtide_engine* engine, const char* parameter,
                                          const mixtide_target* target);
/// Adds a snapshot, or replaces the one of that name. It has a value for each target.
MIXTIDE_API mixtide_result mixtide_define_snapshot(mixtide_engine* engine, const char* name,
                                                   const mixtide_target* targets, const float* values,
                                                   size_t count);
/// Removes one.
MIXTIDE_API mixtide_result mixtide_undefine_snapshot(mixtide_engine* engine, const char* name);
/// These list the names.
MIXTIDE_API mixtide_result mixtide_list_parameters(mixtide_engine* engine, const char** names,
                                                   size_t capacity, size_t* count);
MIXTIDE_API mixtide_result mixtide_list_snapshots(mixtide_engine* engine, const char** names, size_t capacity,
                                                  size_t* count);

/// What one link, or one snapshot that is up, is doing to a target.
typedef struct mixtide_driven {
  uint32_t size;
  int32_t snapshot;  ///< 0 for a link.
  const char* name;  ///< Of the parameter, or of the snapshot.
  const mixtide_target* target;
  float input;  ///< The parameter's value, or the snapshot's weight.
  float
      value;  ///< The factor for a volume or a pitch, and otherwise the value that it gives or pulls toward.
  float set;  ///< The target's own value, or MIXTIDE_UNSET.
  float heard;  ///< With all that drives it.
} mixtide_driven;
/// Lists those for the buses. What they point to lasts until either of these two is called again on this
/// thread.
MIXTIDE_API mixtide_result mixtide_list_driven(mixtide_engine* engine, mixtide_driven* driven, size_t size,
                                               size_t capacity, size_t* count);
/// The same for a voice.
MIXTIDE_API mixtide_result mixtide_voice_list_driven(mixtide_engine* engine, mixtide_voice voice,
                                                     mixtide_driven* driven, size_t size, size_t capacity,
                                                     size_t* count);

#ifdef __cplusplus
}
#endif

#endif
