#include <ebur128.h>

#include <algorithm>
#include <cmath>

#include <mixtide/audio_format.hpp>
#include <mixtide/loudness.hpp>

namespace mixtide {

struct LoudnessMeter::State {
  struct Destroy {
    void operator()(ebur128_state* state) const { ebur128_destroy(&state); }
  };
  std::unique_ptr<ebur128_state, Destroy> meter;
  bool true_peak;
};

Result<LoudnessMeter> LoudnessMeter::create(const LoudnessOptions& options) {
  if (const Result<> usable = check_format({options.rate, options.channels}); !usable) return usable.error();
  // The histogram has bins of 0.1 LU. Without it the library keeps a list of every block.
  const int mode = EBUR128_MODE_I | EBUR128_MODE_HISTOGRAM |
                   (options.true_peak ? EBUR128_MODE_TRUE_PEAK : EBUR128_MODE_SAMPLE_PEAK);
  auto state = std::make_unique<State>();
  state->meter.reset(ebur128_init(options.channels, options.rate, mode));
  state->true_peak = options.true_peak;
  if (!state->meter) return Error(ErrorCode::limit, "out of memory for a loudness meter");
  // The library knows WAV's layouts up to 5.1. Past that, the last two are the sides, and the others are
  // behind.
  for (int channel = 4; options.channels > 6 && channel < options.channels; ++channel) {
    ebur128_set_channel(state->meter.get(), channel,
                        channel < options.channels - 2 ? EBUR128_Mp180 : EBUR128_Mp090);
  }
  return LoudnessMeter(std::move(state));
}

LoudnessMeter::LoudnessMeter(std::unique_ptr<State> state) : state_(std::move(state)) {}
LoudnessMeter::LoudnessMeter(LoudnessMeter&&) noexcept = default;
LoudnessMeter& LoudnessMeter::operator=(LoudnessMeter&&) noexcept = default;
LoudnessMeter::~LoudnessMeter() = default;

void LoudnessMeter::add(std::span<const float> samples) {
  ebur128_add_frames_float(state_->meter.get(), samples.data(), samples.size() / state_->meter->channels);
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
  return loudness;
}

}  // namespace mixtide
