#if MIXTIDE_WITH_ANALYSIS
#include <ebur128.h>
#endif

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include <mixtide/audio_format.hpp>
#include <mixtide/loudness.hpp>
#include "io/src/build_options.hpp"

namespace mixtide {

#if MIXTIDE_WITH_ANALYSIS

namespace {

// libebur128 leaves the standard's highpass with a gain that is right only at 48 kHz: 0.2 dB too high at 8
// kHz.
double highpass_gain_db(double rate) {
  const double k = std::tan(std::numbers::pi * 38.135 / rate);
  return 40 * std::log10(1 + k);
}

}  // namespace

struct LoudnessMeter::State {
  struct Destroy {
    void operator()(ebur128_state* state) const { ebur128_destroy(&state); }
  };
  std::unique_ptr<ebur128_state, Destroy> meter;
  bool true_peak;
  std::size_t repeats;  // Of each frame.
  std::vector<float> repeated;
};

Result<LoudnessMeter> LoudnessMeter::create(const LoudnessOptions& options) {
  const AudioFormat format{.rate = options.rate, .channels = options.channels, .speakers = options.speakers};
  if (const Result<> usable = check_format(format, limits::min_sound_rate); !usable) return usable.error();
  // The histogram has bins of 0.1 LU. Without it the library keeps a list of every block.
  const int mode = EBUR128_MODE_I | EBUR128_MODE_HISTOGRAM |
                   (options.true_peak ? EBUR128_MODE_TRUE_PEAK : EBUR128_MODE_SAMPLE_PEAK);
  auto state = std::make_unique<State>();
  // The standard's filter has a shelf at 1.7 kHz, which a lower rate than twice that cannot hold.
  constexpr int least_rate = 4000;
  state->repeats = (least_rate - 1) / options.rate + 1;
  state->meter.reset(ebur128_init(options.channels, options.rate * state->repeats, mode));
  state->true_peak = options.true_peak;
  if (!state->meter) return Error(ErrorCode::limit, "out of memory for a loudness meter");
  // The LFE does not count, and the sides count more. A lone pair of surrounds is at the sides.
  constexpr std::uint32_t lfe = 0x8;
  std::uint32_t speakers = speakers_of(format);
  const std::uint32_t sides = (speakers & 0x600U) != 0 ? 0x600 : 0x30;
  for (int channel = 0; channel < options.channels; ++channel, speakers &= speakers - 1) {
    const std::uint32_t speaker = speakers & ~(speakers - 1);
    ebur128_set_channel(state->meter.get(), channel,
                        speaker == lfe           ? EBUR128_UNUSED
                        : (speaker & sides) != 0 ? EBUR128_Mp090
                                                 : EBUR128_CENTER);
  }
  return LoudnessMeter(std::move(state));
}

void LoudnessMeter::add(std::span<const float> samples) {
  const std::size_t channels = state_->meter->channels;
  if (state_->repeats > 1) {
    state_->repeated.resize(samples.size() * state_->repeats);
    for (std::size_t i = 0; i < state_->repeated.size(); ++i) {
      state_->repeated[i] = samples[i / channels / state_->repeats * channels + i % channels];
    }
    samples = state_->repeated;
  }
  ebur128_add_frames_float(state_->meter.get(), samples.data(), samples.size() / channels);
}

Loudness LoudnessMeter::loudness() const {
  ebur128_state* meter = state_->meter.get();
  const auto largest_db = [&](int (*peak_of)(ebur128_state*, unsigned, double*)) {
    double largest = 0;
    for (unsigned channel = 0; channel < meter->channels; ++channel) {
      double peak = 0;
      peak_of(meter, channel, &peak);
      largest = std::max(largest, peak);
    }
    return 20 * std::log10(largest);
  };
  Loudness loudness{.peak_db = largest_db(ebur128_sample_peak)};
  if (state_->true_peak) loudness.true_peak_db = largest_db(ebur128_true_peak);
  ebur128_loudness_global(meter, &loudness.lufs);
  loudness.lufs -= highpass_gain_db(meter->samplerate) - highpass_gain_db(48000);
  return loudness;
}

#else

struct LoudnessMeter::State {};

Result<LoudnessMeter> LoudnessMeter::create(const LoudnessOptions& /*options*/) {
  return detail::with_analysis.left_out("measuring loudness", ErrorCode::invalid_argument);
}

// No meter can be made, so these are never called.
void LoudnessMeter::add(std::span<const float> /*samples*/) {}
Loudness LoudnessMeter::loudness() const {
  return {};
}

#endif

LoudnessMeter::LoudnessMeter(std::unique_ptr<State> state) : state_(std::move(state)) {}
LoudnessMeter::LoudnessMeter(LoudnessMeter&&) noexcept = default;
LoudnessMeter& LoudnessMeter::operator=(LoudnessMeter&&) noexcept = default;
LoudnessMeter::~LoudnessMeter() = default;

}  // namespace mixtide
