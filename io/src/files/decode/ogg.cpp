#include "io/src/files/decode/ogg.hpp"

#include <fmt/core.h>
#include <ogg/ogg.h>

#include <algorithm>
#include <charconv>

namespace mixtide::detail {
namespace {

// Ogg declares no length: the last page's position is the length. Only that page's flag shows the true end.
bool ends_properly(ByteSource& source) {
  constexpr std::int64_t tail_bytes = 1 << 17;  // Two of the largest pages.
  const std::string tail =
      source.peek(std::max<std::int64_t>(0, source.size() - tail_bytes), std::min(tail_bytes, source.size()));
  ogg_sync_state sync;
  ogg_sync_init(&sync);
  bool ended = true;  // No page at all means a large tag after the audio.
  if (char* buffer = ogg_sync_buffer(&sync, std::ssize(tail))) {
    std::ranges::copy(tail, buffer);
    ogg_sync_wrote(&sync, std::ssize(tail));
    ogg_page page;
    while (const long found = ogg_sync_pageseek(&sync, &page)) {
      if (found > 0) ended = ogg_page_eos(&page) != 0;
    }
  }
  ogg_sync_clear(&sync);
  return ended;
}

std::optional<LoopPoints> loop_from_tags(const std::function<const char*(const char*)>& tag, Frames frames,
                                         Warnings& warnings) {
  bool readable = true;
  const auto number = [&](const char* name, const char* other_name) -> std::optional<Frames> {
    const char* value = tag(name) != nullptr ? tag(name) : tag(other_name);
    if (value == nullptr) return std::nullopt;
    std::string text = value;
    std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
    Frames frame = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), frame);
    if (error != std::errc() || end != text.data() + text.size() || frame < 0 || frame > INT64_MAX / 4) {
      warnings.add(fmt::format("its {} tag is not a whole number of frames, so the loop is ignored", name));
      readable = false;
    }
    return frame;
  };
  const auto start = number("LOOPSTART", "LOOP_START");
  const auto length = number("LOOPLENGTH", "LOOP_LENGTH");
  const auto end = number("LOOPEND", "LOOP_END");
  if (!readable || (!start && !length && !end)) return std::nullopt;
  return LoopPoints{start.value_or(0), length ? start.value_or(0) + *length : end.value_or(frames)};
}

}  // namespace

Description describe_ogg(ByteSource& source, Warnings& warnings, std::span<const OggLink> links,
                         const std::function<const char*(const char*)>& tag, int& usable) {
  AudioFormat format = links.front().format;
  Frames frames = 0;
  usable = 0;
  for (const OggLink& link : links) {
    if (link.format != format) {
      warnings.add(
          fmt::format("the chained file changes to {} Hz and {} channels at frame {}; the rest is left out",
                      link.format.rate, link.format.channels, frames));
      break;
    }
    frames += std::clamp<Frames>(link.frames, 0, INT64_MAX - frames);
    ++usable;
  }
  if (!ends_properly(source)) warnings.add_damage("the file is cut short: its last Ogg page is missing");
  format.loop = loop_from_tags(tag, frames, warnings);
  return {.format = format, .frames = frames};
}

}  // namespace mixtide::detail
