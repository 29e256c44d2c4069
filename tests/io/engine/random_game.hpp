// A game that makes every kind of call at random, for the stress, allocation and fuzz tests.
#pragma once

#include <functional>

#include "tests/support/faulty_files.hpp"

namespace mixtide::test {

class RandomGame {
 public:
  /// Puts the files that the game plays on a files.
  static void stock(const FaultyFiles& files);

  /// `draw` gives its choices. With `wild`, numbers are sometimes huge, negative, infinite or NaN.
  RandomGame(Engine& engine, std::function<std::uint8_t()> draw, bool wild = false);

  /// Makes one call.
  void step();
  /// Every play so far.
  const std::vector<Voice>& voices() const { return voices_; }

 private:
  void play();
  void change_voice();
  void change_bus();
  void change_engine();
  int below(int count) { return draw_() % count; }
  float between(float low, float high);
  Over over();
  std::string file();
  std::string bus();
  Effect effect();

  Engine& engine_;
  std::function<std::uint8_t()> draw_;
  bool wild_;
  std::vector<Voice> voices_;
  std::shared_ptr<PushSource> ring_;
};

}  // namespace mixtide::test
