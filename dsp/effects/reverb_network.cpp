#include "dsp/effects/reverb_network.hpp"

#include <cmath>

#include "dsp/spatial/speakers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/effects/reverb_network.cpp"
#include <hwy/foreach_target.h>

#include "dsp/base/vector_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mixtide::dsp::HWY_NAMESPACE {

using namespace vec;
using Network = ReverbNetwork;
using Run = float[DelayLine::run];

/// One run through the network. `Smear` is 0 when it is not known until run time.
template <bool Moving, int Smear>
class Pass {
 public:
  HWY_INLINE explicit Pass(Network& network) : network_(network) {}

  HWY_INLINE float process(Block run) {
    take_in(0, run);
    take_in(1, run);
    // The lines come in between, since reading across stores that are still in flight stalls.
    for (int group = 0; group < 4; ++group) read_lines(group);
    pre_delay(0);
    pre_delay(1);
    for (int stage = 0; stage < Network::diffusers_per_channel; ++stage) {
      diffuse(stage, feed_[0]);
      diffuse(Network::diffusers_per_channel + stage, feed_[1]);
    }
    for (int column = 0; column < 4; ++column) write_lines(column);
    for (Network::Delay& delay : network_.lines) delay.line.advance();
    // Each side takes a different sum from each group. Such a pattern of signs is equally unlike every row of
    // the matrix, so no one line's period stands out, and the two sides are uncorrelated.
    // The other speakers take the remaining sums, and then the same ones with other signs.
    constexpr std::array<int, 4> picks[4] = {{0, 1, 2, 3}, {2, 3, 1, 0}, {1, 0, 3, 2}, {3, 2, 0, 1}};
    if (run.channels == 2) return total(hn::Add(mix(run[0], picks[0], 1, 1), mix(run[1], picks[1], 1, 1)));
    const float level = std::sqrt(2.0f / static_cast<float>(panned_speakers(run.channels)));
    Floats energy = all(0);
    for (int c = 0; c < run.channels; ++c) {
      const float share = side_of(c, run.channels) == Side::lfe ? 0 : level;
      energy = hn::Add(energy, mix(run[c], picks[c % 4], share, c < 4 ? share : -share));
    }
    return total(energy);
  }

 private:
  /// A copy of one coefficient, which can stay in a register while lines are written.
  struct Gain {
    float target, slope;
    int frames_left;
    HWY_INLINE Floats at(int frame) const {
      return Moving ? ramp_values(target, slope, frames_left - frame) : all(target);
    }
  };
  HWY_INLINE Gain gain(int index) const {
    return {network_.gains.target()[index], network_.gains.slope(index), network_.gains.frames_left()};
  }

  HWY_INLINE Floats filter(const float* x, Floats direct, Floats smeared) const {
    Floats sum = load(x - 1);
    for (int i = 2; i <= (Smear > 0 ? Smear : network_.smear); ++i) sum = hn::Add(sum, load(x - i));
    return hn::MulAdd(load(x), direct, hn::Mul(sum, smeared));
  }

  HWY_INLINE void take_in(int side, Block run) {
    float* head = network_.inputs[side].head();
    for (int i = 0; i < DelayLine::run; i += lanes()) {
      Floats x = load(run[side] + i);
      for (int c = 2; c < run.channels; ++c) {
        const Side own = side_of(c, run.channels);
        if (own == Side(side)) x = hn::Add(x, load(run[c] + i));
        if (own == Side::centre) x = hn::MulAdd(load(run[c] + i), all(half_power), x);
      }
      store(Moving ? hn::Mul(x, ahead(network_.intake, i)) : x, head + i);
    }
  }

  HWY_INLINE void pre_delay(int channel) {
    DelayLine& line = network_.inputs[channel];
    const Gain direct_gain = gain(Network::input_direct), smeared_gain = gain(Network::input_smeared);
    const float *tap = line.tap(network_.pre_delay), *old_tap = line.tap(network_.old_pre_delay);
    for (int i = 0; i < DelayLine::run; i += lanes()) {
      const Floats direct = direct_gain.at(i), smeared = smeared_gain.at(i);
      Floats x = filter(tap + i, direct, smeared);
      if constexpr (Moving) {
        x = hn::MulAdd(hn::Sub(filter(old_tap + i, direct, smeared), x), ahead(network_.old_share, i), x);
      }
      store(x, feed_[channel] + i);
    }
    line.advance();
  }

  HWY_INLINE void diffuse(int index, float* x) {
    Network::Delay& delay = network_.diffusers[index];
    const float* tap = delay.output();
    float* head = delay.line.head();
    const Gain loss = gain(Network::diffuser_loss + index);
    for (int i = 0; i < DelayLine::run; i += lanes()) {
      const Floats delayed = hn::Mul(load(tap + i), loss.at(i));
      const Floats kept = hn::MulAdd(delayed, all(Network::diffusion), load(x + i));
      store(without_denormals(kept), head + i);
      store(hn::NegMulAdd(kept, all(Network::diffusion), delayed), x + i);
    }
    delay.line.advance();
  }

  /// The 4-point Hadamard transform. Once within groups of lines and once across them makes the 16-point one.
  HWY_INLINE static void hadamard(Floats& a, Floats& b, Floats& c, Floats& d) {
    const Floats ab = hn::Add(a, b), a_b = hn::Sub(a, b), cd = hn::Add(c, d), c_d = hn::Sub(c, d);
    a = hn::Add(ab, cd);
    b = hn::Add(a_b, c_d);
    c = hn::Sub(ab, cd);
    d = hn::Sub(a_b, c_d);
  }

  HWY_INLINE void read_lines(int group) {
    const float* taps[4];
    Gain direct[4], smeared[4];
    for (int k = 0; k < 4; ++k) {
      const int line = 4 * group + k;
      taps[k] = network_.lines[line].output();
      direct[k] = gain(Network::line_direct + line);
      smeared[k] = gain(Network::line_smeared + line);
    }
    for (int i = 0; i < DelayLine::run; i += lanes()) {
      const auto read = [&](int k)
                            HWY_ATTR { return filter(taps[k] + i, direct[k].at(i), smeared[k].at(i)); };
      Floats a = read(0), b = read(1), c = read(2), d = read(3);
      hadamard(a, b, c, d);
      store(a, sums_[group][0] + i);
      store(b, sums_[group][1] + i);
      store(c, sums_[group][2] + i);
      store(d, sums_[group][3] + i);
    }
  }

  HWY_INLINE void write_lines(int column) {
    float* heads[4];
    for (int k = 0; k < 4; ++k) heads[k] = network_.lines[Network::lines_by_row[4 * column + k]].line.head();
    for (int i = 0; i < DelayLine::run; i += lanes()) {
      Floats a = load(sums_[0][column] + i), b = load(sums_[1][column] + i);
      Floats c = load(sums_[2][column] + i), d = load(sums_[3][column] + i);
      hadamard(a, b, c, d);
      const Floats first = load(feed_[column % 2] + i), second = load(feed_[1 - column % 2] + i);
      store(hn::Add(a, first), heads[0] + i);
      store(hn::Add(b, second), heads[1] + i);
      store(hn::Sub(c, first), heads[2] + i);
      store(hn::Sub(d, second), heads[3] + i);
    }
  }

  /// Blends one speaker's tail into its dry signal, and returns the energy of both. The first and last groups
  /// count at `outer`, and the others at `inner`.
  HWY_INLINE Floats mix(float* samples, std::array<int, 4> pick, float outer, float inner) const {
    const Gain wet_gain = gain(Network::wet);
    Floats energy = all(0);
    for (int i = 0; i < DelayLine::run; i += lanes()) {
      const auto sum = [&](int group, float weight)
                           HWY_ATTR { return hn::Mul(load(sums_[group][pick[group]] + i), all(weight)); };
      const Floats tail =
          hn::Sub(hn::Add(sum(0, outer), sum(1, inner)), hn::Sub(sum(2, inner), sum(3, outer)));
      const Floats dry = load(samples + i), wet = wet_gain.at(i);
      energy = hn::Add(energy, hn::MulAdd(dry, dry, hn::Mul(tail, tail)));
      store(hn::MulAdd(tail, wet, hn::Mul(dry, hn::Sub(all(1), wet))), samples + i);
    }
    return energy;
  }

  Network& network_;
  alignas(64) Run feed_[2];     ///< Each channel on its way to the lines.
  alignas(64) Run sums_[4][4];  ///< The transform of each group of four lines.
};

float reverberate_run(Network& network, Block run) {
  if (network.moving()) return Pass<true, 0>(network).process(run);
  // The smear at 44.1 and 48 kHz.
  if (network.smear == 2) return Pass<false, 2>(network).process(run);
  return Pass<false, 0>(network).process(run);
}

}  // namespace mixtide::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixtide::dsp {

HWY_EXPORT(reverberate_run);

float reverberate(ReverbNetwork& network, Block run) noexcept {
  return HWY_DYNAMIC_DISPATCH(reverberate_run)(network, run);
}

}  // namespace mixtide::dsp
#endif
