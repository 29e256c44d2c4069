#include <mixtide/engine.hpp>
#include <thread>
using namespace std::chrono_literals;

int main() {
  auto audio = mixtide::Engine::open();
  if (!audio) return 1;  // audio.error().message() says why
  audio->play_music("theme.ogg", {.fade_in = 500ms});
  audio->bus("music").set_ducking({.trigger = "voice", .amount = 0.3f});
  mixtide::Voice line = audio->play("hello.wav", {.bus = "voice"});
  for (; line.playing(); audio->update()) std::this_thread::sleep_for(16ms);  // your game's loop
}
