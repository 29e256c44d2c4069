// A player at work on a score: rendered callback by callback, with the game's ticks in between.
#pragma once

#include "bench/player.hpp"

namespace mixtide::bench {

class Performance {
 public:
  Performance(const Score& score, std::unique_ptr<Player> player);

  /// Renders at least `frames` more. Gives the thread CPU time in ns per frame, the game's calls included.
  double run(int frames);
  /// What the latest run rendered, as interleaved stereo.
  std::span<const float> output() const { return output_; }
  /// The RMS of all that has been rendered.
  double level() const;

  const Score& score() const { return score_; }
  Player& player() const { return *player_; }

 private:
  const Score& score_;
  std::unique_ptr<Player> player_;
  std::vector<float> output_;
  std::vector<Placement> placements_;  // For every tick of one run.
  Frames frame_ = 0;
  double energy_ = 0;
};

/// Renders `frames` and gives them, leaving out the player's delay and the first `skipped`.
std::vector<float> listen(Performance& performance, int skipped, int frames);

}  // namespace mixtide::bench
