#pragma once

#include <cmath>

#include <mixtide/spatial.hpp>

namespace mixtide::detail {

/// A Position in doubles, whose squares cannot overflow.
struct Vector {
  constexpr Vector(double along_x = 0, double along_y = 0, double along_z = 0) noexcept
      : x(along_x), y(along_y), z(along_z) {}
  constexpr Vector(Position at) noexcept : x(at.x), y(at.y), z(at.z) {}

  friend Vector operator+(Vector a, Vector b) noexcept { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vector operator-(Vector a, Vector b) noexcept { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vector operator*(Vector a, double scale) noexcept { return {a.x * scale, a.y * scale, a.z * scale}; }
  friend double dot(Vector a, Vector b) noexcept { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend Vector cross(Vector a, Vector b) noexcept {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }

  double length() const noexcept { return std::sqrt(dot(*this, *this)); }
  /// Zero stays zero.
  Vector unit() const noexcept { return length() > 0 ? *this * (1 / length()) : *this; }

  bool operator==(const Vector&) const = default;

  double x, y, z;
};

/// Three unit vectors, square to each other.
struct Axes {
  Vector right{1, 0, 0};
  Vector up{0, 1, 0};
  Vector front{0, 0, -1};
};

/// The shortest turn from one attitude to another.
class Turn {
 public:
  Turn() = default;
  /// Between unit vectors.
  Turn(Vector from, Vector to) noexcept;
  /// Between axes of one handedness.
  Turn(const Axes& from, const Axes& to) noexcept;

  /// `start` after a share, 0..1, of the turn.
  Vector of(Vector start, double share) const noexcept;

 private:
  Vector axis_;
  double angle_ = 0;
};

}  // namespace mixtide::detail
