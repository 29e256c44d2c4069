#include <mixtide/inspect.hpp>
#include "tests/tools/cli/command_folder.hpp"

namespace mixtide::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string tone_scene = R"({"duration": 1, "events": [{"do": "play", "sound": "tone.wav"}])";

TEST(Command, ExitsWithTheStatusOfWhatHappened) {
  CommandFolder folder;
  folder.write("good.json", tone_scene + R"(, "expect": [{"peakDb": [-7, -6]}]})");
  folder.write("unmet.json", tone_scene + R"(, "expect": [{"peakDb": [-3, 0]}]})");
  folder.write("endless.json", R"({"events": [{"do": "music", "sound": "tone.wav"}]})");
  folder.write("missing.json", R"({"events": [{"do": "play", "sound": "none.wav"}]})");
  folder.write("broken.json", "{\n\"rate\": }");
  folder.write("nul.json", tone_scene + std::string("}\0{}", 4));
  folder.write("text.wav", "not sound");
  struct Case {
    Words arguments;
    int status;
    std::string message;
  };
  const std::vector<Case> cases{
      {{"--version"}, 0, std::string("mixtide ") + version()},
      {{"--help"}, 0, "render"},
      {{"render", "--help"}, 0, "--stems"},
      {{"render", "good.json", "-o", "new.wav"}, 0, "1 expectation met"},
      {{"check", "good.json"}, 0, "good.json: OK"},
      {{"devices"}, 0, "no sound devices"},
      {{"devices", "--json"}, 0, "[]"},
      {{"render", "unmet.json", "-o", "unmet.wav"}, 1, "unmet.json: expect[0].peakDb: expected -3..0"},
      {{}, 2, "Usage"},
      {{"rendr"}, 2, "unknown command"},
      {{"render", "good.json"}, 2, "--output"},
      {{"render", "good.json", "-o", "kept.wav", "--block", "0"}, 2, "--block"},
      {{"render", "good.json", "-o", "kept.wav", "--bits", "7"}, 2, "7"},
      {{"render", "good.json", "-o", "kept.xyz"}, 2, "xyz"},
      {{"render", "good.json", "-o", "tone.wav"}, 2, "a file that the scene reads"},
      {{"render", "absent.json", "-o", "kept.wav"}, 2, "absent.json"},
      {{"render", "broken.json", "-o", "kept.wav"}, 2, "broken.json: line 2, column 9"},
      {{"render", "missing.json", "-o", "kept.wav"}, 2, "missing.json: events[0].sound"},
      {{"render", "endless.json", "-o", "kept.wav"}, 2, "endless.json: the scene never ends"},
      {{"check", "good.json", "missing.json"}, 2, "none.wav"},
      {{"check", "nul.json"}, 2, "a NUL byte and more text"},
      {{"info", "text.wav"}, 2, "text.wav"},
      {{"convert", "text.wav", "-o", "kept.wav"}, 2, "text.wav"},
      {{"convert", "tone.wav", "-o", "kept.wav", "--format", "xyz"}, 2, "xyz"},
      {{"play"}, 2, "play needs"},
      {{"play", "missing.json"}, 2, "none.wav"},
      {{"play", "text.wav"}, 2, "text.wav"},
      {{"play", "tone.wav"}, 3, "no sound device"},
      {{"play", "tone.wav", "--device", "none such"}, 3, "none such"},
      {{"render", "good.json", "-o", "no/folder.wav"}, 3, "no/folder.wav"},
  };
  folder.write("kept.wav", "earlier");
  for (const auto& [arguments, status, message] : cases) {
    SCOPED_TRACE(testing::PrintToString(arguments));
    Finished run = folder.mixtide(arguments);
    EXPECT_EQ(run.status, status);
    EXPECT_THAT(status == 0 ? run.out : run.err, HasSubstr(message));
    EXPECT_THAT(run.err, Not(HasSubstr("ALSA lib")));
  }
  EXPECT_EQ(read_bytes(folder / "kept.wav"), "earlier");
  EXPECT_EQ(read_bytes(folder / "unmet.wav"), read_bytes(folder / "new.wav"));
}

TEST(Command, RenderWritesWhatItsOptionsAskFor) {
  CommandFolder folder;
  folder.write("scene.json", tone_scene + "}");
  ASSERT_EQ(folder
                .mixtide({"render", "scene.json", "-o", "a.wav", "--block", "441", "--stems", "stems",
                          "--report", "r.json"})
                .status,
            0);
  EXPECT_EQ(must(inspect_audio(folder / "a.wav")).encoding.codec, "32-bit float");
  EXPECT_EQ(max_difference(samples_of(folder / "a.wav"), samples_of(folder / "tone.wav")), 0);
  EXPECT_EQ(read_bytes(folder / "stems/sfx.wav"), read_bytes(folder / "a.wav"));
  EXPECT_THAT(read_bytes(folder / "r.json"), HasSubstr(R"("outcome": "finished")"));
  ASSERT_EQ(folder.mixtide({"render", "scene.json", "-o", "a.flac", "--bits", "16"}).status, 0);
  const Encoding encoding = must(inspect_audio(folder / "a.flac")).encoding;
  EXPECT_EQ(encoding.container, "FLAC");
  EXPECT_EQ(encoding.bits, 16);
}

TEST(Command, RenderTurnsEveryStemDownAlikeWhereOneWouldClip) {
  CommandFolder folder;
  folder.write("scene.json", R"({"duration": 1, "events": [{"do": "play", "sound": "loud.wav"},
      {"do": "play", "sound": "tone.wav", "bus": "ui"}]})");
  folder.add("loud.wav", sine(500, 2, 48000));
  const Finished run = folder.mixtide(
      {"render", "scene.json", "-o", "a.wav", "--bits", "16", "--stems", "stems", "--report", "r.json"});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("stems: every stem is turned down by 6.02 dB"));
  EXPECT_THAT(read_bytes(folder / "r.json"), HasSubstr("6.02 dB"));
  const ToneFit loud = fit_tone(between(samples_of(folder / "stems/sfx.wav"), 0.1, 0.9), 500);
  EXPECT_NEAR(loud.amplitude, 1, 1e-3);
  EXPECT_GT(loud.sinad_db(), 90);
  EXPECT_NEAR(fit_tone(between(samples_of(folder / "stems/ui.wav"), 0.1, 0.9), 1000).amplitude, 0.25, 1e-3);
  EXPECT_GT(peak(samples_of(folder / "a.wav")), 0.8) << "the limited master fits as it is";
}

TEST(Command, ConvertEncodesToAFileAndCopiesIntoAFolder) {
  CommandFolder folder;
  ASSERT_EQ(folder.mixtide({"convert", "tone.wav", "-o", "a.mp3"}).status, 0);
  EXPECT_EQ(folder.mixtide({"convert", "a.mp3", "-o", "b.ogg"}).out, "a.mp3 -> b.ogg\n");
  EXPECT_EQ(must(inspect_audio(folder / "b.ogg")).encoding.codec, "Vorbis");
  EXPECT_THAT(folder.mixtide({"convert", "a.mp3", "-o", "to/"}).out,
              HasSubstr("to/a.mp3 (already compressed"));
  EXPECT_EQ(folder.mixtide({"convert", "a.mp3", "-o", "to/a.mp3", "--bitrate", "64"}).out,
            "a.mp3 -> to/a.mp3\n");
}

TEST(Command, CheckListsEveryProblem) {
  CommandFolder folder;
  folder.write(
      "scene.json",
      R"({"sed": 1, "events": [{"do": "play", "sound": "a.wav", "bus": "x"}, {"do": "stop", "id": "y"}]})");
  EXPECT_THAT(folder.mixtide({"check", "scene.json"}).err,
              AllOf(HasSubstr(": sed: "), HasSubstr("events[0].sound"), HasSubstr("events[0].bus"),
                    HasSubstr("events[1].id")));
}

TEST(Command, InfoDescribesEachFileThatItCanRead) {
  CommandFolder folder;
  EXPECT_THAT(folder.mixtide({"info", "tone.wav"}).out,
              AllOf(HasSubstr("48000 Hz, 2 channels"), HasSubstr("0:01.000 (48000 frames)"),
                    HasSubstr("-6.0 dBFS"), testing::ContainsRegex("-6\\.[01] LUFS")));
  write_wav(folder / "loop.wav", Samples(100), 48000, 1, LoopPoints{10, 90});
  Finished run = folder.mixtide({"info", "--json", "none.wav", "loop.wav"});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.out, AllOf(HasSubstr(R"("frames": 100,)"), HasSubstr(R"("loopStartFrame": 10,)"),
                             HasSubstr(R"("loopEndFrame": 90,)"), HasSubstr(R"("peakDb": null)")));
}

TEST(Command, ConvertGoesOnPastABadFile) {
  CommandFolder folder;
  folder.write("bad.wav", "not sound");
  Finished run = folder.mixtide({"convert", "bad.wav", "tone.wav", "-o", "out", "--format", "mp3",
                                 "--bitrate", "96", "--rate", "44100"});
  EXPECT_EQ(run.status, 2);
  const AudioInfo info = must(inspect_audio(folder / "out/tone.mp3"));
  EXPECT_EQ(info.format.rate, 44100);
  EXPECT_NEAR(info.loudness.lufs, -6, 0.7);
  EXPECT_NEAR(static_cast<double>(std::filesystem::file_size(folder / "out/tone.mp3")), 12000, 2000);
}

TEST(Command, ControlCodesNeverReachTheTerminal) {
  CommandFolder folder;
  const std::string name = "a\x1b[2J\xC2\x9B\x7F";
  std::filesystem::copy_file(folder / "tone.wav", folder / (name + ".wav"));
  folder.write(name + ".json",
               R"({"\u001b]0;x\u0007\u009b": 1, "events": [{"do": "play", "sound": "\u001b[1m.wav"}]})");
  for (const Words& arguments : std::vector<Words>{{"check", name + ".json"},
                                                   {"info", name + ".wav"},
                                                   {"info", "--json", name + ".wav"},
                                                   {name},
                                                   {"devices", name},
                                                   {"convert", name + ".wav", "-o", "out/"}}) {
    Finished run = folder.mixtide(arguments);
    EXPECT_THAT(run.out + run.err, HasSubstr("\\u001b"));
    EXPECT_EQ((run.out + run.err).find_first_of("\x1b\x07\x9b\x7f"), std::string::npos) << arguments[0];
  }
}

TEST(Demo, WithNoDeviceWritesAFileAndSaysSo) {
  CommandFolder folder;
  ProcessOptions options = folder.options();
  TempDir scratch;
  options.environment["TMPDIR"] = scratch.path();
  Finished demo = run(CommandFolder::command({"demo"}), options);
  EXPECT_EQ(demo.status, 0);
  EXPECT_EQ(demo.err, "");
  EXPECT_THAT(demo.out, AllOf(HasSubstr("no sound device"), HasSubstr("wrote mixtide-demo.wav")));
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
  EXPECT_NEAR(must(inspect_audio(folder / "mixtide-demo.wav", {.true_peak = false})).loudness.lufs, -17, 2);
}

TEST(Demo, ExportKeepsEditedFilesAndRestoresMissingOnes) {
  CommandFolder folder;
  ASSERT_EQ(folder.mixtide({"demo", "--export", "mine"}).status, 0);
  const std::string blip = read_bytes(folder / "mine/sounds/blip.wav");
  std::filesystem::remove(folder / "mine/sounds/blip.wav");
  folder.write("mine/demo.json", "my scene");
  folder.write("mine/sounds/hum.wav", "my sound");
  const Finished again = folder.mixtide({"demo", "--export", "mine"});
  EXPECT_EQ(again.status, 0);
  EXPECT_THAT(again.err,
              AllOf(HasSubstr("demo.json: it differs"), HasSubstr("hum.wav"), Not(HasSubstr("theme.wav"))));
  EXPECT_EQ(read_bytes(folder / "mine/demo.json"), "my scene");
  EXPECT_EQ(read_bytes(folder / "mine/sounds/hum.wav"), "my sound");
  EXPECT_TRUE(read_bytes(folder / "mine/sounds/blip.wav") == blip);
}

TEST(Demo, ShowsWhatItClaimsAndSuppliesTheExamples) {
  CommandFolder folder;
  std::filesystem::copy(source_dir() / "tools/examples/scenes", folder.path());
  ASSERT_EQ(folder.mixtide({"demo", "--export", "."}).status, 0);
  ASSERT_EQ(folder.mixtide({"render", "demo.json", "-o", "demo.wav", "--stems", "stems"}).status, 0);
  const Samples music = samples_of(folder / "stems/music.wav");
  const Samples theme = samples_of(folder / "sounds/theme.wav");
  auto music_gain = [&](double from, double to) {
    return rms(between(music, from, to)) / rms(between(theme, from, to)) / 0.8;
  };
  EXPECT_NEAR(music_gain(1, 5), 1, 0.01);
  EXPECT_NEAR(music_gain(5.5, 7.4), 0.3, 0.02);

  // The drums enter, and the finale, which was asked for at 13.75 s, takes over on the bar line at 15 s.
  const Samples drums = samples_of(folder / "sounds/drums.wav");
  Samples layered = between(theme, 11, 14.999);
  const Samples layer = between(drums, 11, 14.999);
  for (std::size_t i = 0; i < layered.size(); ++i) layered[i] = 0.8f * (layered[i] + layer[i]);
  EXPECT_LT(max_difference(between(music, 11, 14.999), layered), 1e-3);
  Samples finale = between(samples_of(folder / "sounds/finale.wav"), 0.125, 0.375);
  for (float& sample : finale) sample *= 0.8f;
  EXPECT_LT(max_difference(between(music, 15.125, 15.375), finale), 1e-3);

  const Samples effects = samples_of(folder / "stems/sfx.wav");
  auto right_db = [&](double at) {
    return to_db(rms(between(effects, at, at + 0.2, 1)) / rms(between(effects, at, at + 0.2, 0)));
  };
  EXPECT_LT(right_db(2.82), -10);
  EXPECT_GT(right_db(8.1), 10);
  EXPECT_LT(right_db(10), -10);

  // The tune plays E5 at the start and again in the pause menu, whose volume is 0.7. A second-order
  // lowpass at 400 Hz with a Q of 1 has a gain of 0.42 there.
  const Samples game = samples_of(folder / "stems/game.wav");
  const Samples hall = samples_of(folder / "stems/hall.wav");
  auto e5_gain = [&](double at) {
    Samples input = between(music, at, at + 0.4);
    const Samples tail = between(hall, at, at + 0.4);
    for (std::size_t i = 0; i < input.size(); ++i) input[i] += tail[i];
    return fit_tone(between(game, at, at + 0.4), 659.26).amplitude / fit_tone(input, 659.26).amplitude;
  };
  EXPECT_NEAR(e5_gain(0.3), 1, 0.02);
  EXPECT_NEAR(e5_gain(12.9), 0.7 * 0.42, 0.02);
  EXPECT_GT(rms(between(hall, 19, 20)), 0.001);
  EXPECT_EQ(peak(between(samples_of(folder / "demo.wav"), 21.45, 21.5)), 0);

  for (const char* scene : {"dialogue.json", "crowded.json", "first_person.json"}) {
    Finished run = folder.mixtide({"render", scene, "-o", "example.wav"});
    EXPECT_EQ(run.status, 0) << run.err;
  }
  EXPECT_EQ(folder.mixtide({"check", "mix.json", "project.esproject"}).status, 0);
}

}  // namespace
}  // namespace mixtide::test
