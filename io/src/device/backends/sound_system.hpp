// What the PortAudio backend asks of the system's own sound interface. alsa.cpp and wasapi.cpp implement it,
// and other_system.cpp where there is nothing to ask. Only the drivers' thread calls these.
#pragma once

#include <portaudio.h>

#include <string>

#include "io/src/device/wiring.hpp"

namespace mixtide::detail::sound_system {

/// Before any other call of PortAudio's or of these.
void prepare_thread();
/// Whether PortAudio may be initialised.
bool is_configured();
/// A text that changes when PortAudio's list would, made without opening a device.
std::string device_names();
/// As Backend::default_id().
std::string default_id();
/// The speakers of a stream of `channels` on the device of that name. Fewer, if it only pretends to have
/// them.
Wiring wiring(const std::string& device, int channels);
/// For a stream that has not started. Without the right to it, the stream runs all the same.
void ask_for_real_time(PaStream* stream, PaHostApiTypeId api);
/// Whether devices of this kind are listed.
bool is_wanted(PaHostApiTypeId api);

}  // namespace mixtide::detail::sound_system
