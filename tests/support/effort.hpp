#pragma once

#include <cstdlib>

namespace mixtide::test {

/// How much of something a test does: `brief` as a rule, and `long_run` with MIXTIDE_LONG set.
inline unsigned effort(unsigned brief, unsigned long_run) {
  return std::getenv("MIXTIDE_LONG") != nullptr ? long_run : brief;
}

}  // namespace mixtide::test
