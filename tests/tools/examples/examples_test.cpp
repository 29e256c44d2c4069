// Runs the programs in tools/examples and measures what they play.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>
#include <sstream>

#include "tests/support/audio_files.hpp"
#include "tests/support/sound_servers.hpp"

namespace mixtide::test {
namespace {

constexpr double centre = std::numbers::sqrt2 / 2;  // The pan law's gain for mono.

std::string example(const std::string& name) {
  return MIXTIDE_EXAMPLES_DIR "/example_" + name;
}

Samples floats(const std::string& bytes) {
  Samples samples(bytes.size() / sizeof(float));
  std::ranges::copy_n(bytes.begin(), std::ssize(samples) * 4, reinterpret_cast<char*>(samples.data()));
  return samples;
}

/// Every line, without its indentation and after a line break.
std::string unindented(const std::string& text) {
  std::string lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream >> std::ws, line);) lines += '\n' + line;
  return lines + '\n';
}

class Examples : public testing::Test {
 protected:
  TempDir folder;
  std::string tone = write_wav(folder / "tone.wav", sine(1000, 0.5, 9600));
};

TEST_F(Examples, TheCProgramMixesAFile) {
  const Finished done = run({example("mix_file"), tone});
  ASSERT_EQ(done.status, 0) << done.err;
  const Samples mix = floats(done.out);
  // The reverb takes a tenth of the dry level and adds a little of its own.
  EXPECT_NEAR(fit_tone(slice(channel(mix, 0), 200, 2200), 1000).amplitude, 0.225, 0.02);
  EXPECT_NEAR(fit_tone(slice(channel(mix, 1), 200, 2200), 2000).amplitude, 0.225, 0.02);
  EXPECT_GT(rms(slice(channel(mix, 0), 10000, 12000)), 1e-4) << "the tail";
  EXPECT_NE(done.err.find("finished on frame 9600"), std::string::npos) << done.err;

  const Finished failed = run({example("mix_file"), folder / "gone.wav"});
  EXPECT_EQ(failed.status, 1);
  EXPECT_NE(failed.err.find("gone.wav"), std::string::npos);
}

TEST_F(Examples, TheCustomEffectEchoes) {
  const Finished done = run({example("custom_effect"), tone});
  ASSERT_EQ(done.status, 0) << done.err;
  const Samples left = channel(floats(done.out), 0);
  for (int repeat = 0; repeat < 4; ++repeat) {
    const Samples part = slice(left, repeat * 12000 + 1000, repeat * 12000 + 9000);
    EXPECT_NEAR(to_db(fit_tone(part, 1000).amplitude), to_db(0.5 * centre / (1 << repeat)) - 6, 0.05);
  }
}

TEST_F(Examples, TheCoreAloneMixesWithoutTheIoLibraries) {
  const Finished done = run({example("core_only")});
  ASSERT_EQ(done.status, 0) << done.err;
  const Samples mix = floats(done.out);
  EXPECT_NEAR(fit_tone(slice(channel(mix, 0), 200, 1200), 440).amplitude, 0.5, 0.02);
  EXPECT_LT(peak(slice(channel(mix, 0), 46800)), 0.03);
  EXPECT_NEAR(fit_tone(slice(channel(mix, 1), 46800, 47800), 440).amplitude, 0.5, 0.02);

  const std::string alone = run({"ldd", example("core_only")}).out;
  const std::string whole = run({"ldd", example("hello")}).out;
  for (const char* library : {"libsndfile", "libportaudio"}) {
    EXPECT_EQ(alone.find(library), std::string::npos) << alone;
    EXPECT_NE(whole.find(library), std::string::npos) << whole;
  }
}

TEST_F(Examples, SdlsCallbackGetsTheWholeSound) {
  if (MIXTIDE_HAS_SDL == 0) GTEST_SKIP() << "SDL2 was not found";
  const auto raw = folder / "sdl.f32";
  const Finished done = run({example("sdl_host"), tone},
                            {.environment = {{"SDL_AUDIODRIVER", "disk"}, {"SDL_DISKAUDIOFILE", raw}}});
  ASSERT_EQ(done.status, 0) << done.err;
  const Samples left = channel(floats(read_bytes(raw)), 0);
  const std::size_t start =
      std::ranges::find_if(left, [](float sample) { return sample != 0; }) - left.begin();
  ASSERT_GE(left.size(), start + 9500);
  const ToneFit fit = fit_tone(slice(left, start, start + 9500), 1000);
  EXPECT_NEAR(fit.amplitude, 0.5 * centre, 1e-4);
  EXPECT_GT(fit.sinad_db(), 90);
}

TEST_F(Examples, HelloDucksItsMusicUnderItsLine) {
  // The decoder goes by a file's content, so a WAV can stand in for the Ogg.
  write_wav(folder / "theme.ogg", sine(300, 0.5, 48000));
  write_wav(folder / "hello.wav", sine(2000, 0.5, 72000));
  const JackServer server;
  const auto heard = server.listen();
  const Finished done =
      run({example("hello")}, {.folder = folder.path(), .environment = server.environment()});
  ASSERT_EQ(done.status, 0) << done.err;

  const Samples left = channel(heard(), 0);
  const std::size_t start =
      std::ranges::find_if(left, [](float sample) { return std::abs(sample) > 0.3f; }) - left.begin();
  ASSERT_GE(left.size(), start + 60000);
  const Samples late = slice(left, start + 55200, start + 60000);
  EXPECT_NEAR(fit_tone(late, 2000).amplitude, 0.5 * centre, 0.01);
  EXPECT_NEAR(fit_tone(late, 300).amplitude, 0.5 * centre * 0.8 * 0.3, 0.005);
}

TEST_F(Examples, TheTutorialDucksItsMusicAndThenFollowsTheMixThatItSaved) {
  std::filesystem::create_directory(folder / "sounds");
  write_wav(folder / "sounds/theme.wav", sine(300, 0.25, 48000));
  write_wav(folder / "sounds/hello.wav", sine(2000, 0.8, 48000));
  for (const char* step : {"sounds/step1.wav", "sounds/step2.wav", "sounds/step3.wav"})
    write_wav(folder / step, sine(6000, 0.05, 2400));
  const auto expect_ducked_to = [&](double amount) {
    const JackServer server;
    const auto heard = server.listen();
    const Finished done =
        run({example("tutorial")}, {.folder = folder.path(), .environment = server.environment()});
    ASSERT_EQ(done.status, 0) << done.err;
    EXPECT_EQ(done.err.find("step"), std::string::npos) << done.err;

    const Samples left = channel(heard(), 0);
    const std::size_t line =
        std::ranges::find_if(left, [](float sample) { return std::abs(sample) > 0.4f; }) - left.begin();
    ASSERT_GE(line, 9600U);
    ASSERT_GE(left.size(), line + 43200);
    const double music = 0.25 * centre * 0.8;
    EXPECT_NEAR(fit_tone(slice(left, line - 9600, line - 4800), 300).amplitude, music, 0.003);
    EXPECT_NEAR(fit_tone(slice(left, line + 38400, line + 43200), 300).amplitude, music * amount, 0.003);
  };
  expect_ducked_to(0.3);

  std::string mix = read_bytes(folder / "mix.json");
  const std::string amount = R"("amount": 0.3)";
  ASSERT_NE(mix.find(amount), std::string::npos) << mix;
  folder.write("mix.json", mix.replace(mix.find(amount), amount.size(), R"("amount": 0.1)"));
  expect_ducked_to(0.1);
}

TEST_F(Examples, TheSpaceExampleTurnsToAStepAndBendsACarsPitch) {
  write_wav(folder / "sounds/step1.wav", sine(6000, 0.5, 480));
  write_wav(folder / "sounds/hum.wav", sine(1000, 0.5, 4800));
  const JackServer server;
  const auto heard = server.listen();
  const Finished done =
      run({example("space")}, {.folder = folder.path(), .environment = server.environment()});
  ASSERT_EQ(done.status, 0) << done.err;
  EXPECT_EQ(done.err.find("sounds/"), std::string::npos) << done.err;
  const Samples both = heard(), left = channel(both, 0), right = channel(both, 1);
  // For each 5 ms in which a tone is loud and clear, the right's lead in dB.
  const auto leads = [&](double frequency) {
    std::vector<double> found;
    for (std::size_t at = 0; at + 240 <= left.size(); at += 240) {
      const ToneFit on_left = fit_tone(slice(left, at, at + 240), frequency),
                    on_right = fit_tone(slice(right, at, at + 240), frequency);
      const ToneFit& louder = on_left.amplitude > on_right.amplitude ? on_left : on_right;
      if (louder.amplitude > 0.02 && louder.sinad_db() > 15)
        found.push_back(to_db(on_right.amplitude / on_left.amplitude));
    }
    return found;
  };
  const std::vector<double> steps = leads(6000), coming = leads(1090), going = leads(925);
  ASSERT_FALSE(steps.empty() || coming.empty() || going.empty());
  EXPECT_GT(steps.front(), 6);
  EXPECT_NEAR(steps.back(), 0, 1);
  EXPECT_LT(coming.front(), 0);
  EXPECT_GT(*std::ranges::max_element(going), 3);
}

TEST_F(Examples, TheMusicExampleChangesOnTheBarAndFollowsItsGame) {
  constexpr std::size_t calm_bar = 120000;  // Four beats at 96 bpm.
  folder.write("score.json", read_bytes(source_dir() / "tools/examples/scenes/score.json"));
  write_wav(folder / "sounds/calm_in.wav", sine(500, 0.25, calm_bar));
  write_wav(folder / "sounds/calm.wav", sine(1000, 0.25, 2 * calm_bar));
  write_wav(folder / "sounds/bass.wav", sine(50, 0.25, 192000));
  write_wav(folder / "sounds/drums.wav", sine(4000, 0.25, 192000));
  const JackServer server;
  const auto heard = server.listen();
  const Finished done =
      run({example("music")}, {.folder = folder.path(), .environment = server.environment()});
  ASSERT_EQ(done.status, 0) << done.err;

  const auto frame_of = [&](const std::string& bar) {
    const std::string line = bar + " on frame ";
    const std::size_t at = done.out.find(line);
    return at != std::string::npos ? std::stoul(done.out.substr(at + line.size())) : 0;
  };
  EXPECT_EQ(frame_of("battle: bar 0") - frame_of("calm: bar 0"), 2 * calm_bar) << done.out << done.err;

  const Samples left = channel(heard(), 0);
  const std::size_t start =
      std::ranges::find_if(left, [](float sample) { return sample != 0; }) - left.begin();
  ASSERT_GE(left.size(), start + std::size_t{14} * 48000);
  const auto gain = [&](double frequency, double seconds) {
    const std::size_t from = start + static_cast<std::size_t>(seconds * 48000);
    return fit_tone(slice(left, from, from + 4800), frequency).amplitude / (0.25 * centre * 0.8);
  };
  EXPECT_NEAR(gain(500, 2.3), 1, 0.02) << "the intro";
  EXPECT_NEAR(gain(1000, 4.85), 1, 0.02) << "the loop, up to the bar line";
  EXPECT_NEAR(gain(50, 5.3), 1, 0.02) << "the battle";
  EXPECT_LT(gain(1000, 5.3) + gain(4000, 5.3), 0.01) << "no calm, and no drums yet";
  EXPECT_NEAR(gain(4000, 7.5), 1, 0.02) << "the drums";
  EXPECT_NEAR(gain(50, 9.2), 0.5, 0.02) << "the menu";
  EXPECT_LT(gain(4000, 9.2), 0.03) << "the menu's lowpass";
  EXPECT_NEAR(gain(4000, 10.6), 1, 0.02) << "after the menu";
  EXPECT_NEAR(gain(500, 12.9), 1, 0.02) << "the calm again";
}

TEST_F(Examples, AreQuotedByTheirPages) {
  const auto examples = source_dir() / "tools/examples";
  // Gives how many blocks of that language the page has before its reference.
  const auto expect_quoted = [](const std::string& name, const std::string& fence, const std::string& text) {
    const std::string source = unindented(text);
    std::string page = read_bytes(source_dir() / "docs" / (name + ".md"));
    page = page.substr(0, page.find("## Reference"));
    int blocks = 0;
    for (std::size_t at = page.find(fence); at != std::string::npos; at = page.find(fence, at), ++blocks) {
      at += fence.size();
      const std::string block = page.substr(at, page.find("```", at) - at);
      EXPECT_NE(source.find(unindented(block)), std::string::npos) << block;
    }
    return blocks;
  };
  for (const std::string name : {"tutorial", "space", "music"})
    EXPECT_GE(expect_quoted(name, "```cpp", read_bytes(examples / (name + ".cpp"))), 5);
  const std::string json =
      read_bytes(examples / "scenes/score.json") + read_bytes(examples / "scenes/fight.json");
  EXPECT_GE(expect_quoted("music", "```json", json), 4);
}

}  // namespace
}  // namespace mixtide::test
