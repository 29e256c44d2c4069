// Prints dsp/spatial/kemar.hpp, the built-in decoder, from the SOFA file of the MIT KEMAR measurements.
#include <cmath>
#include <cstdio>
#include <vector>

#include "core/src/internal/fit_hrtf.hpp"
#include "io/src/internal/sofa.hpp"

using namespace mixtide::dsp;

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: mixtide_hrtf /usr/share/libmysofa/default.sofa\n", stderr);
    return 2;
  }
  const auto read = mixtide::detail::read_sofa(argv[1], {});
  if (!read) {
    std::fprintf(stderr, "%s\n", read.error().message().c_str());
    return 1;
  }
  const Hrtf& hrtf = **read;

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
