#pragma once

#include <gtest/gtest.h>
#include <mixtide/mixtide.h>

#include <string>
#include <vector>

#include "tests/support/audio_files.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/signals.hpp"

#define EXPECT_OK(call) EXPECT_EQ(call, MIXTIDE_OK) << mixtide_last_error()

namespace mixtide::test {

/// A struct as its init function leaves it.
template <class C>
C made(void (*init)(C*, std::size_t)) {
  C value;
  init(&value, sizeof value);
  return value;
}

inline bool last_error_has(const std::string& words) {
  return std::string(mixtide_last_error()).find(words) != std::string::npos;
}

/// An offline engine with no limiter, whose folder has "dc.wav": a tenth of a second of stereo 0.5.
class CApi : public testing::Test {
 protected:
  CApi() {
    write_wav(folder / "dc.wav", Samples(2 * 4800, 0.5f), 48000, 2);
    options.output = MIXTIDE_OUTPUT_OFFLINE;
    options.limiter = 0;
    options.root = root.c_str();
    looping.loop = 1;
    reopen();
  }
  ~CApi() override { mixtide_close(engine); }

  void reopen() {
    mixtide_close(engine);
    if (mixtide_open(&options, &engine) != MIXTIDE_OK) throw std::runtime_error(mixtide_last_error());
  }
  /// Renders, updates, and gives the interleaved frames.
  Samples render(std::size_t frames) {
    Samples samples(2 * frames);
    mixtide_render(engine, samples.data(), samples.size());
    mixtide_update(engine);
    return samples;
  }
  /// The right channel once any default ramp is over.
  float level() { return render(2048).back(); }
  /// The events that have not been polled yet. Only the last one's text is valid.
  std::vector<mixtide_event> events() {
    std::vector<mixtide_event> polled;
    for (mixtide_event event; mixtide_poll_event(engine, &event, sizeof event) != 0;) polled.push_back(event);
    return polled;
  }

  TempDir folder;
  const std::string root = folder.path().string();
  mixtide_engine_options options = made(mixtide_engine_options_init);
  mixtide_play_options looping = made(mixtide_play_options_init);
  mixtide_engine* engine = nullptr;
};

}  // namespace mixtide::test
