// A game that calls every verb at random.
#pragma once

#include <random>

#include "tests/support/scene_folder.hpp"

namespace mixtide::test {

class RandomGame {
 public:
  /// Writes the sounds and the mix that the game uses, and gives the options to open an engine with.
  static EngineOptions prepare(const SceneFolder& folder);
  RandomGame(Engine& engine, unsigned seed) : engine_(engine), random_(seed) {}

  /// One call.
  void act();
  int below(int limit) { return static_cast<int>(random_() % limit); }

  bool streams = true;  ///< Whether it plays streams too.

 private:
  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(below(1 << 20)) / (1 << 20);
  }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }
  template <class T>
  std::optional<T> maybe(T value, int one_in = 3) {
    return below(one_in) == 0 ? std::optional(value) : std::nullopt;
  }
  Over over() { return maybe(Seconds(one_of({0.0, 0.001, 0.01, 0.04, 0.2})), 2); }
  Position place() { return {between(-900, 900), between(-600, 600), one_of({0.0f, 50.0f})}; }
  std::string sound() { return one_of({"hiss.wav", "sub/hum.wav", "tick.wav", "step"}); }
  std::string bus_name();
  std::vector<Effect> effects();
  void play();
  void set(Voice voice);
  void edit(Bus bus);
  void act_on_many();

  Engine& engine_;
  std::mt19937 random_;
  std::vector<Voice> voices_{Voice()};
};

}  // namespace mixtide::test
