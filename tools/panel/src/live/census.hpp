#pragma once

#include <chrono>

#include "core/src/params/voice_params.hpp"
#include "io/src/internal/engine_ref.hpp"

namespace mixtide::detail::panel {

/// Why a voice is virtual.
enum class Unheard { no, silent, out_of_earshot, bus_silent, crowded_out };

struct ListedVoice {
  VoiceInfo info{};
  VoiceValues values{};
  Unheard unheard = Unheard::no;
};

using VoiceList = std::shared_ptr<const std::vector<ListedVoice>>;

/// Reads the voices a few in each update(), so that a thousand cost no frame much. Game thread.
class Census {
 public:
  explicit Census(EngineRef engine) : engine_(engine) {}

  /// For each update(). Gives those that it has just read: none, unless the mix is full or latest() is in
  /// use.
  std::span<const ListedVoice> step();
  /// The last whole round. One that began as voices ended may have missed one, or have one twice.
  VoiceList latest();

 private:
  using Clock = std::chrono::steady_clock;
  std::size_t read(std::vector<ListedVoice>& voices, std::size_t count) const;

  EngineRef engine_;
  std::vector<ListedVoice> round_;
  VoiceList latest_;
  Clock::time_point finished_;
  Clock::time_point asked_;
};

/// Server thread: up to `most`, in which each sound has a turn before any has a second, so that 300 of one
/// hide no other.
std::vector<ListedVoice> fair_share(const std::vector<ListedVoice>& voices, std::size_t most);

}  // namespace mixtide::detail::panel
