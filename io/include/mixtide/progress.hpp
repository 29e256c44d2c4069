#pragma once

#include <functional>

namespace mixtide {

/// Told how far long work has come, 0..1, on the thread that does it. Returning false stops the work, which
/// then fails with ErrorCode::cancelled.
using ProgressCallback = std::function<bool(double fraction)>;

}  // namespace mixtide
