#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace mixtide::test {

/// Calls `body` once for each instruction set that was compiled and that this processor has, with every
/// kernel dispatched to it. A failure names the set.
template <class Body>
void for_each_simd_target(Body body) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace mixtide::test
