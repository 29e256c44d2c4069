// How the engine holds files: in 16 bits, compressed, and through the game's own decoders.
#include <cmath>

#include <mixtide/atomic_file.hpp>

#include "tests/support/allocations.hpp"
#include "tests/support/faulty_files.hpp"

namespace mixtide::test {
namespace {

/// A format whose file is "SAW" and a line of text, and whose sound is this, in both channels.
float saw_at(Frames frame) {
  return static_cast<float>(frame % 1000) / 2048;
}

Samples saw(Frames first, Frames end) {
  Samples samples;
  for (Frames frame = first; frame < end; ++frame) samples.push_back(saw_at(frame));
  return samples;
}

constexpr Frames saw_frames = 96000;

class SawDecoder final : public StreamDecoder {
 public:
  SawDecoder(std::string text, const std::atomic<bool>& stalled)
      : text_(std::move(text)), stalled_(stalled) {}

  Result<StreamInfo> open() override {
    if (text_ == "refused") return Error(ErrorCode::bad_file, "a pattern is missing");
    StreamInfo info{{48000, text_ == "wide" ? 99 : 2, LoopPoints{500, 20000}}, saw_frames, 16};
    if (text_ == "unmeasured") info.frames.reset();
    return info;
  }
  Result<Frames> read(Frames first, std::span<float> samples) override {
    while (stalled_) std::this_thread::sleep_for(1ms);
    if (text_ == "throws") throw std::runtime_error("a note is wrong");
    const Frames frames = std::clamp<Frames>(saw_frames - first, 0, std::ssize(samples) / 2);
    for (Frames i = 0; i < 2 * frames; ++i) samples[i] = saw_at(first + i / 2);
    return frames;
  }

 private:
  std::string text_;
  const std::atomic<bool>& stalled_;
};

class Held : public testing::Test {
 protected:
  void open(EngineOptions options = {}) {
    rig.emplace(files.options(std::move(options)));
    rig->add_decoder([this](File& file, std::string_view) -> std::unique_ptr<StreamDecoder> {
      std::string text(std::min<std::size_t>(file.size(), 20), ' ');
      must(file.read(0, std::as_writable_bytes(std::span(text))));
      if (!text.starts_with("SAW")) return nullptr;
      return std::make_unique<SawDecoder>(text.substr(3), stalled);
    });
  }
  std::string add(const std::string& text) {
    must(write_file_atomically(files.path() / (text + ".saw"), "SAW" + text));
    return text + ".saw";
  }

  FaultyFiles files;
  std::atomic<bool> stalled{false};
  std::optional<EngineRig> rig;
};

TEST_F(Held, AFileTakesNoMoreBitsThanItHas) {
  open();
  for (const int bits : {16, 24, 32}) {
    const auto file =
        write_wav(files.path() / (std::to_string(bits) + ".wav"), noise(2000, 1), 48000, 2, {}, bits);
    const Clip clip = must(rig->load(file));
    EXPECT_EQ(clip.bytes(), bits == 16 ? 4000 : 8000);
    rig->play(clip);
    EXPECT_EQ(slice(rig->stereo(1024), 0, 2000), read_audio(file).samples);
  }
}

TEST_F(Held, AGamesFormatPlaysByPathInEveryWay) {
  for (const std::string text : {"", "unmeasured"}) {
    for (const PlayOptions& way :
         {PlayOptions{}, PlayOptions{.stream = true}, PlayOptions{.compressed = true}}) {
      open();
      const Voice voice = rig->play(add(text), way);
      EXPECT_EQ(rig->run(saw_frames), saw(0, saw_frames));
      EXPECT_EQ(peak(rig->run(256)), 0);
      EXPECT_EQ(rig->end_of(voice).frame, saw_frames);
    }
  }
  files.add("a.wav", Samples(100, 0.5f));
  EXPECT_EQ(must(rig->load("a.wav")).frames(), 100) << "other files go on to Mixtide's own decoders";
  EXPECT_EQ(must(rig->load_from_memory("m", std::as_bytes(std::span("SAW")))).bytes(), 4 * saw_frames);
}

TEST_F(Held, AGamesDecoderFailsByTheFilesName) {
  open();
  for (const auto& [text, cause] :
       {std::pair{"refused", "a pattern is missing"}, {"throws", "a note is wrong"}, {"wide", "99"}}) {
    const std::string message = failure(rig->load(add(text)));
    EXPECT_TRUE(message.starts_with(add(text) + ": ") && message.find(cause) != std::string::npos) << message;
    const Voice voice = rig->play(add(text), {.stream = true});
    rig->run(256);
    EXPECT_EQ(rig->end_of(voice).message, message);
  }
}

TEST_F(Held, ACompressedClipStartsAtOnceAndNeedsNoFile) {
  open({.output = Output::host});
  const Clip clip = must(rig->load(add(""), Storage::compressed));
  EXPECT_TRUE(clip.compressed());
  EXPECT_EQ(clip.frames(), saw_frames);
  EXPECT_LT(clip.bytes(), 66000);
  EXPECT_EQ(rig->cache_stats().bytes, clip.bytes());
  EXPECT_TRUE(clip.samples(0).empty());

  stalled = true;
  for (int i = 0; i < 2; ++i) {
    rig->play(clip, {.volume = 0.25f});
    rig->play(".saw", {.volume = 0.25f, .stream = i == 0});
  }
  Samples out(2 * 7168);
  EXPECT_EQ(heap_use_of([&] { rig->render(out); }).allocations, 0);
  EXPECT_EQ(channel(out, 0), saw(0, 7168));
  stalled = false;
  EXPECT_EQ(files.opened, 1);
}

TEST_F(Held, ACompressedClipLoopsSeeksAndStopsAsAnyOther) {
  const auto perform = [&](Storage storage) {
    open();
    const Clip clip = must(rig->load(add(""), storage));
    const Voice voice = rig->play(clip, {.loop = true});
    rig->run(50000);
    voice.seek(100ms);
    rig->run(8000);
    rig->play(clip, {.offset = 1s});
    rig->run(2000);
    rig->unload(".saw");
    rig->run(2000);
    EXPECT_EQ(rig->count(Outcome::stopped), 2);
    return rig->heard;
  };
  EXPECT_EQ(max_difference(perform(Storage::compressed), perform(Storage::decoded)), 0);
}

TEST_F(Held, ACompressedClipIsKeptWhileItPlays) {
  open({.cache_bytes = 0});
  must(rig->define_sound("theme", {.files = {add("")}, .defaults = {.compressed = true}}));
  EXPECT_TRUE(rig->preload("theme").clips().at(0).compressed());
  const Voice voice = rig->play("theme");
  rig->run(256);
  EXPECT_EQ(rig->cache_stats().count, 1);
  rig->unload("theme");
  rig->run(1024);
  EXPECT_EQ(rig->end_of(voice).reason, Reason::unloaded);
  EXPECT_EQ(rig->cache_stats().count, 0);
}

TEST_F(Held, APlayNeedNotWaitForItsCompressedClip) {
  open({.output = Output::host});
  files.stalled = true;
  const Voice voice = rig->play(add(""), {.compressed = true});
  const Clip clip = rig->find_clip(".saw");
  files.stalled = false;
  run_until(*rig, [&] { return clip.compressed() && voice.position() > 10ms; });
  const auto start = std::ranges::find(rig->heard, saw_at(1)) - rig->heard.begin();
  EXPECT_EQ(slice(rig->heard, start, start + 400), saw(1, 401));
}

TEST_F(Held, AFileThatWouldBeNoSmallerIsDecoded) {
  open();
  const Clip clip = must(rig->load(files.add("a.wav", Samples(48000, 0.5f)), Storage::compressed));
  EXPECT_FALSE(clip.compressed());
  rig->play(clip);
  EXPECT_EQ(rig->run(48000), Samples(48000, 0.5f));
}

TEST_F(Held, ACompressedClipOutlivesItsEngineButNeedsOne) {
  open();
  const Clip clip = must(rig->load(add(""), Storage::compressed));
  open();
  rig->play(clip);
  EXPECT_EQ(rig->run(20000), saw(0, 20000));

  Rig bare;
  const Voice voice = bare.play(clip);
  bare.run(128);
  EXPECT_EQ(bare.end_of(voice).outcome, Outcome::failed);
}

}  // namespace
}  // namespace mixtide::test
