// Every kind of file sounds the same through the engine, loaded or streamed.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include <mixtide/engine.hpp>
#include <mixtide/scene_render.hpp>

#include "tests/io/files/made_files.hpp"
#include "tests/support/results.hpp"

namespace mixtide::test {
namespace {

Samples play(const std::filesystem::path& file, int rate, Frames frames, const PlayOptions& options) {
  Engine engine = must(Engine::open({.output = Output::offline, .rate = rate, .limiter = false}));
  engine.play(file, options);
  Samples output(2 * frames);
  for (std::span<float> rest = output; !rest.empty();) {
    const std::size_t count = std::min<std::size_t>(rest.size(), 2048);
    engine.render(rest.first(count));
    engine.update();
    rest = rest.subspan(count);
  }
  return output;
}

// At the file's own rate nothing is resampled, so the output is the file, folded or panned to stereo.
Samples as_heard(const Decoded& decoded) {
  Samples stereo(2 * decoded.frames());
  if (decoded.format.channels > 1) {
    fold_to_stereo(decoded.samples, decoded.format.channels, stereo, decoded.format.speakers);
  } else {
    for (std::size_t i = 0; i < stereo.size(); ++i) stereo[i] = decoded.samples[i / 2] * std::sqrt(0.5f);
  }
  return stereo;
}

/// Lossy sound and a fold to stereo are rounded to 16 bits, with room for their peaks. The rest is exact.
double rounding_of(const Decoded& decoded) {
  const int bits = decoded.encoding.bits;
  const bool rounded =
      bits <= 16 && ((bits == 0 && decoded.encoding.compressed) || decoded.format.channels > 2);
  return rounded ? 0x1p-14 : 1e-6;
}

void expect_same_loaded_and_streamed(const std::filesystem::path& file) {
  const Decoded decoded = decode(file);
  Samples expected = as_heard(decoded);
  expected.resize(expected.size() + 2000);
  const Frames frames = std::ssize(expected) / 2;
  const auto error = [&](const PlayOptions& options) {
    return max_difference(play(file, decoded.format.rate, frames, options), expected);
  };
  EXPECT_LE(error({.stream = false}), rounding_of(decoded)) << file;
  EXPECT_LE(error({.stream = true}), 1e-6) << file;
  EXPECT_LE(error({.compressed = true}), rounding_of(decoded)) << file;
}

TEST(ThroughTheEngine, RealSoundsPlayTheSameLoadedAndStreamed) {
  SKIP_WITHOUT_SOUNDS();
  for (const ManifestEntry& entry : read_manifest()) expect_same_loaded_and_streamed(entry.file);
}

TEST(ThroughTheEngine, MadeFilesPlayTheSameLoadedAndStreamed) {
  for (const Recipe& recipe : recipes()) {
    SCOPED_TRACE(recipe.name);
    const TempDir folder;
    expect_same_loaded_and_streamed(make(folder, recipe.command, recipe.channels));
  }
}

TEST(ThroughTheEngine, ACompressedClipLoopsWithNoSeamAndIsCaptured) {
  // At this bitrate Opus would differ audibly where the head meets the rest, if that were reached by a seek.
  for (const char* command : {"opusenc --quiet --bitrate 24 in.wav out", "oggenc -Q in.wav -o out"}) {
    const TempDir folder;
    const auto file = make(folder, command);
    const Samples once = decode(file).samples;
    Samples heard(2 * once.size());
    {
      Engine engine =
          must(Engine::open({.output = Output::offline, .limiter = false, .capture = folder / "run.json"}));
      const Clip clip = must(engine.load(file, Storage::compressed));
      EXPECT_EQ(clip.bytes(), std::filesystem::file_size(file) + 65536);
      engine.play(clip, {.loop = true});
      engine.render(heard);
      engine.update();
    }
    EXPECT_LE(max_difference(slice(heard, 0, once.size()), once), 1e-6) << command;
    EXPECT_LE(max_difference(slice(heard, once.size()), once), 1e-6) << command;
    must(render_scene(must(read_scene(folder / "run.json")), {.output = folder / "again.wav"}));
    EXPECT_EQ(max_difference(slice(read_audio(folder / "again.wav").samples, 0, heard.size()), heard), 0);
  }
}

TEST(ThroughTheEngine, FilesThatAreCutShortPlayWhatIsThere) {
  const TempDir folder;
  for (const std::string encoder :
       {"cat in.wav", "flac -sc in.wav", "oggenc -Q in.wav -o -", "lame --quiet in.wav a && cat a"}) {
    SCOPED_TRACE(encoder);
    expect_same_loaded_and_streamed(make(folder, "(" + encoder + ") > whole; head -c 20001 whole > out"));
  }
}

TEST(ThroughTheEngine, AChannelMaskSaysWhichChannelIsTheCentre) {
  const TempDir folder;
  Samples samples(4 * 5000);
  for (std::size_t i = 2; i < samples.size(); i += 4) samples[i] = 0.5f;
  const auto file = write_wav(folder / "a.wav", samples, 48000, 4, {}, 16, 0x107);
  for (const bool stream : {false, true}) {
    EXPECT_LE(
        max_difference(play(file, 48000, 5000, {.stream = stream}), Samples(10000, 0.5f * std::sqrt(0.5f))),
        stream ? 1e-6 : 0x1p-15);
  }
}

TEST(ThroughTheEngine, SoundsMayHaveLowerRatesThanTheMixer) {
  const TempDir folder;
  const auto file = write_wav(folder / "a.wav", sine(100, 0.5, 1000, 1000), 1000);
  for (const bool stream : {false, true}) {
    const Samples left = channel(play(file, 48000, 48000, {.stream = stream}), 0);
    const ToneFit fit = fit_tone(slice(left, 4800, 43200), 100);
    EXPECT_NEAR(fit.amplitude, 0.5 * std::sqrt(0.5), 0.005);
    EXPECT_GT(fit.sinad_db(), 60);
  }
  EXPECT_TRUE(says(failure(Engine::open({.output = Output::offline, .rate = 7999})), "8000"));
}

TEST(ThroughTheEngine, AFilesOwnLoopRepeatsSampleForSample) {
  const TempDir folder;
  constexpr LoopPoints loop{30001, 75000};
  const auto ogg = make(folder, "oggenc -Q -c LOOPSTART=30001 -c LOOPLENGTH=44999 in.wav -o out");
  for (const auto& file : {ogg, write_wav(folder / "音效/爆炸 ö🎵.WAV", programme(2), made_rate, 2, loop)}) {
    const Samples source = decode(file).samples;
    Samples expected = slice(source, 0, 2 * loop.end);
    for (int pass = 0; pass < 3; ++pass) {
      expected.insert(expected.end(), source.begin() + 2 * loop.start, source.begin() + 2 * loop.end);
    }
    for (const bool stream : {false, true}) {
      const Samples heard = play(file, made_rate, std::ssize(expected) / 2, {.loop = true, .stream = stream});
      EXPECT_LE(max_difference(heard, expected), stream || file != ogg ? 1e-6 : 0x1p-15)
          << file << " streamed: " << stream;
    }
  }
}

}  // namespace
}  // namespace mixtide::test
