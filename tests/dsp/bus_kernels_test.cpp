#include "dsp/bus_kernels.hpp"

#include <cmath>
#include <set>
#include <string>

#include "dsp/simd.hpp"
#include "tests/dsp/simd_targets.hpp"

namespace mixtide::test {
namespace {

TEST(SimdTargets, EachIsReallyDispatchedTo) {
  std::set<std::string> names;
  for_each_simd_target([&] { names.insert(dsp::choose_simd_target()); });
  EXPECT_EQ(names.size(), hwy::SupportedAndGeneratedTargets().size());
}

}  // namespace
}  // namespace mixtide::test
