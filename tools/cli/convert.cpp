#include <fmt/core.h>

#include <algorithm>

#include <algorithm>

#include <mixtide/convert.hpp>
#include "tools/cli/console.hpp"
#include "tools/cli/interrupt.hpp"

namespace mixtide::cli {

Status run(const Convert& convert) {
  ConvertOptions options{
      .bitrate = convert.bitrate, .bits = convert.bits, .rate = convert.rate, .reencode = convert.reencode};
  if (!convert.format.empty()) {
    auto format = parse_file_format(convert.format);
    if (!format) return fail(format.error());
    options.format = *format;
  }
  std::vector<std::filesystem::path> inputs(convert.inputs.size());
  std::ranges::transform(convert.inputs, inputs.begin(), path_of);
  auto plan = plan_conversion(inputs, path_of(convert.output), options);
  if (!plan) return fail(plan.error());
  options.format = plan->format;
  options.reencode = plan->reencode;
  if (!plan->skipped.empty()) {
    say("skipping " + counted(plan->skipped.size(), "file that is not audio", "files that are not audio"));
  }

  catch_interrupts();
  Status status = Status::done;
  Progress progress;
  double jobs_done = 0;
  for (const ConvertJob& job : plan->jobs) {
    options.progress = [&](double done) {
      return progress.show(text_of(job.input), (jobs_done + done) / static_cast<double>(plan->jobs.size()));
    };
    auto converted = convert_audio(job.input, job.output, options);
    ++jobs_done;
    if (converted) {
      for (const std::string& warning : converted->warnings) warn(warning);
      print(fmt::format("{} -> {}{}", text_of(job.input), text_of(converted->output),
                        converted->passed_through ? " (already compressed, so copied unchanged)" : ""));
    } else {
      status = std::max(status, fail(converted.error()));
    }
    // One bad file does not hold up the others, but a full disk would fail them all.
    if (status == Status::failed || interrupted()) break;
  }
  return status;
}

}  // namespace mixtide::cli
