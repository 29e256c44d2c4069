// A game's own insert: plays a file through an echo, and writes it as raw 48 kHz stereo floats.
//
//   example_custom_effect laser.wav | aplay -f FLOAT_LE -c 2 -r 48000
#include <algorithm>
#include <array>
#include <cstdio>
#include <vector>

#include <mixtide/engine.hpp>

namespace {

/// Repeats its input every quarter of a second, each time at half the level.
class Echo final : public mixtide::CustomEffect {
 public:
  // The game's thread, so this is the place to allocate.
  void prepare(int rate, int /*max_frames*/) override { line_.assign(rate / 4, {}); }

  // The audio thread: no locks, no allocation, no files.
  void process(mixtide::AudioBlock block) noexcept override {
    for (int frame = 0; frame < block.frames; ++frame) {
      for (std::size_t side = 0; side < 2; ++side) {
        float& sample = block.channels[side][frame];
        sample += 0.5f * line_[place_][side];
        line_[place_][side] = sample;
      }
      place_ = (place_ + 1) % line_.size();
    }
  }

  void reset() noexcept override { std::ranges::fill(line_, Frame{}); }

  // Sixteen repeats fall by 96 dB. After that the bus can sleep.
  mixtide::Seconds tail() const noexcept override { return mixtide::Seconds{4}; }

 private:
  using Frame = std::array<float, 2>;
  std::vector<Frame> line_;
  std::size_t place_ = 0;
};

int fail(const mixtide::Error& error) {
  std::fprintf(stderr, "%s\n", error.message().c_str());
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2)
    return fail({mixtide::ErrorCode::invalid_argument, "usage: example_custom_effect FILE > OUT.f32"});
  auto audio = mixtide::Engine::open({.output = mixtide::Output::offline});
  if (!audio) return fail(audio.error());
  const auto clip = audio->load(argv[1]);
  if (!clip) return fail(clip.error());

  // Custom and built-in effects share a chain.
  const auto set = audio->bus("sfx").set_effects({std::make_shared<Echo>(), mixtide::Gain{.gain_db = -6}});
  if (!set) return fail(set.error());
  audio->play(*clip);

  std::array<float, 1024> samples{};
  while (audio->stats().voices > 0 || audio->stats().ringing) {
    audio->render(samples);
    audio->update();
    std::fwrite(samples.data(), sizeof samples, 1, stdout);
  }
}
