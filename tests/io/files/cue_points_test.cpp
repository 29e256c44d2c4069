// Cue points as programs save them, and as they come through a conversion.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <mixtide/convert.hpp>
#include <mixtide/inspect.hpp>

#include "tests/io/files/made_files.hpp"
#include "tests/support/rig.hpp"

namespace mixtide::test {
namespace {

using namespace std::string_literals;
using Cues = std::vector<std::pair<std::string, Frames>>;

Cues cues_at(std::span<const Marker> markers, int rate = 48000) {
  Cues cues;
  for (const auto& [name, time] : markers) cues.emplace_back(name, std::llround(time.count() * rate));
  return cues;
}

Cues cues_in(const std::filesystem::path& file, int rate = 48000) {
  return cues_at(must(AudioReader::open(file)).markers(), rate);
}

/// Builds a WAV of one second, in either byte order.
struct CueWav {
  bool big = false;

  std::string number(std::int64_t value, int size = 4) const {
    const std::string bytes = little(value, size);
    return big ? std::string(bytes.rbegin(), bytes.rend()) : bytes;
  }
  std::string part(const std::string& id, const std::string& body, bool padded = true) const {
    return id + number(std::ssize(body)) + body + std::string(padded ? body.size() % 2 : 0, '\0');
  }
  std::string points(const std::vector<std::pair<int, int>>& frames) const {
    std::string body = number(std::ssize(frames));
    for (const auto& [id, frame] : frames)
      body += number(id) + number(0) + "data" + number(0, 8) + number(frame);
    return part("cue ", body);
  }
  std::string label(int id, const std::string& text, bool padded = true) const {
    return part("labl", number(id) + text, padded);
  }
  std::string file(const std::string& before, const std::string& after = "") const {
    const std::string format =
        number(1, 2) + number(1, 2) + number(48000) + number(96000) + number(2, 2) + number(16, 2);
    return part(big ? "RIFX" : "RIFF",
                "WAVE" + part("fmt ", format) + before + part("data", std::string(96000, '\1')) + after);
  }
};

TEST(CuePoints, AWavsAreFoundWhereverTheyStandAndInEitherByteOrder) {
  const TempDir folder;
  for (const CueWav wav : {CueWav{false}, CueWav{true}}) {
    const std::string points = wav.points({{7, 30001}, {2, 12}, {9, 48000}});
    const std::string info = wav.part("LIST", "INFO" + wav.part("INAM", "title\0"s));
    const std::string labels =
        wav.part("LIST", "adtl" + wav.part("ltxt", wav.number(7) + std::string(16, 'x')) +
                             wav.label(7, "chorus\0"s) + wav.label(2, "hit\0"s));
    std::vector files{wav.file((info + points).append(labels)), wav.file("", (labels + info).append(points)),
                      wav.file(points, labels)};
    if (!wav.big) {
      const std::string unstated = little(UINT32_MAX, 4);
      std::string rest = wav.file("", points + labels).substr(12);
      rest.replace(28, 4, unstated);
      files.push_back("RF64" + unstated + "WAVE");
      files.back() +=
          chunk("ds64", little(std::ssize(rest) + 40, 8) + little(96000, 8) + std::string(12, '\0')) + rest;
    }
    for (const std::string& bytes : files)
      EXPECT_EQ(cues_in(folder.write("a.wav", bytes)), (Cues{{"hit", 12}, {"chorus", 30001}, {"9", 48000}}));
  }
}

TEST(CuePoints, UntidyLabelsGiveValidNames) {
  const TempDir folder;
  const CueWav wav;
  std::string long_name;
  for (int i = 0; i < 400; ++i) long_name += "é";
  const std::pair<std::string, std::string> cases[]{{"odd", "odd"},
                                                    {"drop\0\0\0\0\0"s, "drop"},
                                                    {"drop\0stale"s, "drop"},
                                                    {" two words \r\n\0"s, "two words"},
                                                    {"\0"s, "1"},
                                                    {"", "1"},
                                                    {"\xEF\xBB\xBFサビ\0"s, "サビ"},
                                                    {"Intr\xE9!\0"s, "Intr\xEF\xBF\xBD!"},
                                                    {long_name, long_name.substr(0, 254)}};
  for (const auto& [label, name] : cases) {
    for (const bool padded : {true, false}) {
      const std::string labels = "adtl" + wav.label(1, label, padded) + wav.label(2, "next\0"s);
      EXPECT_EQ(cues_in(folder.write("a.wav",
                                     wav.file("", wav.points({{1, 5}, {2, 6}}) + wav.part("LIST", labels)))),
                (Cues{{name, 5}, {"next", 6}}));
    }
  }
}

TEST(CuePoints, ThoseThatCannotBeKeptAreReported) {
  const TempDir folder;
  const CueWav wav;
  const AudioInfo trimmed =
      must(inspect_audio(folder.write("a.wav", wav.file(wav.points({{1, 5}, {2, 90000}})))));
  EXPECT_EQ(cues_at(trimmed.markers), (Cues{{"1", 5}}));
  EXPECT_TRUE(says(trimmed.warnings, "outside its sound"));

  std::vector<std::pair<int, int>> many;
  for (int i = 40000; i > 0; --i) many.emplace_back(i, i);
  const AudioInfo crowded = must(inspect_audio(folder.write("a.wav", wav.file(wav.points(many)))));
  EXPECT_EQ(crowded.markers.size(), 1000);
  EXPECT_TRUE(says(crowded.warnings, "limit of 1000"));
}

TEST(CuePoints, NoDamageToThemCostsTheSound) {
  const TempDir folder;
  const CueWav wav;
  const std::string cues =
      wav.points({{1, 5}, {2, 6}}) + wav.part("LIST", "adtl" + wav.label(1, "a\0"s) + wav.label(2, "bc\0"s));
  for (std::size_t at = 0; at < cues.size(); ++at) {
    std::string damaged = cues;
    damaged[at] = '\xff';
    for (const std::string& tail : {damaged, cues.substr(0, at)}) {
      const AudioReader reader = must(AudioReader::open(folder.write("a.wav", wav.file("", tail))));
      EXPECT_EQ(reader.frames(), 48000);
      EXPECT_LE(reader.markers().size(), 2);
    }
  }
}

TEST(CuePoints, ChaptersOfRealToolsAreRead) {
  const TempDir folder;
  folder.write("chapters.txt",
               ";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1000\nSTART=250\nEND=1250\ntitle=Verse one\n"
               "[CHAPTER]\nTIMEBASE=1/1000\nSTART=1250\nEND=3000\ntitle=Refrän 🎵\n");
  const std::string ffmpeg = "ffmpeg -v error -y -i in.wav -i chapters.txt -map_metadata 1 ";
  const auto tagged = [](const std::string& flag) {
    return fmt::format(
        "{0}chapter02=0:00:01.25 {0}'chapter02name=Refrän 🎵' {0}CHAPTER001=00:00:00.250 "
        "{0}'CHAPTER001NAME=Verse one' {0}CHAPTER001URL=x ",
        flag);
  };
  for (const std::string& command :
       {ffmpeg + "-f opus out", "LC_ALL=C.UTF-8 oggenc -Q " + tagged("-c ") + "in.wav -o out",
        ffmpeg + "-f mp3 out", ffmpeg + "-id3v2_version 3 -f mp3 out", ffmpeg + "-write_id3v2 1 -f aiff out",
        "LC_ALL=C.UTF-8 flac -sf " + tagged("-T ") + "in.wav -o out"}) {
    EXPECT_EQ(cues_in(make(folder, command)), (Cues{{"Verse one", 12000}, {"Refrän 🎵", 60000}})) << command;
  }
}

TEST(CuePoints, EveryFormatKeepsThemBesideALoopAtAnyRate) {
  const TempDir folder;
  const std::vector<Marker> markers{
      {"end", 1s}, {"a=b", Seconds(147.0 / 44100)}, {"Refrän", Seconds(29547.0 / 44100)}};
  must(write(folder / "source.wav", sine(440, 0.25, 44100, 44100),
             {.rate = 44100, .channels = 1, .loop = LoopPoints{4410, 44100}, .markers = markers}));
  for (const std::string extension : {"wav", "aiff", "flac", "ogg", "opus", "mp3"}) {
    SCOPED_TRACE(extension);
    const auto out = folder / ("out." + extension);
    EXPECT_THAT(must(convert_audio(folder / "source.wav", out, {.rate = 48000})).warnings,
                testing::IsEmpty());
    // 147 frames become 160.
    const Cues expected{{"a=b", 160}, {"Refrän", 32160}, {"end", 48000}};
    EXPECT_EQ(cues_in(out), expected);
    EXPECT_EQ(decode(out).format.loop, (LoopPoints{4800, 48000}));
    if (extension == "aiff") continue;
    const std::string seen = read_bytes(
        make(folder, "ffprobe -v error -show_entries chapter=start_time:chapter_tags -of csv out." +
                         extension + " > out"));
    EXPECT_TRUE(says(seen, "0.670000,Refrän"));
  }
}

TEST(CuePoints, ThoseThatNoFileCouldHoldAreRefused) {
  const TempDir folder;
  const auto refusal = [&](const std::vector<Marker>& markers) {
    return failure(write(folder / "a.wav", Samples(2), {.markers = markers}));
  };
  EXPECT_TRUE(says(refusal({{"", 0s}}), "needs a name"));
  EXPECT_TRUE(says(refusal({{"a", -1s}}), "-1 s cannot be stored"));
  EXPECT_TRUE(says(refusal(std::vector<Marker>(1001, {"a", 0s})), "at most 1000"));
}

TEST(CuePoints, AVoicePassesThemHoweverItsSoundIsHeld) {
  const TempDir folder;
  must(write(folder / "a.flac", sine(440, 0.25, 96000),
             {.channels = 1, .markers = {{"hit", Seconds(12345.0 / 48000)}}}));
  for (const PlayOptions& options : {PlayOptions{}, {.stream = true}, {.compressed = true}}) {
    EngineRig rig({.root = folder.path()});
    rig.play("a.flac", options);
    rig.run(24000);
    ASSERT_EQ(rig.events.size(), 1);
    EXPECT_EQ(rig.events[0].marker, "hit");
    EXPECT_EQ(rig.events[0].frame, 12345);
  }
}

}  // namespace
}  // namespace mixtide::test
