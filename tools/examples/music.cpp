// The program of docs/music.md: calm music that turns to battle on a bar line, drums that follow the danger,
// and a pause menu. Run it in a folder that has scenes/score.json and the sounds of music_sounds.py.
#include <iostream>
#include <thread>

#include <mixtide/engine.hpp>

using namespace std::chrono_literals;

namespace {

void complain(std::string_view message) {
  std::cerr << message << '\n';
}

// Stands in for your game's loop.
void run_for(mixtide::Engine& audio, std::chrono::milliseconds time) {
  const mixtide::Frames end = audio.now() + time.count() * audio.options().rate / 1000;
  for (; audio.now() < end; audio.update()) std::this_thread::sleep_for(16ms);
}

void change_to(mixtide::Engine& audio, std::string_view track) {
  audio.sync("bar", [&] {
    audio.play_music(track, {.cross_fade = 200ms, .curve = mixtide::FadeCurve::equal_power});
  });
}

void show_menu(mixtide::Engine& audio, bool shown) {
  audio.set_snapshot("paused", shown ? 1 : 0, 300ms);
  shown ? audio.bus("sfx").pause() : audio.bus("sfx").resume();
}

void on_event(const mixtide::Event& event) {
  if (event.kind == mixtide::EventKind::beat && event.beat_in_bar == 0)
    std::cout << event.sound << ": bar " << event.bar << " on frame " << event.frame << '\n';
}

}  // namespace

int main() {
  auto opened = mixtide::Engine::open({.mix = "score.json", .log = complain, .on_event = on_event});
  if (!opened) {
    complain(opened.error().message());
    return 1;
  }
  mixtide::Engine& audio = *opened;

  audio.preload_many({"calm", "battle"}).wait();
  audio.play_music("calm");
  run_for(audio, 3s);

  change_to(audio, "battle");
  run_for(audio, 3s);
  audio.set_parameter("danger", 1);
  run_for(audio, 2s);

  show_menu(audio, true);
  run_for(audio, 1500ms);
  show_menu(audio, false);
  run_for(audio, 1s);

  change_to(audio, "calm");
  run_for(audio, 3s);
  audio.stop_music(400ms);
  run_for(audio, 500ms);
}
