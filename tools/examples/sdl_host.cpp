// Mixtide inside SDL2's audio callback: SDL owns the device, and the engine fills its buffers.
//
//   example_sdl_host laser.wav
#include <SDL.h>

#include <cstdio>

#include <mixtide/engine.hpp>

namespace {

// SDL's audio thread.
void fill(void* engine, Uint8* bytes, int count) {
  static_cast<mixtide::Engine*>(engine)->render({reinterpret_cast<float*>(bytes), count / sizeof(float)});
}

int fail(const char* message) {
  std::fprintf(stderr, "%s\n", message);
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return fail("usage: example_sdl_host FILE");
  auto audio = mixtide::Engine::open({.output = mixtide::Output::host});
  if (!audio) return fail(audio.error().message().c_str());
  const auto clip = audio->load(argv[1]);
  if (!clip) return fail(clip.error().message().c_str());

  SDL_AudioSpec wanted{};
  wanted.freq = audio->options().rate;
  wanted.format = AUDIO_F32SYS;
  wanted.channels = 2;
  wanted.samples = 512;
  wanted.callback = fill;
  wanted.userdata = &*audio;
  if (SDL_Init(SDL_INIT_AUDIO) != 0) return fail(SDL_GetError());
  const SDL_AudioDeviceID device = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
  if (device == 0) return fail(SDL_GetError());
  SDL_PauseAudioDevice(device, 0);

  audio->play(*clip);
  while ((audio->stats().voices > 0 || audio->stats().ringing) && !SDL_QuitRequested()) {
    audio->update();
    SDL_Delay(16);
  }

  // The callback must have returned for the last time before the engine goes.
  SDL_CloseAudioDevice(device);
  SDL_Quit();
}
