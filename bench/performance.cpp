#include "bench/performance.hpp"

#include <cmath>
#include <numeric>

#include "tools/cli/bench_timing.hpp"

namespace mixtide::bench {
namespace {

Frames round_up(Frames frames, Frames step) {
  return (frames + step - 1) / step * step;
}

}  // namespace

Performance::Performance(const Score& score, std::unique_ptr<Player> player)
    : score_(score), player_(std::move(player)) {}

double Performance::run(int frames) {
  const int block = player_->block();
  const bool moving = score_.workload.moving;
  // Whole ticks too, or the fastest run would be one that happened to hold a tick fewer.
  const Frames length = round_up(frames, moving ? std::lcm(block, tick_frames) : block);
  const std::size_t voices = score_.parts.size();
  output_.resize(2 * length);
  placements_.clear();
  for (Frames at = 0; moving && at < length; at += tick_frames) {
    for (std::size_t i = 0; i < voices; ++i)
      placements_.emplace_back(score_.part_at(i, (frame_ + at) / tick_frames));
  }

  const double ns = cpu_ns([&] {
    for (Frames at = 0, tick = 0; at < length; at += block) {
      if (moving && tick * tick_frames < at + block)
        player_->place(std::span(placements_).subspan(tick++ * voices, voices));
      player_->render(std::span(output_).subspan(2 * at, 2 * block));
    }
  });
  frame_ += length;
  energy_ = std::inner_product(output_.begin(), output_.end(), output_.begin(), energy_);
  return ns / static_cast<double>(length);
}

double Performance::level() const {
  return std::sqrt(energy_ / static_cast<double>(2 * frame_));
}

std::vector<float> listen(Performance& performance, int skipped, int frames) {
  const int first = skipped + performance.player().delay();
  performance.run(first + frames);
  const std::span heard = performance.output().subspan(2 * first, 2 * frames);
  return {heard.begin(), heard.end()};
}

}  // namespace mixtide::bench
