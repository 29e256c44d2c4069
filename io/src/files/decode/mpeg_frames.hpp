// Where the frames of MPEG audio are. Reading and seeking both go by this one count, which libmpg123's do
// not.
#pragma once

#include "io/src/files/decode/decoder.hpp"
#include "io/src/files/mpeg_header.hpp"

namespace mixtide::detail {

/// The frames that one run of an encoder wrote.
struct MpegRun {
  /// A frame to start from.
  struct Mark {
    std::int64_t number;
    std::int64_t offset;
    std::int64_t lost_bytes = 0;  ///< Just before it.
  };

  MpegHeader header{};
  int free_bytes = 0;  ///< The size of a free-format frame.
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::int64_t count = 0;     ///< Lost frames included.
  std::vector<Mark> marks{};  ///< Empty until it has been surveyed.

  // From a Xing or Info header.
  std::int64_t stated_count = 0;
  std::int64_t stated_end = 0;
  Frames delay = 0;    ///< Samples at the start that are not sound.
  Frames padding = 0;  ///< The same at the end.

  /// The size of the frame at `offset`, or 0 if none of this run's starts there.
  int frame_at(ByteSource& source, std::int64_t offset) const;
  /// Walks every frame's header, to set the end, the count and the marks. Gives where a next run may start.
  std::int64_t survey(ByteSource& source, Warnings& warnings);
};

/// Every run in a file; none if it is not MPEG audio. One whose header accounts for all of the file is not
/// surveyed.
std::vector<MpegRun> find_mpeg_runs(ByteSource& source, Warnings& warnings);

}  // namespace mixtide::detail
