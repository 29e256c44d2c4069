#include "core/src/link/space/vector.hpp"

#include <algorithm>
#include <array>

namespace mixtide::detail {

Turn::Turn(Vector from, Vector to) noexcept
    : axis_(cross(from, to)), angle_(std::atan2(axis_.length(), dot(from, to))) {
  // Any way round is as short to the opposite side, so it is a level one in most worlds.
  if (axis_.length() < 1e-9)
    axis_ = cross(from, cross(std::abs(from.y) < 0.9 ? Vector(0, 1, 0) : Vector(0, 0, 1), from));
  axis_ = axis_.unit();
}

Turn::Turn(const Axes& from, const Axes& to) noexcept {
  const auto column = [&](double Vector::* axis) {
    return to.right * (from.right.*axis) + to.up * (from.up.*axis) + to.front * (from.front.*axis);
  };
  const Vector a = column(&Vector::x), b = column(&Vector::y), c = column(&Vector::z);
  // Each row is the matrix's quaternion times one of its own parts. The largest part loses the least.
  const std::array<std::array<double, 4>, 4> rows{{
      {1 + a.x + b.y + c.z, b.z - c.y, c.x - a.z, a.y - b.x},
      {b.z - c.y, 1 + a.x - b.y - c.z, a.y + b.x, c.x + a.z},
      {c.x - a.z, a.y + b.x, 1 - a.x + b.y - c.z, b.z + c.y},
      {a.y - b.x, c.x + a.z, b.z + c.y, 1 - a.x - b.y + c.z},
  }};
  std::size_t best = 0;
  for (std::size_t i = 1; i < rows.size(); ++i) best = rows[i][i] > rows[best][best] ? i : best;
  const auto [w, x, y, z] = rows[best];
  const Vector along = Vector(x, y, z) * (w < 0 ? -1 : 1);
  axis_ = along.unit();
  angle_ = 2 * std::atan2(along.length(), std::abs(w));
}

Vector Turn::of(Vector start, double share) const noexcept {
  const double cosine = std::cos(angle_ * share), sine = std::sin(angle_ * share);
  return start * cosine + cross(axis_, start) * sine + axis_ * (dot(axis_, start) * (1 - cosine));
}

}  // namespace mixtide::detail
