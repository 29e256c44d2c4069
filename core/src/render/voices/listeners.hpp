#pragma once

#include "core/src/link/space/heard.hpp"
#include "core/src/render/voices/moving_point.hpp"

namespace mixtide::detail {

/// The listeners on the audio thread. A move does no work for the voices: each finds out once a quantum, or
/// before a move of its own, what it has missed. Of all that, only the last jump and the last move count.
class RenderListeners {
 public:
  RenderListeners(const SpaceValues& space, int channels, bool headphones) noexcept;

  /// Takes a command for which for_hearing() holds. A move of more than `longest_jump` frames follows its
  /// path. False if there was nothing to do.
  bool take(const Command& command, int frames, int longest_jump) noexcept;

  /// Whether any is on a path.
  bool moving() const noexcept { return moving_; }
  void advance(int frames) noexcept;

  Hearing target;
  Audience now;
  std::uint64_t moves = 0;  ///< Counts those that were made at once.
  int move_frames = 0;      ///< That the voices are to take over the last.
  Audience last_jump;
  std::uint64_t jumped_at = 0;  ///< `moves`, as of that.
  int switch_frames = 0;        ///< Of the last switch to or from headphones.

 private:
  struct Path {
    Listener to;
    Pose from;
    Pose end;
    MovingPoint place;
    std::optional<Turn> turn;  ///< Empty while the view is from above, and only its angle moves.
    dsp::Ramp share;
  };

  void start(const Listener& to, int frames, int longest_jump) noexcept;
  void note_move(int frames) noexcept;

  const SpaceValues& space_;
  int channels_;
  std::array<Path, limits::listeners> paths_;
  bool moving_ = false;
};

}  // namespace mixtide::detail
