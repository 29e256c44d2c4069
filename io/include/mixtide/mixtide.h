// Mixtide's C API, in C99. c/base.h has the conventions that every call follows.
#ifndef MIXTIDE_MIXTIDE_H
#define MIXTIDE_MIXTIDE_H

#include <mixtide/c/base.h>
#include <mixtide/c/bus.h>
#include <mixtide/c/clip.h>
#include <mixtide/c/custom.h>
#include <mixtide/c/decoder.h>
#include <mixtide/c/device.h>
#include <mixtide/c/engine.h>
#include <mixtide/c/event.h>
#include <mixtide/c/music.h>
#include <mixtide/c/parameters.h>
#include <mixtide/c/play.h>
#include <mixtide/c/spatial.h>
#include <mixtide/c/voice.h>

#ifdef __cplusplus
namespace mixtide {
class Engine;
/// The C++ engine behind a C one, for a program that uses both APIs. Null for null.
MIXTIDE_API Engine* engine_of(mixtide_engine* engine) noexcept;
}  // namespace mixtide
#endif

#endif
