// The commands. Each is a plain struct of arguments, and a run() in the file of its name.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/src/internal/paths.hpp"
#include "tools/cli/speaker_flags.hpp"

namespace mixtide::cli {

// Arguments are UTF-8.
using detail::is_device;
using detail::path_of;
using detail::real_path;
using detail::text_of;

/// The exit status.
enum class Status {
  done = 0,
  unmet = 1,      ///< An expectation failed.
  bad_input = 2,  ///< Or bad usage.
  failed = 3,     ///< A device or an output.
};

struct Demo {
  std::string output{};
  std::string export_to{};
  bool space = false;
  SpeakerFlags flags{};
};
Status run(const Demo& demo);

struct Play {
  std::vector<std::string> sources{};
  std::string device{};
  int buffer = 0;
  bool read_input = false;
  bool watch = false;
  std::string capture{};
  SpeakerFlags flags{};
  /// Runs instead if there is no device.
  std::function<Status()> without_device{};
};
Status run(const Play& play);

struct Render {
  std::string scene{};
  std::string output{};
  std::string stems{};
  std::string report{};
  std::string plot{};
  int block = 512;
  std::optional<int> bits{};
  SpeakerFlags flags{};
};
Status run(const Render& render);

struct Explain {
  std::string scene{};
  std::string sound{};
  std::string id{};
  SpeakerFlags flags{};
};
Status run(const Explain& explain);

struct Check {
  std::vector<std::string> scenes{};
};
Status run(const Check& check);

struct Info {
  std::vector<std::string> files{};
  bool json = false;
};
Status run(const Info& info);

struct Convert {
  std::vector<std::string> inputs{};
  std::string output{};
  std::string format{};
  std::optional<int> bitrate{};
  std::optional<int> bits{};
  std::optional<int> rate{};
  bool reencode = false;
};
Status run(const Convert& convert);

struct Devices {
  bool json = false;
};
Status run(const Devices& devices);

struct Bench {
  int voices = 256;
  bool json = false;
  SpeakerFlags flags{};
};
Status run(const Bench& bench);

}  // namespace mixtide::cli
