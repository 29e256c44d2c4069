#pragma once

#include <mixtide/engine.hpp>

/// The engine behind CocosDenshion::SimpleAudioEngine.
namespace mixtide::cocos {

/// Chooses the options for the next time that the engine opens: at its first use, or the first after end().
MIXTIDE_API void configure(EngineOptions options);

/// The engine, opened if need be and valid until end(), or why it could not be opened. Unless the options say
/// `thread_safe`, use it only while no other thread calls SimpleAudioEngine.
MIXTIDE_API Result<Engine*> engine();

}  // namespace mixtide::cocos
