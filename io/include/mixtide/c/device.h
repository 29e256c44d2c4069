// Sound devices.
#ifndef MIXTIDE_C_DEVICE_H
#define MIXTIDE_C_DEVICE_H

#include <mixtide/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A sound device that can play.
typedef struct mixtide_device_info {
  uint32_t size;
  int32_t index;
  const char* name;
  const char* api;   ///< "ALSA", "JACK Audio Connection Kit" and so on.
  int32_t channels;  ///< The most it takes.
  int32_t rate;      ///< Its own rate, in Hz.
  int32_t is_default;
  double latency;  ///< The lowest that it recommends.
} mixtide_device_info;
/// Lists the output devices there are now.
MIXTIDE_API mixtide_result mixtide_list_devices(mixtide_device_info* devices, size_t size, size_t capacity,
                                                size_t* count);

/// Where an engine's sound is going.
enum {
  MIXTIDE_DEVICE_NONE = 0,      ///< The engine has host or offline output.
  MIXTIDE_DEVICE_RUNNING = 1,   ///< To a device.
  MIXTIDE_DEVICE_SILENT = 2,    ///< Nowhere: there is no device. Time keeps moving.
  MIXTIDE_DEVICE_SUSPENDED = 3  ///< Nowhere, on request. Time stands still.
};

/// An engine's output as it stands.
typedef struct mixtide_device_status {
  uint32_t size;
  int32_t state;
  const char* name;  ///< Of the running device, as are the next three.
  int32_t rate;
  int32_t channels;
  int32_t buffer;  ///< Frames in the latest callback.
  float load;      ///< The share of real time spent rendering, lately; 1 is all of it.
  double latency;  ///< From the callback to the speaker, as the driver reports it.
  uint64_t xruns;  ///< Callbacks that came too late, since the engine opened.
} mixtide_device_status;
/// Reads it.
MIXTIDE_API mixtide_result mixtide_get_device_status(mixtide_engine* engine, mixtide_device_status* status,
                                                     size_t size);

/// Moves to another device, named as when opening; "" is the default one. On failure the engine stays put.
MIXTIDE_API mixtide_result mixtide_switch_device(mixtide_engine* engine, const char* device);
/// Fades out, lets go of the device and stops the clock, as for an app in the background.
MIXTIDE_API mixtide_result mixtide_suspend_device(mixtide_engine* engine);
/// Undoes that; the mix goes on from where it stood.
MIXTIDE_API mixtide_result mixtide_resume_device(mixtide_engine* engine);

#ifdef __cplusplus
}
#endif

#endif
