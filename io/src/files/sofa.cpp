#include "io/src/internal/sofa.hpp"

#if MIXTIDE_WITH_SOFA
#include <mysofa.h>
#endif

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <mixtide/limits.hpp>

#include "core/src/internal/fit_hrtf.hpp"
#include "io/src/build_options.hpp"
#include "io/src/files/bytes.hpp"
#include "io/src/files/errors.hpp"
#include "io/src/internal/paths.hpp"

namespace mixtide::detail {
namespace {

using SharedHrtf = std::shared_ptr<const dsp::Hrtf>;

#if MIXTIDE_WITH_SOFA
/// Fewer cannot tell left from right and front from back.
constexpr std::size_t fewest_directions = 4;

Error bad_sofa(std::string cause) {
  return {ErrorCode::bad_file, std::move(cause)};
}

std::span<const float> values_of(const MYSOFA_ARRAY& array) {
  return {array.values, array.values != nullptr ? array.elements : 0};
}

std::string_view attribute_of(MYSOFA_ATTRIBUTE* attributes, std::string name) {
  const char* const value = mysofa_getAttribute(attributes, name.data());
  return value != nullptr ? value : "";
}

const char* cause_of_check(int code) {
  switch (code) {
    case MYSOFA_INVALID_ATTRIBUTES: return "its DataType is not FIR, or its RoomType is not free field";
    case MYSOFA_INVALID_DIMENSIONS: return "it does not have two ears and one emitter";
    case MYSOFA_ONLY_EMITTER_WITH_ECI_SUPPORTED: return "its EmitterPosition is not at the source";
    case MYSOFA_ONLY_DELAYS_WITH_IR_OR_MR_SUPPORTED: return "its Data.Delay is not one for each ear";
    case MYSOFA_ONLY_THE_SAME_SAMPLING_RATE_SUPPORTED: return "it does not have one sampling rate";
    case MYSOFA_RECEIVERS_WITH_RCI_SUPPORTED:
    case MYSOFA_RECEIVERS_WITH_CARTESIAN_SUPPORTED:
    case MYSOFA_INVALID_RECEIVER_POSITIONS:
      return "its ReceiverPosition is not a left and then a right ear, in cartesian coordinates";
    case MYSOFA_ONLY_SOURCES_WITH_MC_SUPPORTED: return "its SourcePosition is not one for each measurement";
    default: return "its ListenerView is not straight ahead";
  }
}

Result<> check_sofa(MYSOFA_HRTF& sofa) {
  if (const std::string_view kind = attribute_of(sofa.attributes, "SOFAConventions");
      kind != "SimpleFreeFieldHRIR")
    return bad_sofa(fmt::format("its convention is '{:.40}', and only SimpleFreeFieldHRIR is read", kind));
  if (sofa.R != 2) return bad_sofa(fmt::format("it should have two ears, and its R is {}", sofa.R));

  // libmysofa's check takes it on trust that the arrays are as large as the dimensions say.
  const std::uint64_t count = sofa.M;
  const auto has = [](const MYSOFA_ARRAY& array, std::uint64_t size) {
    return values_of(array).size() == size;
  };
  const auto finite = [](const MYSOFA_ARRAY& array) {
    return std::ranges::all_of(values_of(array), [](float x) { return std::isfinite(x); });
  };
  const std::tuple<const char*, const MYSOFA_ARRAY&, bool> arrays[]{
      {"Data.IR", sofa.DataIR, sofa.N > 0 && has(sofa.DataIR, 2 * count * sofa.N)},
      {"Data.SamplingRate", sofa.DataSamplingRate, has(sofa.DataSamplingRate, 1)},
      {"Data.Delay", sofa.DataDelay,
       has(sofa.DataDelay, 0) || has(sofa.DataDelay, 2) || has(sofa.DataDelay, 2 * count)},
      {"SourcePosition", sofa.SourcePosition, has(sofa.SourcePosition, 3 * count)},
      {"ReceiverPosition", sofa.ReceiverPosition,
       has(sofa.ReceiverPosition, 6) || has(sofa.ReceiverPosition, 6 * count)}};
  for (const auto& [name, array, whole] : arrays) {
    if (!whole) return bad_sofa(fmt::format("its {} is missing or of the wrong size", name));
    if (!finite(array)) return bad_sofa(fmt::format("its {} holds NaN or infinity", name));
  }
  if (const int code = mysofa_check(&sofa); code != MYSOFA_OK) return bad_sofa(cause_of_check(code));

  const std::string_view axes = attribute_of(sofa.SourcePosition.attributes, "Type");
  if (axes != "cartesian" && axes != "spherical")
    return bad_sofa("its SourcePosition is neither cartesian nor spherical");
  if (const float rate = sofa.DataSamplingRate.values[0];
      rate < limits::min_rate || rate > limits::max_rate) {
    return bad_sofa(
        fmt::format("its rate of {} Hz is outside {}..{}", rate, limits::min_rate, limits::max_rate));
  }
  return {};
}

/// Of a set that was measured at several distances, those at the farthest.
std::vector<dsp::Measurement> far_measurements(const MYSOFA_HRTF& sofa) {
  std::vector<float> distances;
  for (std::size_t m = 0; m < sofa.M; ++m) {
    const float* const at = sofa.SourcePosition.values + 3 * m;
    distances.push_back(std::hypot(at[0], at[1], at[2]));
  }
  std::vector<float> ranked = distances;
  std::erase_if(ranked, [](float distance) { return !std::isnormal(distance); });
  if (ranked.empty()) return {};
  std::ranges::sort(ranked);
  // Not the very farthest, which may be one stray.
  const float chosen = ranked[ranked.size() * 19 / 20];

  std::vector<dsp::Measurement> measurements;
  const std::span<const float> taps = values_of(sofa.DataIR), delays = values_of(sofa.DataDelay);
  for (std::size_t m = 0; m < sofa.M; ++m) {
    if (!(std::abs(distances[m] - chosen) < chosen / 5)) continue;
    dsp::Measurement& measured = measurements.emplace_back();
    for (std::size_t i = 0; i < 3; ++i)
      measured.direction[i] = sofa.SourcePosition.values[3 * m + i] / distances[m];
    for (std::size_t ear = 0; ear < 2; ++ear) {
      measured.ears[ear] = taps.subspan((2 * m + ear) * sofa.N, sofa.N);
      if (!delays.empty()) measured.delays[ear] = delays[(2 * m + ear) % delays.size()];
    }
  }
  return measurements;
}

/// The length that an HDF5 file's superblock states.
std::uint64_t stated_length(std::string_view bytes) {
  const std::uint64_t version = get_number(bytes, 8, 1), width = get_number(bytes, version < 2 ? 13 : 9, 1);
  return get_number(bytes, (version == 0 ? 24 : version == 1 ? 28 : 12) + 2 * width, width);
}

Result<SharedHrtf> hrtf_from(File& file) {
  constexpr std::string_view signature = "\x89HDF\r\n\x1a\n";
  std::string bytes;
  for (const std::uint64_t size : {std::uint64_t{signature.size()}, file.size()}) {
    if (size > limits::sofa_bytes)
      return Error(ErrorCode::limit,
                   fmt::format("larger than the limit of {} MiB", limits::sofa_bytes >> 20U));
    bytes.resize(size);
    const auto count = file.read(0, std::as_writable_bytes(std::span(bytes)));
    if (!count) return count.error();
    bytes.resize(*count);
    if (!bytes.starts_with(signature)) return bad_sofa("not a SOFA file");
  }

  // libmysofa 1.3 would read on past the end, and crash.
  if (const std::uint64_t stated = stated_length(bytes); stated == 0 || stated > bytes.size())
    return bad_sofa(fmt::format("it is cut short after {} bytes", bytes.size()));

  int code = MYSOFA_OK;
  const std::unique_ptr<MYSOFA_HRTF, decltype(&mysofa_free)> sofa(
      mysofa_load_data(bytes.data(), bytes.size(), &code), mysofa_free);
  if (!sofa || code != MYSOFA_OK)
    return bad_sofa("it is damaged, or is a kind of HDF5 file that libmysofa does not read");
  if (const auto checked = check_sofa(*sofa); !checked) return checked.error();
  mysofa_tocartesian(sofa.get());
  const std::vector<dsp::Measurement> measurements = far_measurements(*sofa);
  if (measurements.size() < fewest_directions) {
    return bad_sofa(fmt::format("it has measurements from {} directions, and at least {} are needed",
                                measurements.size(), fewest_directions));
  }
  SharedHrtf hrtf = fit_hrtf(measurements, static_cast<int>(std::lround(sofa->DataSamplingRate.values[0])));
  if (!hrtf) return bad_sofa("its responses are silent");
  return hrtf;
}
#else
Result<SharedHrtf> hrtf_from(File&) {
  return with_sofa.left_out("a SOFA file");
}
#endif

}  // namespace

Result<SharedHrtf> read_sofa(const std::filesystem::path& path, const FileReader& reader) {
  const std::string name = text_of(path);
  return without_exceptions(ErrorCode::bad_file, name, [&]() -> Result<SharedHrtf> {
    const auto file = reader ? reader(path) : open_file(path);
    if (!file) return file.error();
    if (!*file) return Error(ErrorCode::not_found, about(name, "no such file"));
    auto hrtf = hrtf_from(**file);
    if (!hrtf) return about(name, hrtf.error());
    return hrtf;
  });
}

}  // namespace mixtide::detail
