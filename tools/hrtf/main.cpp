// Prints dsp/spatial/kemar.hpp, the built-in decoder, from the SOFA file of the MIT KEMAR measurements.
#include <cmath>
#include <cstdio>
#include <memory>
#include <vector>

#include <mysofa.h>

#include "core/src/internal/fit_hrtf.hpp"

using namespace mixtide::dsp;

int main(int argc, char** argv) {
  int error = 0;
  const std::unique_ptr<MYSOFA_HRTF, decltype(&mysofa_free)> sofa(
      argc == 2 ? mysofa_load(argv[1], &error) : nullptr, mysofa_free);
  if (!sofa || mysofa_check(sofa.get()) != MYSOFA_OK) {
    std::fputs("usage: mixtide_hrtf default.sofa > dsp/spatial/kemar.hpp\n", stderr);
    return 2;
  }
  mysofa_tocartesian(sofa.get());
  std::vector<Measurement> measurements;
  for (std::size_t m = 0; m < sofa->M; ++m) {
    const float* at = sofa->SourcePosition.values + 3 * m;
    const float* left = sofa->DataIR.values + 2 * m * sofa->N;
    const float distance = std::hypot(at[0], at[1], at[2]);
    measurements.push_back({{at[0] / distance, at[1] / distance, at[2] / distance},
                            {{{left, sofa->N}, {left + sofa->N, sofa->N}}}});
  }
  const Hrtf hrtf = design_hrtf(measurements, static_cast<int>(sofa->DataSamplingRate.values[0]));

  constexpr int steps = 8192;
  std::printf(
      "// Made by tools/hrtf from the KEMAR measurements of Bill Gardner and Keith Martin, MIT Media "
      "Laboratory,\n"
      "// 1994, which are free to use with this credit.\n"
      "#pragma once\n\n#include <cstdint>\n\nnamespace mixtide::dsp::kemar {\n\n"
      "// clang-format off\ninline constexpr int rate = %d;\ninline constexpr float step = 1.0f / %d;\n"
      "inline constexpr bool is_side[]{",
      hrtf.rate, steps);
  for (int c = 0; c < field_channels; ++c) {
    if (hrtf.mid[c].empty() == hrtf.side[c].empty()) {
      std::fputs("the head is not symmetric\n", stderr);
      return 1;
    }
    std::printf("%s%s,", c % 8 == 0 ? "\n  " : " ", hrtf.mid[c].empty() ? "true" : "false");
  }
  std::printf("\n};\ninline constexpr std::int16_t taps[][%zu]{\n", hrtf.mid[0].size());
  for (int c = 0; c < field_channels; ++c) {
    const std::vector<float>& taps = hrtf.mid[c].empty() ? hrtf.side[c] : hrtf.mid[c];
    for (std::size_t i = 0; i < taps.size(); ++i)
      std::printf("%s%ld", i == 0 ? "  {" : i % 18 == 0 ? ",\n   " : ", ", std::lround(taps[i] * steps));
    std::puts("},");
  }
  std::puts("};\n// clang-format on\n\n}  // namespace mixtide::dsp::kemar");
}
