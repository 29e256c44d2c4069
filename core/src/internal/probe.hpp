#pragma once

#include <memory>
#include <string>
#include <vector>

#include <mixtide/mixer.hpp>

namespace mixtide::detail {

/// Measures single voices on their way to the output, by running each alone through a copy of the buses. The
/// copies' faders, ducks, compressors and limiter take the gains that the whole mix gave the real ones.
/// It serves one lockstep mixer, between quanta, and must last for as long as that renders.
class MIXTIDE_API Probe {
 public:
  /// One step of the way, in the latest quantum.
  struct Stage {
    std::string name;
    double gain = 1;    ///< What it is set to, or 1 if that depends on the sound.
    double energy = 0;  ///< After it: half the sum of the squared samples of all channels.
  };
  struct Reading {
    double source = 0;           ///< The energy of the voice's sound.
    double filtered = 0;         ///< After its filters.
    double placed = 0;           ///< After its gains and pan.
    std::vector<Stage> buses{};  ///< From its bus up to the master.
  };

  Probe();
  ~Probe();

  /// After every quantum, and before the reads. Lets go of the voices that were not read after the last one.
  void advance(Mixer& mixer);
  /// For a voice that has begun. Its first reading has no energy yet.
  Reading read(Mixer& mixer, VoiceId voice);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace mixtide::detail
