#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include <mixtide/convert.hpp>

#include "io/src/files/convert/policy.hpp"
#include "io/src/files/encode/formats.hpp"
#include "io/src/files/errors.hpp"
#include "io/src/internal/paths.hpp"

namespace mixtide {
namespace {

namespace fs = std::filesystem;
using detail::about;

bool is_folder(const fs::path& path) {
  std::error_code missing;
  return fs::is_directory(path, missing);
}

// A file that fails to open but is named as sound gets a job, whose error tells why. Hidden ones are the
// "._name.wav" that macOS leaves on other file systems.
bool is_named_as_sound(const fs::path& file) {
  const std::string extension = detail::text_of(file.extension());
  return !detail::text_of(file.filename()).starts_with('.') &&
         (parse_file_format(extension) || extension == ".m4a" || extension == ".aac" || extension == ".wma");
}

/// Everything below `folder`, by name, except what an earlier run put in `output`.
Result<std::vector<fs::path>> list_files(const fs::path& folder, const fs::path& output) {
  std::vector<fs::path> files;
  fs::path place = folder;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    place = entry->path();
    std::error_code ignored;
    if (!entry->is_directory(ignored) || entry->is_symlink(ignored)) {
      files.push_back(place);
    } else if (fs::equivalent(place, output, ignored)) {
      entry.disable_recursion_pending();
    }
  }
  if (error)
    return Error(ErrorCode::bad_file, about(detail::text_of(place), "cannot be listed: " + error.message()));
  std::ranges::sort(files);
  return files;
}

class Planner {
 public:
  Planner(FileFormat format, const ConvertOptions& options)
      : options_(options), plan_{.format = format, .reencode = options.reencode} {}

  /// `place` is where the file would go if it kept its name.
  void add(const fs::path& file, fs::path place, bool was_named) {
    const Result<AudioReader> reader = AudioReader::open(file);
    if (!reader && !was_named && !is_named_as_sound(file)) {
      plan_.skipped.push_back(file);
      return;
    }
    if (!reader || !detail::passes_through(*reader, plan_.format, options_)) {
      place.replace_extension(detail::traits(plan_.format).extension);
    } else if (detail::real_path(file) == detail::real_path(place)) {
      stays_.insert(detail::real_path(file));
    }
    plan_.jobs.push_back({file, place});
  }

  Result<ConvertPlan> finish() {
    std::map<fs::path, fs::path> inputs;
    for (const ConvertJob& job : plan_.jobs) inputs.emplace(detail::real_path(job.input), job.input);
    std::map<fs::path, fs::path> input_of;
    std::vector<ConvertJob> jobs;
    for (const ConvertJob& job : plan_.jobs) {
      const fs::path output = detail::real_path(job.output);
      const auto [earlier, is_new] = input_of.emplace(output, job.input);
      if (!is_new && detail::real_path(earlier->second) == detail::real_path(job.input))
        continue;  // Given twice.
      if (!is_new) {
        return Error(ErrorCode::invalid_argument,
                     fmt::format("{} and {} would both be written to {}", detail::text_of(earlier->second),
                                 detail::text_of(job.input), detail::text_of(job.output)));
      }
      if (inputs.contains(output) && !stays_.contains(output)) {
        return Error(ErrorCode::invalid_argument,
                     about(detail::text_of(job.input),
                           "its output would replace the input " + detail::text_of(inputs[output])));
      }
      jobs.push_back(job);
    }
    plan_.jobs = std::move(jobs);
    return plan_;
  }

 private:
  const ConvertOptions& options_;
  ConvertPlan plan_;
  std::set<fs::path> stays_;  // Compressed files that are already in their place.
};

}  // namespace

Result<ConvertPlan> plan_conversion(const std::vector<fs::path>& inputs, const fs::path& output,
                                    const ConvertOptions& options) {
  if (inputs.empty() || output.empty())
    return Error(ErrorCode::invalid_argument, "a conversion needs an input and an output");
  for (const fs::path& input : inputs) {
    if (is_folder(input)) continue;
    if (const auto file = open_file(input); !file) return file.error();
  }
  if (!is_folder(output) && output.has_filename()) {
    if (inputs.size() == 1 && !is_folder(inputs[0])) {
      const Result<FileFormat> format = detail::format_for(output, options.format);
      if (!format) return format.error();
      return ConvertPlan{.format = *format, .jobs = {{inputs[0], output}}, .reencode = true};
    }
    if (std::error_code missing;
        fs::exists(output, missing) || parse_file_format(detail::text_of(output.extension()))) {
      return Error(
          ErrorCode::invalid_argument,
          about(detail::text_of(output), "several inputs need a folder as their output, not a file"));
    }
  }

  Planner planner(options.format.value_or(FileFormat::ogg), options);
  for (const fs::path& input : inputs) {
    if (!is_folder(input)) {
      planner.add(input, output / input.filename(), true);
      continue;
    }
    const Result<std::vector<fs::path>> files = list_files(input, output);
    if (!files) return files.error();
    for (const fs::path& file : *files) planner.add(file, output / file.lexically_relative(input), false);
  }
  Result<ConvertPlan> plan = planner.finish();
  if (plan && plan->jobs.empty())
    return Error(ErrorCode::not_found, about(detail::text_of(inputs[0]), "holds no sound files"));
  return plan;
}

}  // namespace mixtide
