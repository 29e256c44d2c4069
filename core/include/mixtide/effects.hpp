#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include <mixtide/export.h>
#include <mixtide/clip.hpp>
#include <mixtide/units.hpp>

namespace mixtide {

/// A name for an effect, by which links and snapshots find it wherever it stands in its chain.
class EffectId {
 public:
  /// In bytes. A longer id makes the call that gets it fail.
  static constexpr std::size_t longest = 47;

  constexpr EffectId() = default;
  constexpr EffectId(std::string_view name)
      : size_(static_cast<unsigned char>(name.copy(text_.data(), text_.size()))) {}
  constexpr EffectId(const char* name) : EffectId(std::string_view(name)) {}
  EffectId(const std::string& name) : EffectId(std::string_view(name)) {}

  constexpr std::string_view view() const noexcept { return {text_.data(), size_}; }
  constexpr bool empty() const noexcept { return size_ == 0; }

  bool operator==(const EffectId&) const = default;

 private:
  std::array<char, longest + 1> text_{};
  unsigned char size_ = 0;
};

/// The responses of Web Audio's BiquadFilterNode.
enum class FilterType { lowpass, highpass, bandpass, notch, allpass, peaking, lowshelf, highshelf };

/// A second-order filter that stays stable under fast sweeps.
struct Filter {
  FilterType type = FilterType::lowpass;
  float frequency = 350;  ///< Hz, clamped to 10 Hz..just under Nyquist.
  float q = 1;            ///< In dB for lowpass and highpass. Shelves ignore it.
  float gain_db = 0;      ///< For peaking and shelves.
  EffectId id{};

  bool operator==(const Filter&) const = default;
};

/// A feedback delay network.
struct Reverb {
  Seconds seconds{1.5};  ///< Length of the tail.
  float wet = 0.35f;     ///< The output is (1 - wet) dry + wet tail.
  float damping = 0.3f;  ///< 0..1: how much sooner high frequencies die.
  Seconds pre_delay{0};  ///< Silence before the tail.
  float decay = 3;       ///< Mid frequencies fall 60 dB in seconds (1 - 10^(-3/decay)) / 0.9.
  EffectId id{};

  bool operator==(const Reverb&) const = default;
};

/// A peak-detecting compressor, linked over all channels, with Web Audio's curve and no look-ahead.
struct Compressor {
  float threshold_db = -24;
  float ratio = 12;
  float knee_db = 30;
  Seconds attack{0.003};
  Seconds release{0.25};
  std::optional<float> makeup_db{};  ///< Left empty, it follows from the curve as in Web Audio.
  EffectId id{};

  bool operator==(const Compressor&) const = default;
};

/// A plain gain.
struct Gain {
  float gain_db = 0;  ///< Up to +24.
  EffectId id{};

  bool operator==(const Gain&) const = default;
};

/// Echoes at 1, `feedback`, `feedback` squared and so on.
struct Delay {
  Seconds time{0.25};     ///< Between echoes, from 1 ms to 10 s. A change crossfades.
  float feedback = 0.3f;  ///< 0..0.99.
  float wet = 0.35f;      ///< The output is (1 - wet) dry + wet echoes.
  EffectId id{};

  bool operator==(const Delay&) const = default;
};

/// Web Audio's ConvolverNode: the sound of a recorded place, with no delay of its own.
struct Convolution {
  std::string file{};     ///< The impulse response, of 20 s at most. The call that sets the effect reads it.
  float wet = 0.35f;      ///< The output is (1 - wet) dry + wet convolved.
  bool normalize = true;  ///< Brings the response to a standard loudness.
  Clip response{};        ///< A loaded clip to use in place of reading `file`.
  EffectId id{};

  bool operator==(const Convolution&) const = default;
};

/// One quantum of planar audio.
struct AudioBlock {
  std::span<float* const> channels;  ///< In WAV order, so left and then right.
  int frames = 0;                    ///< In each channel.
};

/// A game's own insert. One object serves one place in one chain, and is released off the audio thread.
class MIXTIDE_API CustomEffect {
 public:
  virtual ~CustomEffect() = default;
  /// The most channels that it can work on. If the mixer has more, it gets the front pair.
  virtual int max_channels() const noexcept { return 2; }

  /// Called by the call that puts the effect in a chain, before the audio thread sees it. May allocate.
  virtual void prepare(int rate, int max_frames, int /*channels*/) { prepare(rate, max_frames); }
  /// The same, for an effect that only ever has two channels.
  virtual void prepare(int /*rate*/, int /*max_frames*/) {}
  /// Audio thread: works in place. Must not lock, allocate or block.
  virtual void process(AudioBlock block) noexcept = 0;
  /// Audio thread: forget all sound. Called for Bus::clear(), and when the bus has met NaN.
  virtual void reset() noexcept {}
  /// How long output may follow the last input; process() is fed silence for that long. Read after prepare().
  /// With 0, it is fed silence until it has given out nothing for 12 s.
  virtual Seconds tail() const noexcept { return Seconds{0}; }
};

/// One entry of a bus's insert chain.
using Effect =
    std::variant<Filter, Reverb, Compressor, Gain, std::shared_ptr<CustomEffect>, Delay, Convolution>;

/// Turns a bus down while another one sounds.
struct DuckRule {
  std::string trigger{};     ///< The bus to listen to. Not the ducked bus, nor one that it feeds.
  float amount = 0.3f;       ///< The gain ducked to, 0..1.
  Seconds attack{0.05};      ///< Time constant on the way down.
  Seconds release{0.4};      ///< Time constant on the way back.
  float threshold = 0.003f;  ///< The trigger's RMS, as an amplitude, above which the rule acts.
  Seconds hold{0};           ///< How long it keeps acting afterwards.
  bool operator==(const DuckRule&) const = default;
};

}  // namespace mixtide
