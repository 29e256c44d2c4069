// Streams refilled by hand, and the game's own sources.
#include <cmath>
#include <random>

#include "tests/core/memory_decoder.hpp"
#include "tests/support/rig.hpp"

namespace mixtide::test {
namespace {

Stream stream_of(const Samples& samples, const StreamInfo& info = {}) {
  return Stream(std::make_unique<MemoryDecoder>(samples, info));
}

Samples run_refilled(Rig& rig, const Stream& stream, int quanta) {
  const std::size_t from = rig.heard.size();
  for (int i = 0; i < quanta; ++i) {
    while (stream.refill() == Refill::worked) {
    }
    rig.run(128);
  }
  return slice(rig.heard, from);
}

TEST(Streams, LastExactlyTheirFramesWhateverTheyDeclare) {
  for (const int frames : {1, 63, 64, 65, 3036, 4096, 9000}) {
    for (const std::optional<Frames> declared : {std::optional<Frames>(frames), {}, {frames + 50000}}) {
      Rig rig({.voices = 1});
      const Stream stream = stream_of(Samples(frames, 1), {.frames = declared});
      const Voice voice = rig.play(stream, {.pan = -1.0f});
      EXPECT_EQ(std::ranges::count(run_refilled(rig, stream, 80), 1.0f), frames);
      EXPECT_EQ(rig.end_of(voice).frame, frames);
      EXPECT_EQ(rig.events.size(), 1);
      EXPECT_EQ(stream.refill(), Refill::done);
    }
  }
}

TEST(Streams, MatchClipsThroughRandomSeeksLoopsAndPitches) {
  const Samples samples = noise(200'000, 7);
  for (unsigned seed = 0; seed < 6; ++seed) {
    std::mt19937 random(seed);
    const Frames start = random() % 100'000;
    const AudioFormat format{
        44100, 1,
        LoopPoints{start, start + 1 + static_cast<Frames>(random() % (seed % 2 == 0 ? 90'000 : 900))}};
    Rig streamed, loaded;
    const Stream stream = stream_of(samples, {format, std::ssize(samples)});
    const std::array voices{streamed.play(stream, {.loop = true}),
                            loaded.play(must(Clip::from_samples(samples, format)), {.loop = true})};
    for (int round = 0; round < 60; ++round) {
      const int quanta = 3 + static_cast<int>(random() % 30);
      ASSERT_EQ(max_difference(run_refilled(streamed, stream, quanta), loaded.run(128 * quanta)), 0)
          << seed << " " << round;
      const auto verb = random() % 4;
      const float value = static_cast<float>(random() % 1000) / 1000;
      for (const Voice voice : voices) {
        if (verb == 0) voice.seek(Seconds(value * 3));
        if (verb == 1) voice.set_pitch(0.25f + value * value * 7);
        if (verb == 2) voice.set_loop(value < 0.8f);
        if (verb == 3) voice.set_volume(value < 0.3f ? 0 : value);
        // After half a second unheard, a stream goes to sleep, and a clip does not.
        if (round % 5 == 0 && voice.volume() == 0) voice.set_volume(1);
      }
    }
    EXPECT_EQ(streamed.count(EventKind::underrun), 0);
  }
}

TEST(Streams, FadeOutOnAnUnderrunAndGoOnFromThere) {
  Rig rig;
  const Stream stream = stream_of(sine(100, 0.5, 200'000));
  const Voice voice = rig.play(stream, {.pan = -1.0f});
  run_refilled(rig, stream, 1);
  EXPECT_EQ(rig.run(128 * 600).back(), 0);
  EXPECT_EQ(rig.count(EventKind::underrun), 1);
  const auto held_at = std::llround(voice.position().count() * 48000);
  EXPECT_EQ(slice(run_refilled(rig, stream, 8), 240),
            slice(sine(100, 0.5, 200'000), held_at + 240, held_at + 1024));
  EXPECT_LE(max_step(rig.heard), click_free);
}

TEST(Streams, PlayWhatTheyHaveThenFailWithTheCause) {
  Rig rig;
  auto decoder = std::make_unique<MemoryDecoder>(sine(100, 0.5, 200'000), StreamInfo{});
  decoder->fails_from = 81920;
  const Stream stream(std::move(decoder));
  const Voice voice = rig.play(stream, {.pan = -1.0f});
  EXPECT_FALSE(rig.play(stream).playing());
  run_refilled(rig, stream, 700);
  EXPECT_EQ(rig.end_of(voice).outcome, Outcome::failed);
  EXPECT_EQ(rig.end_of(voice).message, "the disc is scratched");
  EXPECT_NEAR(rig.end_of(voice).frame, 81920, 400);
  EXPECT_LE(max_step(rig.heard), click_free);
}

struct Player : CustomSource {
  Player(Samples mono, int given_rate) : samples(std::move(mono)), rate(given_rate) {}
  AudioFormat prepare(int /*mixer_rate*/) override { return {rate, 1}; }
  Frames pull(std::span<float> out) noexcept override {
    const std::size_t count = std::min(out.size(), samples.size() - at);
    std::copy_n(samples.begin() + at, count, out.begin());
    at += count;
    return static_cast<Frames>(count);
  }
  Samples samples;
  int rate;
  std::size_t at = 0;
};

TEST(CustomSources, SoundLikeAClipOfTheSameSamples) {
  const Samples samples = noise(30000, 3);
  auto source = std::make_shared<Player>(samples, 22050);
  Rig pulled, loaded;
  const std::array voices{pulled.play(source, {.pitch = 3.0f}),
                          loaded.play(mono_clip(samples, 22050), {.pitch = 3.0f})};
  EXPECT_FALSE(pulled.play(source).playing());
  EXPECT_FALSE(voices[0].seek(1s));
  for (const float volume : {0.0f, 1.0f, 0.5f}) {
    EXPECT_EQ(max_difference(pulled.run(6400), loaded.run(6400)), 0);
    for (const Voice voice : voices) voice.set_volume(volume);
  }
  pulled.run(6400);
  EXPECT_EQ(pulled.end_of(voices[0]).outcome, Outcome::finished);
  EXPECT_EQ(source.use_count(), 1);
}

TEST(PushSources, PassSoundThroughAndRunDryWithoutAClick) {
  Rig rig;
  const auto ring = must(PushSource::create({48000, 1}, 100ms));
  const Samples tone = sine(100, 0.5, 10000);
  EXPECT_EQ(ring->push(tone), 4800);
  const Voice voice = rig.play(ring, {.pan = -1.0f});
  EXPECT_EQ(rig.run(1024), slice(tone, 0, 1024));
  EXPECT_EQ(ring->push(slice(tone, 4800, 4920)), 120);
  EXPECT_EQ(rig.run(5120).back(), 0);
  EXPECT_EQ(ring->underruns(), 1);
  ring->push(slice(tone, 4920, 9600));
  ring->close();
  EXPECT_NEAR(peak(rig.run(5120)), 0.5, 1e-4);
  EXPECT_EQ(rig.end_of(voice).outcome, Outcome::finished);
  EXPECT_LE(max_step(rig.heard), click_free);
}

}  // namespace
}  // namespace mixtide::test
