// The program of docs/space.md: a footstep, a turn of the head, a car that races past, and headphones.
// Run it in a folder that `mixtide demo --export FOLDER` has filled.
#include <cmath>
#include <iostream>
#include <numbers>
#include <thread>

#include <mixtide/engine.hpp>

using namespace std::chrono_literals;
using mixtide::Position;

namespace {

constexpr int frames_per_second = 60;

void complain(std::string_view message) {
  std::cerr << message << '\n';
}

// Stands in for the rest of a game frame.
void end_frame(mixtide::Engine& audio) {
  audio.update();
  std::this_thread::sleep_for(1000ms / frames_per_second);
}

void look(mixtide::Engine& audio, Position eye, float yaw) {
  audio.set_listener({.position = eye, .forward = Position{std::sin(yaw), 0, -std::cos(yaw)}});
}

void turn_to_a_footstep(mixtide::Engine& audio) {
  const Position eye{0, 1.7f, 0};
  for (int frame = 0; frame <= frames_per_second; ++frame) {
    look(audio, eye, std::numbers::pi_v<float> / 2 * frame / frames_per_second);
    if (frame % 30 == 0) {
      audio.play("sounds/step1.wav", {.position = Position{4, 0, 0}});
    }
    end_frame(audio);
  }
}

void race_past(mixtide::Engine& audio) {
  Position place{5, 0.5f, -30};
  const Position velocity{0, 0, 30};
  const mixtide::Voice car = audio.play("sounds/hum.wav", {.loop = true,
                                                           .fade_in = 100ms,
                                                           .position = place,
                                                           .min_distance = 5,
                                                           .velocity = velocity,
                                                           .direction = Position{0, 0, -1},
                                                           .cone = mixtide::Cone{90, 270, 0.5f}});
  for (int frame = 0; frame < 2 * frames_per_second; ++frame) {
    place.z += velocity.z / frames_per_second;
    car.set_position(place);
    const float far = mixtide::distance(place, audio.listener().position);
    car.set_sends({{"street", far / 40}});
    end_frame(audio);
  }
  car.stop(100ms);
}

}  // namespace

int main() {
  auto opened = mixtide::Engine::open({.log = complain, .space = {.min_distance = 2, .max_distance = 80}});
  if (!opened) {
    complain(opened.error().message());
    return 1;
  }
  mixtide::Engine& audio = *opened;
  audio.preload_many({"sounds/step1.wav", "sounds/hum.wav"}).wait();

  audio.create_bus("street");
  audio.bus("street").set_effects({mixtide::Reverb{.seconds = 1s, .wet = 1}});

  turn_to_a_footstep(audio);
  race_past(audio);
  if (auto switched = audio.set_speakers(mixtide::Speakers::headphones); !switched)
    complain(switched.error().message());
  race_past(audio);
  for (int frame = 0; frame < frames_per_second / 2; ++frame) end_frame(audio);
}
