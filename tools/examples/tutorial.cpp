// The program of docs/tutorial.md: music, footsteps in a hall, and a line of speech that ducks the music.
// Run it in a folder that `mixtide demo --export FOLDER` has filled. It saves its mix there, as mix.json.
#include <filesystem>
#include <iostream>
#include <mixtide/engine.hpp>
#include <thread>
using namespace std::chrono_literals;

namespace {

void complain(std::string_view message) {
  std::cerr << message << '\n';
}

// Stands in for your game's loop.
void run_frames(mixtide::Engine& audio, int count) {
  for (int frame = 0; frame < count; ++frame) {
    audio.update();
    std::this_thread::sleep_for(16ms);
  }
}

mixtide::Result<> build_mix(mixtide::Engine& audio) {
  if (auto made = audio.create_bus("steps", "sfx"); !made) return made.error();
  audio.bus("steps").set_effects({mixtide::Reverb{.seconds = 1s, .wet = 0.25f}});

  const mixtide::SoundDefinition step{.files = {"sounds/step1.wav", "sounds/step2.wav", "sounds/step3.wav"},
                                      .pitch = mixtide::Range{0.9f, 1.1f},
                                      .max_instances = 4,
                                      .defaults = {.bus = "steps"}};
  if (auto defined = audio.define_sound("step", step); !defined) return defined;

  audio.bus("music").set_ducking({.trigger = "voice", .amount = 0.3f, .hold = 250ms});

  return audio.save_mix("mix.json");
}

void play_level(mixtide::Engine& audio) {
  audio.play_music("sounds/theme.wav", {.fade_in = 500ms});

  for (const float pan : {-0.6f, 0.0f, 0.6f}) {
    audio.play("step", {.pan = pan});
    run_frames(audio, 25);
  }

  const mixtide::Voice line = audio.play("sounds/hello.wav", {.bus = "voice"});
  while (line.playing()) run_frames(audio, 1);

  run_frames(audio, 60);
  audio.stop_music(500ms);
  run_frames(audio, 35);
}

}  // namespace

int main() {
  auto opened = mixtide::Engine::open({.log = complain});
  if (!opened) {
    complain(opened.error().message());
    return 1;
  }
  mixtide::Engine& audio = *opened;

  const auto mixed = std::filesystem::exists("mix.json") ? audio.load_mix("mix.json") : build_mix(audio);
  if (!mixed) {
    complain(mixed.error().message());
    return 1;
  }
  play_level(audio);
}
