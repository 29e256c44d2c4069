#include <hwy/targets.h>

#include <charconv>

#include "bench/race.hpp"
#include "bench/require.hpp"

namespace mixtide::bench {
namespace {

void print_help() {
  fmt::print(
      "  --avx2         hold Mixtide's kernels to AVX2\n"
      "  --openal=FILE  also run the OpenAL Soft in this shared library\n"
      "  --rounds=N     how many turns each engine takes ({})\n"
      "  --smoke        run everything once, for its checks alone\n\n",
      Session{}.rounds);
  benchmark::PrintDefaultHelp();
}

/// A peer that is not installed is left out; one that was asked for by file has to be there.
std::vector<Contestant> find_engines(const std::string& other_openal) {
  std::vector<Contestant> engines{find_mixtide()};
  const auto if_present = [&](const char* name, auto find) {
    try {
      engines.push_back(find());
    } catch (const std::exception& absence) {
      fmt::print(stderr, "{} is left out: {}\n", name, absence.what());
    }
  };
  if_present("FAudio", find_faudio);
  if_present("OpenAL Soft", [] { return find_openal("openal"); });
  if (!other_openal.empty()) engines.push_back(find_openal("openal_new", other_openal));
  return engines;
}

Session read_arguments(std::span<char*> arguments) {
  Session session;
  std::string other_openal;
  for (const std::string_view argument : arguments) {
    const std::string_view value = argument.substr(argument.find('=') + 1);
    if (argument == "--avx2") {
      hwy::DisableTargets(HWY_AVX2 - 1);  // Lower bits are wider targets.
    } else if (argument == "--smoke") {
      session.smoke = true;
      session.rounds = 1;
    } else if (argument.starts_with("--openal=")) {
      other_openal = value;
    } else if (argument.starts_with("--rounds=")) {
      const auto read = std::from_chars(value.begin(), value.end(), session.rounds);
      require(
          read.ec == std::errc{} && read.ptr == value.end() && session.rounds >= 1 && session.rounds <= 10000,
          "--rounds takes a number from 1 to 10000");
    } else {
      throw std::runtime_error(fmt::format("unknown argument {}; try --help", argument));
    }
  }
  session.engines = find_engines(other_openal);
  if (!other_openal.empty())
    session.hrtf_modes = {find_openal_hrtf("full", other_openal), find_openal_hrtf("ambi3", other_openal)};
  return session;
}

int run(std::span<char*> arguments) {
  const Session session = read_arguments(arguments);
  benchmark::AddCustomContext("simd_target", simd_target());
  benchmark::AddCustomContext("built_with", MIXTIDE_BUILT_WITH);
  for (const Contestant& engine : session.engines) benchmark::AddCustomContext(engine.id, engine.title);
  for (const auto declare_group : {declare_voices, declare_effects, declare_space, declare_calls,
                                   declare_growth, declare_quality, declare_game, declare_latency})
    declare_group(session);
  const std::size_t ran = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return ran == 0 || any_failed() ? 1 : 0;
}

}  // namespace
}  // namespace mixtide::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv, mixtide::bench::print_help);
  try {
    return mixtide::bench::run(std::span(argv, argc).subspan(1));
  } catch (const std::exception& failure) {
    fmt::print(stderr, "{}\n", failure.what());
    return 2;
  }
}
