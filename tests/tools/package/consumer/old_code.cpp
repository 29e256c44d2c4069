// Code written for cocos2d-x, which has never heard of Mixtide.
#include "SimpleAudioEngine.h"
#include "audio/include/SimpleAudioEngine.h"

static_assert(__cplusplus == 201103L, "mixtide::cocos must leave a game at its own standard");

using namespace CocosDenshion;

void fire(const char* file) {
  SimpleAudioEngine::sharedEngine()->setEffectsVolume(0.5f);
  SimpleAudioEngine::getInstance()->playEffect(file, false, 1.0f, -1.0f);
}
