#pragma once

#include <array>

namespace mixtide::dsp {

/// The channels of third-order ambisonics.
inline constexpr int field_channels = 16;

/// The real spherical harmonics of a unit vector, in ACN order with SN3D weights. x is ahead, y to the left
/// and z up.
inline std::array<float, field_channels> harmonics(float x, float y, float z) noexcept {
  constexpr float root3 = 1.7320508f, root15 = 3.8729833f, root3_8 = 0.6123724f, root5_8 = 0.7905694f;
  const float x2 = x * x, y2 = y * y, z2 = z * z;
  return {1,
          y,
          z,
          x,
          root3 * x * y,
          root3 * y * z,
          1.5f * z2 - 0.5f,
          root3 * x * z,
          root3 / 2 * (x2 - y2),
          root5_8 * y * (3 * x2 - y2),
          root15 * x * y * z,
          root3_8 * y * (5 * z2 - 1),
          z * (2.5f * z2 - 1.5f),
          root3_8 * x * (5 * z2 - 1),
          root15 / 2 * z * (x2 - y2),
          root5_8 * x * (x2 - 3 * y2)};
}

}  // namespace mixtide::dsp
