// mixtide::core alone, with neither libsndfile nor PortAudio: the host brings samples and takes the output.
// Plays a 440 Hz tone that crosses from left to right, as raw 48 kHz stereo floats.
//
//   example_core_only | aplay -f FLOAT_LE -c 2 -r 48000
#include <array>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <vector>

#include <mixtide/mixer.hpp>

int main() {
  // What the host's own decoder would supply: one second of mono, at a rate of its own.
  constexpr int rate = 22050;
  std::vector<float> tone(rate);
  for (int i = 0; i < rate; ++i)
    tone[i] = static_cast<float>(std::sin(2 * std::numbers::pi * 440 * i / rate));

  auto mixer = mixtide::Mixer::create();
  const auto clip = mixtide::Clip::from_samples(tone, {.rate = rate});
  if (!mixer || !clip) {
    std::fprintf(stderr, "%s\n", (mixer ? clip.error() : mixer.error()).message().c_str());
    return 1;
  }
  mixer->play(*clip, {.volume = 0.5f, .pan = -1}).set_pan(1, clip->duration());

  std::array<float, 1024> samples{};
  while (mixer->stats().voices > 0 || mixer->stats().ringing) {
    mixer->renderer().render(samples);  // In a game, this line is the audio callback's,
    mixer->update();                    // and this one the main loop's.
    std::fwrite(samples.data(), sizeof samples, 1, stdout);
  }
}
