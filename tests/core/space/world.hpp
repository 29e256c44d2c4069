// A mixer in a 3D world, heard on any speakers.
#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "tests/support/rig.hpp"

namespace mixtide::test {

inline constexpr Position ahead{0, 0, -1};
inline constexpr double half_power = std::numbers::sqrt2 / 2;
inline constexpr std::array surround_layouts{Speakers::quad, Speakers::surround_5_1, Speakers::surround_7_1};
inline constexpr std::array all_layouts{Speakers::stereo, Speakers::headphones, Speakers::quad,
                                        Speakers::surround_5_1, Speakers::surround_7_1};

/// One value for each channel.
using Gains = std::vector<double>;

inline auto are_near(const Gains& wanted, double within = 1e-4) {
  return testing::Pointwise(testing::DoubleNear(within), wanted);
}

inline double radians(double degrees) {
  return degrees * std::numbers::pi / 180;
}

/// Degrees to the right of -z, and up.
inline Position toward(double azimuth, double distance = 10, double elevation = 0) {
  const double level = distance * std::cos(radians(elevation));
  return {static_cast<float>(level * std::sin(radians(azimuth))),
          static_cast<float>(distance * std::sin(radians(elevation))),
          static_cast<float>(-level * std::cos(radians(azimuth)))};
}

/// The equal-power law, for an azimuth of -90..90 degrees.
inline Gains stereo_at(double azimuth, double gain = 1) {
  return {gain * std::cos(radians(azimuth + 90) / 2), gain * std::sin(radians(azimuth + 90) / 2)};
}

inline double length_of(const Gains& gains) {
  double power = 0;
  for (const double gain : gains) power += gain * gain;
  return std::sqrt(power);
}

/// A sound that holds one level in each of its channels.
inline Clip levels_clip(const Gains& levels, std::uint32_t speakers = 0) {
  Samples samples;
  for (int frame = 0; frame < 4800; ++frame) samples.insert(samples.end(), levels.begin(), levels.end());
  return must(
      Clip::from_samples(samples, {.channels = static_cast<int>(levels.size()), .speakers = speakers}));
}

/// Its listener stands at the origin, and looks along -z.
class World : public Rig {
 public:
  explicit World(Speakers speakers = Speakers::stereo, Space space = {}, MixerOptions options = {},
                 bool limiter = false, std::unique_ptr<SoundLibrary> library = {})
      : Rig(with(std::move(options), speakers, space), std::move(library), limiter) {
    set_listener({.forward = ahead});
  }

  Samples all;  ///< Every frame so far, interleaved.

  int channels() { return renderer().output().channels; }
  /// Loops a level of 1, so that the output is the voice's gains.
  Voice hold(PlayOptions options) { return loop(levels_clip({1}), std::move(options)); }
  /// Loops 100 Hz at 0.5, for which `click_free` holds.
  Voice hum(PlayOptions options) {
    options.fade_in = 10ms;
    return loop(mono_clip(sine(100, 0.5, 4800)), std::move(options));
  }
  Voice loop(const Clip& clip, PlayOptions options) {
    options.loop = true;
    return play(clip, options);
  }

  Samples render(std::size_t frames) {
    Samples out(frames * channels());
    renderer().render(out);
    update();
    all.insert(all.end(), out.begin(), out.end());
    return out;
  }
  /// The last of so many frames. By default, any usual ramp is over.
  Gains gains(std::size_t frames = 896) {
    const Samples out = render(frames);
    return {out.end() - channels(), out.end()};
  }
  double gain(std::size_t frames = 896) { return length_of(gains(frames)); }
  /// The gains of a voice that plays for one quantum.
  Gains gains_of(PlayOptions options, const Clip& clip = levels_clip({1})) {
    const Voice voice = loop(clip, std::move(options));
    const Gains first = gains(128);
    voice.stop();
    render(384);
    return first;
  }
  /// In any channel, so far.
  double largest_step() {
    double largest = 0;
    for (int c = 0; c < channels(); ++c) largest = std::max(largest, max_step(channel(all, c, channels())));
    return largest;
  }

 private:
  static MixerOptions with(MixerOptions options, Speakers speakers, const Space& space) {
    options.speakers = speakers;
    options.space = space;
    return options;
  }
};

}  // namespace mixtide::test
