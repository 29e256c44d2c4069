// What reading and writing through libsndfile share.
#pragma once

#include <sndfile.h>

#include <memory>
#include <mutex>

namespace mixtide::detail {

struct CloseSndfile {
  void operator()(SNDFILE* file) const { sf_close(file); }
};
using SndfileHandle = std::unique_ptr<SNDFILE, CloseSndfile>;

/// Held from an open to the reading of its error, which libsndfile keeps in one variable for the process.
inline std::mutex sndfile_open_mutex;

}  // namespace mixtide::detail
