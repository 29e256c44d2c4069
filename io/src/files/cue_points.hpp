// A file's cue points, which become its sound's markers.
#pragma once

#include "core/src/internal/markers.hpp"
#include "io/src/files/decode/decoder.hpp"

namespace mixtide::detail {

/// As many as chapters' three digits can number.
inline constexpr std::size_t most_cue_points = 1000;
/// In bytes, as in AIFF.
inline constexpr std::size_t longest_cue_name = 255;

/// Named by its label, made valid, or else by its id.
Marker cue_point(std::string_view label, std::string_view id, Seconds time);
/// Those of a file whose sound is `length` long, in order of time.
std::vector<Marker> tidy_cue_points(std::vector<Marker> markers, Seconds length, Warnings& warnings);

/// Whether a comment is about a chapter.
bool is_chapter(std::string_view comment);
/// Those that the comments CHAPTERxxx and CHAPTERxxxNAME give.
std::vector<Marker> tagged_chapters(const std::vector<std::string>& tags, Warnings& warnings);
/// The comments that state them. With `exact_only`, just those that refine a time of whole milliseconds.
std::vector<std::string> chapter_tags(const std::vector<Marker>& markers, bool exact_only = false);

}  // namespace mixtide::detail
