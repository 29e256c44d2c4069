// cocos2d-x's SimpleAudioEngine, on Mixtide. Put this folder on the include path; C++11 is enough.
#pragma once

#include <mixtide/export.h>

namespace CocosDenshion {

/// Music and effects on one engine, which the first call opens. Any thread may call, and nothing needs to be
/// called every frame. <mixtide/cocos.hpp> chooses the engine's options and reaches the engine.
class MIXTIDE_API SimpleAudioEngine {
 public:
  /// The shared object. The pointer stays valid for good, even after end().
  static SimpleAudioEngine* getInstance();
  /// The same, under its name in cocos2d-x 2.
  static SimpleAudioEngine* sharedEngine();
  /// Closes the engine, as the program's exit would. The next call opens a fresh one.
  static void end();

  /// Another front for the same engine.
  SimpleAudioEngine();
  virtual ~SimpleAudioEngine();

  /// Music is streamed, so this only opens the engine ahead of time.
  virtual void preloadBackgroundMusic(const char* path);
  /// Plays a track in place of the current one.
  virtual void playBackgroundMusic(const char* path, bool loop = false);
  /// Stops the track. With `release_data`, a rewind no longer brings it back.
  virtual void stopBackgroundMusic(bool release_data = false);
  /// Holds the track in place.
  virtual void pauseBackgroundMusic();
  /// Undoes that.
  virtual void resumeBackgroundMusic();
  /// Moves the track to its beginning, or plays it again if it has ended.
  virtual void rewindBackgroundMusic();
  /// False only if the engine could not be opened.
  virtual bool willPlayBackgroundMusic();
  /// True from the play until a pause, a stop or the track's end.
  virtual bool isBackgroundMusicPlaying();

  /// The volume of the "music" bus, 0..1.
  virtual float getBackgroundMusicVolume();
  virtual void setBackgroundMusicVolume(float volume);
  /// The volume of the "sfx" bus, 0..1, which effects already playing follow too.
  virtual float getEffectsVolume();
  virtual void setEffectsVolume(float volume);

  /// Plays an effect and gives its id, which is never 0 and never that of another live effect.
  virtual unsigned int playEffect(const char* path, bool loop = false, float pitch = 1.0f, float pan = 0.0f,
                                  float gain = 1.0f);
  /// Act on one effect. An id whose effect has ended does nothing.
  virtual void pauseEffect(unsigned int id);
  virtual void resumeEffect(unsigned int id);
  virtual void stopEffect(unsigned int id);
  /// Pauses the effects that are playing now. Later ones are heard.
  virtual void pauseAllEffects();
  /// Resumes every effect, those paused singly too.
  virtual void resumeAllEffects();
  /// Stops every effect. Music plays on.
  virtual void stopAllEffects();

  /// Loads a file in the background and keeps it until it is unloaded.
  virtual void preloadEffect(const char* path);
  /// Stops the file's effects and frees it.
  virtual void unloadEffect(const char* path);
};

}  // namespace CocosDenshion
