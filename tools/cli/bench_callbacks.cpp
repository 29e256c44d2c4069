#include "tools/cli/bench_callbacks.hpp"

#include <atomic>
#include <thread>

#include "tools/cli/bench_places.hpp"

namespace mixtide::bench {
namespace {

using Clock = std::chrono::steady_clock;

/// Wakes at even intervals. After a delay it goes on from the present instead of catching up.
class Metronome {
 public:
  explicit Metronome(Seconds period) : period_(std::chrono::duration_cast<Clock::duration>(period)) {}
  void wait() {
    next_ = std::max(next_ + period_, Clock::now());
    std::this_thread::sleep_until(next_);
  }

 private:
  Clock::duration period_;
  Clock::time_point next_ = Clock::now();
};

void run_game(const std::atomic<bool>& stop, Rig& rig, const Score& score) {
  constexpr std::size_t slices = 16;
  Metronome metronome(Seconds{static_cast<double>(tick_frames) / output_rate / slices});
  for (std::size_t step = 0; !stop; ++step, metronome.wait()) {
    const auto tick = static_cast<Frames>(step / slices);
    for (std::size_t i = step % slices; i < rig.voices.size(); i += slices) {
      const Part part = score.part_at(i, tick);
      rig.voices[i].set_volume(part.gain);
      steer(rig, rig.voices[i], part);
    }
    const std::size_t replaced = step % rig.voices.size();
    const Part part = score.part_at(replaced, tick);
    rig.voices[replaced].stop();
    PlayOptions options = play_options(score, part);
    if (rig.engine.speakers() != Speakers::stereo) {
      options.pan = 0;
      options.position = place_of(part);
    }
    rig.voices[replaced] = rig.engine.play(rig.clips[part.clip], options);
    if (step % slices == 0) rig.engine.update();
  }
}

}  // namespace

int quantum_for(int frames) {
  return std::min(frames, MixerOptions{}.quantum);
}

Result<CallbackTimes> time_callbacks(int voices, int frames, Seconds length, EngineOptions options) {
  const Score score = compose({.voices = voices, .resampler = Resampler::sinc, .moving = true});
  // The spare room is for replaced voices, which hold their places until update().
  options.voices = std::min(voices + 256, limits::voices);
  options.quantum = quantum_for(frames);
  auto rig = open_placed_rig(score, std::move(options));
  if (!rig) return rig.error();
  std::vector<float> samples(channels_of(rig->engine.speakers()) * static_cast<std::size_t>(frames));
  // Starting every voice at once is no part of the steady state.
  for (int done = 0; done < tick_frames; done += frames) rig->engine.render(samples);

  const Seconds period{static_cast<double>(frames) / output_rate};
  std::vector<double> us;
  us.reserve(static_cast<std::size_t>(length / period) + 2);
  {
    std::atomic<bool> stop = false;
    std::thread game([&] { run_game(stop, *rig, score); });
    const auto end = Clock::now() + length;
    Metronome metronome(period);
    do {
      us.push_back(wall_ns([&] { rig->engine.render(samples); }) / 1000);
      metronome.wait();
    } while (Clock::now() < end);
    stop = true;
    game.join();
  }
  const double deadline = 1e6 * period.count();
  return CallbackTimes{
      .deadline_us = deadline,
      .us = percentiles(us),
      .callbacks = static_cast<int>(us.size()),
      .late = static_cast<int>(std::ranges::count_if(us, [&](double time) { return time > deadline; }))};
}

}  // namespace mixtide::bench
