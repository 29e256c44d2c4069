// One face for every engine, so that each is given the same work.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

#include "tools/cli/bench_workload.hpp"

namespace mixtide::bench {

/// A gain and a pan, with the pan also in the forms that the peers take, so that no trigonometry is timed.
struct Placement {
  explicit Placement(const Part& part);
  float gain;
  float pan;
  float sides[2];  ///< Constant-power gains to the left and right.
  float x;         ///< A direction in the half circle ahead.
  float z;
};

/// A game-side call. The peers play on a voice made beforehand, as a game with a pool of them would.
enum class Call {
  play,       ///< With a gain, a pan and a pitch.
  play_bare,  ///< With none. A peer's voice keeps those of its last sound.
  set_gain,
  set_pan,
  set_pitch,
};

/// Where a voice is and how it moves, for a listener at the origin who faces -z.
struct Flight {
  Position position;
  Position velocity;
};

/// How voices are heard when they are placed in three dimensions.
struct Flying {
  static constexpr float full_within = 10;  ///< Farther off, the gain is inverse to the distance.
  Speakers speakers = Speakers::stereo;
  bool doppler = false;  ///< Velocities are set too.
};

/// What is asked of an engine besides the score.
struct Setup {
  bool idle = false;               ///< The voices wait for a call that plays each one's clip once.
  bool reverb = false;             ///< Every voice goes through one reverb with a tail of about 1.5 s.
  std::optional<Flying> flying{};  ///< The voices follow Player::fly(), and have no pan.
};

/// An engine that plays a score, which must outlive it. Failures throw.
class Player {
 public:
  Player() = default;
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  virtual ~Player() = default;

  /// Frames in a callback.
  virtual int block() const { return callback_frames; }
  /// Frames by which the output lags.
  virtual int delay() const { return 0; }
  /// One callback of interleaved frames, which are stereo unless the setup says otherwise.
  virtual void render(std::span<float> samples) = 0;
  /// One tick of a game that sets every voice's gain and pan.
  virtual void place(std::span<const Placement> placements) = 0;
  /// One tick of a game that moves every voice.
  virtual void fly(std::span<const Flight>) { throw std::logic_error("this engine has no 3D workload"); }
  /// Makes one call on every voice. The values come from `to`, whose gain also serves as a pitch.
  virtual void call(Call call, const Placement& to) = 0;
  /// Tidies up as a game would on each tick, and counts the voices that the engine says are sounding.
  virtual int sounding() = 0;
};

/// An engine that is present on this machine.
struct Contestant {
  std::string id;     ///< Names its counters.
  std::string title;  ///< With the version.
  std::function<std::unique_ptr<Player>(const Score&, const Setup&)> open;
  bool only_linear = false;  ///< It has no other resampler.
  bool only_once = false;    ///< It cannot be open twice.
  bool own_pan_law = false;  ///< It pans by direction, so its gains to the two sides have to be measured.

  bool plays(const Workload& workload) const {
    return !only_linear || workload.resampler == Resampler::linear;
  }
};

/// Each of these throws, saying why, if its engine is absent.
Contestant find_mixtide();
Contestant find_faudio();
/// The system's OpenAL Soft, or the one in `file`.
Contestant find_openal(const std::string& id, const std::string& file = {});
/// The one in `file`, loaded once more with that `hrtf-mode`, which is also its id.
Contestant find_openal_hrtf(const std::string& mode, const std::string& file);

}  // namespace mixtide::bench
