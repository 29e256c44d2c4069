#include "io/src/files/decode/mpeg_frames.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/src/files/bytes.hpp"
#include "io/src/files/id3.hpp"

namespace mixtide::detail {
namespace {

constexpr int least_frame_bytes = 24;

std::optional<MpegHeader> mpeg_header_at(ByteSource& source, std::int64_t offset) {
  return MpegHeader::parse(get_big(source.peek(offset, 4), 0, 4));
}

bool is_tag_at(ByteSource& source, std::int64_t offset) {
  const std::string head = source.peek(offset, 10);
  return head.starts_with("TAG") || head.starts_with("APETAGEX") || head.starts_with("LYRICS") ||
         id3_bytes(head) > 0;
}

bool is_xing_at(ByteSource& source, std::int64_t offset, const MpegHeader& header) {
  const std::string mark = source.peek(offset + header.xing_at(), 4);
  return header.layer == 3 && (mark == "Xing" || mark == "Info");
}

// The first frame may hold no sound, but the length and what LAME added to it.
void read_xing(ByteSource& source, MpegRun& run) {
  const std::string frame = source.peek(run.begin, run.frame_at(source, run.begin));
  std::size_t at = run.header.xing_at() + 8;
  const std::uint64_t flags = get_big(frame, at - 4, 4);
  const auto field = [&](unsigned flag, std::size_t size) -> std::int64_t {
    return (flags & flag) == 0 ? 0 : get_big(frame, std::exchange(at, at + size), 4);
  };
  run.stated_count = field(1, 4);
  if (const std::int64_t bytes = field(2, 4); bytes > std::ssize(frame)) run.stated_end = run.begin + bytes;
  field(4, 100);
  field(8, 4);
  const auto added = static_cast<Frames>(get_big(frame, at, 1) == 0 ? 0 : get_big(frame, at + 21, 3));
  run.delay = added / 4096 + mp3_decoder_delay;
  run.padding = std::max<Frames>(0, added % 4096 - mp3_decoder_delay);
  run.begin += std::ssize(frame);
}

int free_frame_bytes(ByteSource& source, std::int64_t offset, const MpegHeader& header) {
  constexpr int most = 2880;
  for (int bytes = least_frame_bytes + 1; header.layer == 3 && bytes <= most; ++bytes) {
    const auto next = mpeg_header_at(source, offset + bytes);
    if (next && next->continues(header)) return bytes - header.padding;
  }
  return 0;
}

// Eleven set bits turn up in any picture or archive. Frames that each start where the last one ended do not.
std::optional<MpegRun> run_at(ByteSource& source, std::int64_t offset) {
  constexpr int frames_needed = 6;
  const std::optional<MpegHeader> header = mpeg_header_at(source, offset);
  if (!header) return std::nullopt;
  MpegRun run{*header, header->bitrate == 0 ? free_frame_bytes(source, offset, *header) : 0, offset};
  if (run.frame_at(source, offset) > 0 && is_xing_at(source, offset, *header)) return run;
  for (int count = 0; count < frames_needed; ++count) {
    const int bytes = run.frame_at(source, offset);
    if (bytes == 0)
      return count >= 2 && (offset >= source.size() || is_tag_at(source, offset)) ? std::optional(run)
                                                                                  : std::nullopt;
    offset += bytes;
  }
  return run;
}

// Gives up after `patience` bytes that are neither zeros nor a tag.
std::optional<MpegRun> next_run(ByteSource& source, std::int64_t at, std::int64_t patience = INT64_MAX) {
  for (std::string bytes; patience > 0 && !(bytes = source.peek(at, 4096)).empty();) {
    std::int64_t passed = std::ssize(bytes);
    for (std::int64_t i = 0; i < std::ssize(bytes); ++i) {
      patience -= bytes[i] != 0 ? 1 : 0;
      if (const std::int64_t tag = bytes[i] == 'I' ? id3_bytes(source.peek(at + i, 10)) : 0) {
        passed = i + tag;  // Cover art can pass for frames.
        break;
      }
      if (bytes[i] != '\xff') continue;
      if (auto run = run_at(source, at + i)) return run;
    }
    at += passed;
  }
  return std::nullopt;
}

// Frames carry no numbers. The lost ones are those missing from the stated count, shared out by bytes; with
// no count, they are taken to be of the average size.
void count_lost(MpegRun& run) {
  double lost_bytes = 0;
  for (const MpegRun::Mark& mark : run.marks) lost_bytes += mark.lost_bytes;
  if (lost_bytes == 0) return;
  const double missing = run.stated_count - run.count;
  const bool exact =
      run.end == run.stated_end && missing >= 0 && missing <= lost_bytes / least_frame_bytes + 1;
  const double per_byte = exact ? missing / lost_bytes : run.count / (run.end - run.begin - lost_bytes);
  double so_far = 0;
  for (MpegRun::Mark& mark : run.marks) {
    so_far += mark.lost_bytes;
    mark.number += std::llround(so_far * per_byte);
  }
  run.count += std::llround(so_far * per_byte);
}

}  // namespace

int MpegRun::frame_at(ByteSource& source, std::int64_t offset) const {
  const std::optional<MpegHeader> found = mpeg_header_at(source, offset);
  if (!found || !found->continues(header)) return 0;
  const int bytes = found->bytes() + free_bytes;
  return bytes >= least_frame_bytes ? bytes : 0;
}

std::int64_t MpegRun::survey(ByteSource& source, Warnings& warnings) {
  constexpr int frames_per_mark = 128;
  marks = {{0, begin}};
  count = 0;
  end = begin;
  std::int64_t at = begin;
  bool damaged = false;
  while (stated_end == 0 || at < stated_end || (count < stated_count && !damaged)) {
    if (const int bytes = frame_at(source, at)) {
      if (is_xing_at(source, at, header)) break;
      if (at + bytes > source.size()) {
        warnings.add_damage("the file is cut short: its last frame is incomplete");
        break;
      }
      if (count++ >= marks.back().number + frames_per_mark) marks.push_back({count - 1, at});
      end = at += bytes;
      continue;
    }
    if (is_tag_at(source, at)) break;
    const std::optional<MpegRun> next = next_run(source, at);
    if (!next || !next->header.continues(header) || is_xing_at(source, next->begin, header)) {
      at = next ? next->begin : source.size();
      break;
    }
    marks.push_back({count, next->begin, next->begin - at});
    at = next->begin;
    damaged = true;
    warnings.add_gap();
  }
  count_lost(*this);
  // Some encoders count the header's own frame.
  if (count + 1 < stated_count) {
    warnings.add_damage(
        fmt::format("the file is cut short: it holds {} of its {} MPEG frames", count, stated_count));
    padding = 0;
  }
  return at;
}

std::vector<MpegRun> find_mpeg_runs(ByteSource& source, Warnings& warnings) {
  constexpr std::int64_t most_junk = 1 << 16;
  constexpr std::int64_t id3v1_bytes = 128;
  std::vector<MpegRun> runs;
  for (std::optional<MpegRun> run = next_run(source, 0, most_junk); run;) {
    if (is_xing_at(source, run->begin, run->header)) read_xing(source, *run);
    const std::int64_t spare = source.size() - run->stated_end;
    std::int64_t next = source.size();
    if (run->stated_count > 0 && spare >= 0 && spare <= id3v1_bytes &&
        run->stated_count * least_frame_bytes <= run->stated_end - run->begin) {
      run->end = run->stated_end;
      run->count = run->stated_count;
    } else {
      next = std::max(run->survey(source, warnings), run->begin + 1);
    }
    runs.push_back(*std::move(run));
    run = next_run(source, next);
  }
  return runs;
}

}  // namespace mixtide::detail
