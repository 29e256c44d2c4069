// The path by which games for cocos2d-x 3 may include it.
#pragma once

#include "../../SimpleAudioEngine.h"
