#pragma once

#include "bench/player.hpp"

namespace mixtide::bench {

/// Mixtide, through its public API, with host output and the limiter on.
class MixtidePlayer final : public Player {
 public:
  /// Unless `options` has a quantum, it is one callback.
  explicit MixtidePlayer(const Score& score, const Setup& setup = {}, EngineOptions options = {});

  int delay() const override { return static_cast<int>(rig_.engine.latency()); }
  void render(std::span<float> samples) override { rig_.engine.render(samples); }
  void place(std::span<const Placement> placements) override;
  void fly(std::span<const Flight> flights) override;
  void call(Call call, const Placement& to) override;
  int sounding() override;

  Rig& rig() { return rig_; }
  /// Makes plays go through the cache, by file-like names.
  void play_by_name();
  /// Makes a call on the voices from `first` up to `last`.
  void call(Call call, const Placement& to, std::size_t first, std::size_t last);

 private:
  Voice play(std::size_t part, const PlayOptions& options);

  const Score& score_;
  Rig rig_;
  bool doppler_ = false;
  std::vector<std::string> names_;
};

}  // namespace mixtide::bench
