// The outline of a sound, however the game holds it.
#include "tests/tools/panel/panel_fixture.hpp"

namespace mixtide::test {
namespace {

// The sound of steps.wav, from any file that starts with "STEPS".
class StepsDecoder final : public StreamDecoder {
 public:
  static std::unique_ptr<StreamDecoder> offer(File& file, std::string_view /*name*/) {
    std::string start(5, ' ');
    must(file.read(0, std::as_writable_bytes(std::span(start))));
    return start == "STEPS" ? std::make_unique<StepsDecoder>() : nullptr;
  }
  Result<StreamInfo> open() override { return StreamInfo{{48000, 1}, 96000, 16}; }
  Result<Frames> read(Frames first, std::span<float> samples) override {
    const Frames frames = std::clamp<Frames>(96000 - first, 0, std::ssize(samples));
    for (Frames i = 0; i < frames; ++i) samples[i] = first + i < 48000 ? 0.5f : 0.125f;
    return frames;
  }
};

class PanelWaveform : public PanelTest {
 protected:
  // Eight bits hold both steps exactly, and take less room than a decoded clip.
  PanelWaveform() {
    std::string format = little(1, 2) + little(1, 2) + little(48000, 4) + little(48000, 4);
    format += little(1, 2) + little(8, 2);
    const std::string steps = std::string(48000, '\xC0') + std::string(48000, '\x90');
    dir.write("small.wav", chunk("RIFF", "WAVE" + chunk("fmt ", format) + chunk("data", steps)));
  }

  void expect_steps(const std::string& file, const PlayOptions& defaults = {}) {
    must(engine->define_sound("drawn", {.files = {file}, .defaults = defaults}));
    Json wave = post("waveform", {{"sound", "drawn"}});
    ASSERT_EQ(wave["duration"], 2) << file;
    const std::vector<double> peaks = wave["peaks"];
    EXPECT_NEAR(std::ranges::count(peaks, 0.5), peaks.size() / 2.0, 1) << file;
    EXPECT_NEAR(std::ranges::count(peaks, 0.125), peaks.size() / 2.0, 1) << file;
  }
};

TEST_F(PanelWaveform, ComesFromDiskWithoutFillingTheCache) {
  expect_steps("small.wav");
  expect_steps((dir / "small.wav").string());
  EXPECT_FALSE(engine->find_clip("small.wav"));
  must(engine->define_sound("gone", {.files = {"gone.wav"}}));
  EXPECT_THAT(call("waveform", R"({"sound": "gone"})").body, HasSubstr("gone.wav"));
}

TEST_F(PanelWaveform, ComesFromAClipOfFloatsOrOfSixteenBits) {
  engine->add_clip("floats", must(Clip::from_samples(read_audio(dir / "steps.wav").samples, {48000, 1})));
  expect_steps("floats");
  // The first step is on the left, and the second on the right.
  std::vector<std::int16_t> pairs(2 * 96000);
  for (int i = 0; i < 96000; ++i) i < 48000 ? pairs[2 * i] = -16384 : pairs[2 * i + 1] = 4096;
  const Clip clip = must(Clip::from_pcm16(pairs, {48000, 2}));
  const std::size_t bytes = clip.bytes();
  engine->add_clip("words", clip);
  expect_steps("words");
  EXPECT_EQ(clip.bytes(), bytes);
}

TEST_F(PanelWaveform, ComesFromACompressedClipsOwnBytes) {
  const std::string file = read_bytes(dir / "small.wav");
  const Clip clip =
      must(engine->load_from_memory("held", std::as_bytes(std::span(file)), Storage::compressed));
  ASSERT_TRUE(clip.compressed());
  expect_steps("held");
}

TEST_F(PanelWaveform, LeavesASoundFromAnArchiveCompressed) {
  open("mix.json", {.timeout = 60s}, {.file_reader = open_file});
  expect_steps("small.wav", {.compressed = true});
  EXPECT_TRUE(engine->find_clip("small.wav").compressed());
}

TEST_F(PanelWaveform, ACompressedFileThatIsExportedAgainStaysCompressed) {
  open(dir.write("mix.json", R"({"sounds": {"a": {"files": "small.wav", "compressed": true}}})"));
  must(engine->preload("a").wait());
  const Clip before = engine->find_clip("small.wav");
  dir.write("small.wav", read_bytes(dir / "small.wav") + "  ");
  await_state([&](Json&) { return engine->find_clip("small.wav") != before; });
  must(engine->preload("a").wait());
  EXPECT_NE(engine->find_clip("small.wav"), before);
  EXPECT_TRUE(engine->find_clip("small.wav").compressed());
}

TEST_F(PanelWaveform, AFormatOfTheGamesOwnIsDrawnAndIsNotCalledBroken) {
  dir.write("own.steps", "STEPS");
  open(dir.write("mix.json", R"({"sounds": {"a": {"files": "own.steps"}}})"));
  engine->add_decoder(StepsDecoder::offer);
  expect_steps("own.steps");
  dir.write("own.steps", "STEPS, again");
  Json state = await_state([](Json& now) { return !now["fileVersions"].empty(); });
  EXPECT_EQ(state["fileVersions"].size(), 1);
  EXPECT_EQ(state["notices"], Json::array());
}

}  // namespace
}  // namespace mixtide::test
