#pragma once

#include "core/src/link/drives.hpp"
#include "core/src/render/bus_input.hpp"

namespace mixtide::detail {

/// A parameter or a snapshot's weight on its way. A short change is made at once and left to the ramps of
/// what it drives. A long one follows its path, a little ahead, so that even a step in a link is ramped.
class Glide {
 public:
  Glide() = default;
  explicit Glide(float at) noexcept : value(at), path_(at) {}

  void move_to(float to, int over, int longest_jump) noexcept {
    path_.move_to(to, over > longest_jump ? over : 0);
    if (path_.moving()) return;
    value = to;
    frames = over;
  }

  bool moving() const noexcept { return path_.moving(); }
  bool rests_at_zero() const noexcept { return !moving() && value == 0; }

  /// Once a quantum, before it is read.
  void advance(const Dimensions& size) noexcept {
    if (!moving()) return;
    dsp::Ramp ahead = path_;
    frames = std::max(size.quantum, size.declick);
    ahead.advance(frames);
    value = ahead.value();
    path_.advance(size.quantum);
  }

  float value = 0;
  int frames = -1;  ///< That what it drives is to take to get there; -1 once that has been seen to.

 private:
  dsp::Ramp path_;
};

/// Every parameter and snapshot.
class Inputs {
 public:
  explicit Inputs(Link& link) noexcept : link_(link) {}

  void set(int input, float value, int frames, int longest_jump) noexcept {
    Glide& glide = glides_[input];
    if (glide.rests_at_zero()) link_.inputs[input].raised.set(++raises_);
    if (!std::exchange(listed_[input], true)) changing_.push_back(input);
    glide.move_to(value, frames, longest_jump);
  }

  bool changing() const noexcept { return !changing_.empty(); }

  /// Before what they drive is brought up to date in a quantum, and after.
  void advance() noexcept {
    for (const int input : changing_) {
      glides_[input].advance(link_.size);
      link_.inputs[input].value.set(glides_[input].value);
    }
  }
  void settle() noexcept {
    std::erase_if(changing_, [&](int input) {
      glides_[input].frames = -1;
      listed_[input] = glides_[input].moving();
      return !listed_[input];
    });
  }

  const Glide& operator[](int input) const noexcept { return glides_[input]; }

  /// `value(input)` stands in for the global values.
  template <class Value>
  Drive evaluate(const DriveTarget& target, Value value) const noexcept {
    return target.evaluate(
        value, [&](int input) { return link_.inputs[input].raised.get(); }, [](int, bool, float) {});
  }

 private:
  Link& link_;
  std::array<Glide, limits::parameters> glides_{};
  std::array<bool, limits::parameters> listed_{};
  std::vector<int> changing_ = room_for<int>(limits::parameters);
  std::uint32_t raises_ = 0;
};

/// What a voice needs once more than its volume, pitch or layers are driven, or it has values of its own.
struct VoiceDrives {
  struct Own {
    int input = distance_input;  ///< Which no voice can have a value for, so it marks a free one.
    Glide glide{};
  };

  bool moving() const noexcept {
    return std::ranges::any_of(own, [](const Own& each) { return each.glide.moving(); });
  }

  VoiceValues set;  ///< Without the drives.
  std::array<Drive, voice_param_count> rows{};
  std::array<Own, limits::parameters_per_voice> own{};
  float distance = 0;
};

}  // namespace mixtide::detail
