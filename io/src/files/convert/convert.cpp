#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <mixtide/atomic_file.hpp>
#include <mixtide/convert.hpp>

#include "io/src/files/convert/policy.hpp"
#include "io/src/files/convert/rate_converter.hpp"
#include "io/src/files/encode/formats.hpp"
#include "io/src/files/errors.hpp"
#include "io/src/files/read_through.hpp"

namespace mixtide {
namespace {

namespace fs = std::filesystem;
using detail::about;

constexpr std::size_t copy_bytes = 1 << 16;

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

bool same_bytes(File& file, const fs::path& path) {
  const Result<std::unique_ptr<File>> other = open_file(path);
  if (!other || (*other)->size() != file.size()) return false;
  std::vector<std::byte> ours(copy_bytes);
  std::vector<std::byte> theirs(copy_bytes);
  for (std::uint64_t at = 0; at < file.size(); at += copy_bytes) {
    if (!file.read(at, ours) || !(*other)->read(at, theirs) || ours != theirs) return false;
  }
  return true;
}

Result<> make_folders(const fs::path& output) {
  std::error_code error;
  if (output.has_parent_path()) fs::create_directories(output.parent_path(), error);
  if (error)
    return Error(ErrorCode::output, about(output.string(), "cannot make its folder: " + error.message()));
  return {};
}

Result<> copy(const fs::path& input, const fs::path& output, bool may_replace) {
  const Result<std::unique_ptr<File>> from = open_file(input);
  if (!from) return from.error();
  if (Result<> made = make_folders(output); !made) return made;
  if (same_bytes(**from, output)) return {};
  if (std::error_code unknown; !may_replace && fs::exists(output, unknown)) {
    return Error(
        ErrorCode::invalid_argument,
        about(input.string(), fmt::format("it is already compressed and would be copied to {}, which exists; "
                                          "give that name as the output to replace it",
                                          output.string())));
  }
  Result<AtomicFile> to = AtomicFile::create(output);
  if (!to) return to.error();
  std::vector<std::byte> bytes(copy_bytes);
  while (to->size() < (*from)->size()) {
    const Result<std::size_t> count = (*from)->read(to->size(), bytes);
    if (!count) return count.error();
    if (*count == 0)
      return Error(ErrorCode::bad_file,
                   about(input.string(), "the file was cut short while it was being read"));
    if (Result<> written = to->write_at(to->size(), std::span(bytes).first(*count)); !written) return written;
  }
  return to->commit();
}

Result<Converted> pass_through(AudioReader& reader, const ConvertJob& job, const ConvertOptions& options) {
  const std::string name = job.input.string();
  // Decoded all the same, so that a damaged file does not reach a game unremarked.
  const Result<Frames> frames =
      detail::read_through(reader, name, options.progress, [](auto) { return Result<>(); });
  if (!frames) return frames.error();
  Converted result{detail::copy_name(job.output, job.input, reader.encoding()), true, reader.take_warnings()};
  if (options.rate && *options.rate != reader.format().rate) {
    result.warnings.push_back(
        about(name, fmt::format("it is already compressed, so it stays at {} Hz", reader.format().rate)));
  }
  // A name that the caller did not give is not ours to overwrite.
  if (const Result<> copied = copy(job.input, result.output, result.output == job.output); !copied)
    return copied.error();
  return result;
}

Result<Converted> encode(AudioReader& reader, const ConvertJob& job, FileFormat format,
                         const ConvertOptions& options) {
  const std::string name = job.input.string();

  const AudioFormat& source = reader.format();
  detail::Target target = detail::choose_target(source, reader.encoding(), reader.frames(), format, options);
  if (const auto possible = detail::resolve(target.options); !possible)
    return about(job.output.string(), possible.error());
  if (const Result<> made = make_folders(job.output); !made) return made.error();
  // Only now, since a path such as new/../in.wav leads nowhere until its folders exist.
  if (same_file(job.input, job.output)) {
    return Error(ErrorCode::invalid_argument, about(name, "the output would replace the input"));
  }
  Result<AudioWriter> writer = AudioWriter::create(job.output, target.options);
  if (!writer) return writer.error();

  detail::RateConverter converter(source.rate, target.options.rate, target.options.channels);
  float peak = 0;
  const auto write = [&](const Result<std::span<const float>>& samples) -> Result<> {
    if (!samples) return about(name, samples.error());
    for (const float sample : *samples) peak = std::max(peak, std::abs(sample));
    return writer->write(*samples);
  };
  const Result<Frames> frames =
      detail::read_through(reader, name, options.progress, [&](std::span<float> samples) {
        if (target.options.channels < source.channels) {
          fold_to_stereo(samples, source.channels, samples);
          samples = samples.first(samples.size() / source.channels * 2);
        }
        return write(converter.process(samples));
      });
  if (!frames) return frames.error();
  if (*frames == 0) return Error(ErrorCode::bad_file, about(name, "it holds no audio"));
  if (const Result<> written = write(converter.finish()); !written) return written.error();
  if (const Result<> committed = writer->commit(); !committed) return committed.error();

  if (peak > 1 && target.options.bits.value_or(32) < 32) {
    target.warnings.push_back(fmt::format("it peaks at +{:.2f} dBFS, which {}-bit samples clip",
                                          20 * std::log10(peak), *target.options.bits));
  }
  Converted result{job.output, false, reader.take_warnings()};
  for (const std::string& warning : target.warnings) result.warnings.push_back(about(name, warning));
  return result;
}

}  // namespace

Result<Converted> convert_audio(const fs::path& input, const fs::path& output,
                                const ConvertOptions& options) {
  return detail::without_exceptions(ErrorCode::cancelled, input.string(), [&]() -> Result<Converted> {
    const Result<FileFormat> format = detail::format_for(output, options.format);
    if (!format) return format.error();
    Result<AudioReader> reader = AudioReader::open(input);
    if (!reader) return reader.error();
    if (detail::passes_through(reader->encoding(), *format, options))
      return pass_through(*reader, {input, output}, options);
    return encode(*reader, {input, output}, *format, options);
  });
}

}  // namespace mixtide
