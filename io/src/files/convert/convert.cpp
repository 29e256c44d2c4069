#include <fmt/core.h>

#include <algorithm>

#include <mixtide/atomic_file.hpp>
#include <mixtide/convert.hpp>

#include "io/src/files/convert/looped_rate.hpp"
#include "io/src/files/convert/policy.hpp"
#include "io/src/files/encode/formats.hpp"
#include "io/src/files/errors.hpp"
#include "io/src/files/read_through.hpp"
#include "io/src/files/speakers.hpp"
#include "io/src/internal/paths.hpp"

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
    return Error(ErrorCode::output,
                 about(detail::text_of(output), "cannot make its folder: " + error.message()));
  return {};
}

Result<> copy_unchanged(const fs::path& input, const fs::path& output) {
  const Result<std::unique_ptr<File>> from = open_file(input);
  if (!from) return from.error();
  if (Result<> made = make_folders(output); !made) return made;
  if (same_bytes(**from, output)) return {};
  Result<AtomicFile> to = AtomicFile::create(output);
  if (!to) return to.error();
  std::vector<std::byte> bytes(copy_bytes);
  while (to->size() < (*from)->size()) {
    const Result<std::size_t> count = (*from)->read(to->size(), bytes);
    if (!count) return count.error();
    if (*count == 0)
      return Error(ErrorCode::bad_file,
                   about(detail::text_of(input), "the file was cut short while it was being read"));
    if (Result<> written = to->write_at(to->size(), std::span(bytes).first(*count)); !written) return written;
  }
  return to->commit();
}

Result<Converted> pass_through(AudioReader& reader, const ConvertJob& job, const ConvertOptions& options) {
  const std::string name = detail::text_of(job.input);
  // Decoded all the same, so that a damaged file does not reach a game unremarked.
  const Result<Frames> frames =
      detail::read_through(reader, name, options.progress, [](auto) { return Result<>(); });
  if (!frames) return frames.error();
  if (const Result<> copied = copy_unchanged(job.input, job.output); !copied) return copied.error();
  return Converted{job.output, true, reader.take_warnings()};
}

// The sound with silence on both sides.
detail::FrameSource padded(AudioReader& reader) {
  return [&reader](Frames first, std::span<float> samples) -> Result<> {
    std::ranges::fill(samples, 0);
    if (Result<> sought = reader.seek(std::max<Frames>(first, 0)); !sought) return sought;
    const Result<Frames> read = reader.read(
        samples.subspan(std::clamp<Frames>(-first * reader.format().channels, 0, std::ssize(samples))));
    return read ? Result<>() : read.error();
  };
}

// The sound in the target's layout and at its rate.
detail::FrameSource converted(AudioReader& reader, const detail::Target& target) {
  const AudioFormat& from = reader.format();
  const AudioFormat to = detail::format_of(target.options);
  const detail::FrameSource source = detail::remixed(padded(reader), from, to);
  if (target.source_loop && from.rate != to.rate) {
    return detail::looped_at_rate(source, to.channels, from.rate, to.rate, *target.source_loop, *to.loop);
  }
  return [converter = std::make_shared<detail::RateConverter>(source, to.channels, from.rate, to.rate)](
             Frames first, std::span<float> samples) { return converter->read(first, samples); };
}

Result<> write_all(AudioReader& reader, const detail::Target& target, AudioWriter& writer,
                   const std::string& name, const ProgressCallback& progress) {
  constexpr Frames block_frames = 16384;
  const Error cancelled(ErrorCode::cancelled, about(name, "cancelled"));
  const Frames frames =
      std::max({detail::at_rate(*reader.frames(), reader.format().rate, target.options.rate),
                target.options.loop.value_or(LoopPoints{}).end, Frames{1}});
  // Integers are encoded in a second pass.
  const double share = target.options.bits.value_or(32) < 32 ? 0.5 : 1;
  const auto go_on = [&](double fraction) { return !progress || progress(fraction); };
  const detail::FrameSource source = converted(reader, target);
  std::vector<float> block;
  for (Frames done = 0; done < frames; done += block_frames) {
    if (!go_on(share * done / frames)) return cancelled;
    block.resize(std::min(block_frames, frames - done) * target.options.channels);
    if (Result<> read = source(done, block); !read) return read;
    if (Result<> written = writer.write(block); !written) return written;
  }
  const Result<> finished =
      writer.finish(0, [&](double fraction) { return go_on(share + (1 - share) * fraction); });
  if (!finished) return finished.error().code() == ErrorCode::cancelled ? cancelled : finished.error();
  return go_on(1) ? writer.commit() : cancelled;
}

Result<Converted> encode(AudioReader& reader, const ConvertJob& job, FileFormat format,
                         const ConvertOptions& options) {
  const std::string name = detail::text_of(job.input);
  if (reader.frames() == 0) return Error(ErrorCode::bad_file, about(name, "it holds no audio"));
  detail::Target target =
      detail::choose_target(reader.format(), reader.encoding(), *reader.frames(), format, options);
  target.options.markers = reader.markers();
  if (const auto possible = detail::resolve(target.options); !possible)
    return about(detail::text_of(job.output), possible.error());
  if (const Result<> made = make_folders(job.output); !made) return made.error();
  // Only now, since a path such as new/../in.wav leads nowhere until its folders exist.
  if (same_file(job.input, job.output)) {
    return Error(ErrorCode::invalid_argument, about(name, "the output would replace the input"));
  }
  Result<AudioWriter> writer = AudioWriter::create(job.output, target.options);
  if (!writer) return writer.error();
  if (const Result<> written = write_all(reader, target, *writer, name, options.progress); !written)
    return written.error();

  if (writer->excess_db() > 0) target.warnings.push_back(detail::turned_down(writer->excess_db()));
  Converted result{job.output, false, reader.take_warnings()};
  for (const std::string& warning : target.warnings) result.warnings.push_back(about(name, warning));
  return result;
}

}  // namespace

Result<Converted> convert_audio(const fs::path& input, const fs::path& output,
                                const ConvertOptions& options) {
  return detail::without_exceptions(ErrorCode::cancelled, detail::text_of(input), [&]() -> Result<Converted> {
    const Result<FileFormat> format = detail::format_for(output, options.format);
    if (!format) return format.error();
    Result<AudioReader> reader = AudioReader::open(input);
    if (!reader) return reader.error();
    if (options.format && output.filename() == input.filename() &&
        detail::passes_through(*reader, *format, options))
      return pass_through(*reader, {input, output}, options);
    return encode(*reader, {input, output}, *format, options);
  });
}

}  // namespace mixtide
