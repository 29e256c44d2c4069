// The game's own formats, and the ways to hold a clip, through C.
#include <algorithm>
#include <array>

#include "tests/io/capi/fixture.hpp"

namespace mixtide::test {
namespace {

/// A file of "DC" and a digit is two seconds of stereo at that many eighths. A 0 cannot be opened, nor a 9
/// read.
struct DcFormat {
  int open = 0;

  mixtide_decoder decoder() {
    mixtide_decoder callbacks = made(mixtide_decoder_init);
    callbacks.user = this;
    callbacks.open = [](void* user, mixtide_file* file, const char*, mixtide_decoded_info* info) -> void* {
      std::array<char, 3> text{};
      if (mixtide_file_get_size(file) != 3 || mixtide_file_read(file, 0, text.data(), 3) != 3) return nullptr;
      if (text[2] == '0') info->error = "it is silent";
      if (text[2] == '0') return nullptr;
      info->channels = 2;
      info->bits = 16;
      info->frames = 96000;
      ++static_cast<DcFormat*>(user)->open;
      return new float(static_cast<float>(text[2] - '0') / 8);
    };
    callbacks.read = [](void*, void* sound, std::int64_t, float* samples,
                        std::int64_t frames) -> std::int64_t {
      std::fill_n(samples, 2 * frames, *static_cast<float*>(sound));
      return *samples > 1 ? -1 : frames;
    };
    callbacks.close = [](void* user, void* sound) {
      --static_cast<DcFormat*>(user)->open;
      delete static_cast<float*>(sound);
    };
    return callbacks;
  }
};

TEST_F(CApi, AGamesDecoderServesLoadsStreamsAndCompressedClips) {
  DcFormat format;
  const mixtide_decoder decoder = format.decoder();
  EXPECT_OK(mixtide_add_decoder(engine, &decoder));
  for (const std::string digit : {"0", "1", "2", "3", "9"}) folder.write(digit, "DC" + digit);

  mixtide_play(engine, "1", &looping);
  looping.stream = 1;
  mixtide_play(engine, "2", &looping);
  looping.compressed = 1;
  mixtide_play(engine, "3", &looping);
  EXPECT_EQ(render(20000), Samples(40000, 0.75f));

  std::array<mixtide_clip, 3> clips{};
  EXPECT_OK(mixtide_find_clip(engine, "3", clips.data()));
  EXPECT_OK(mixtide_load_compressed(engine, "2", &clips[1]));
  EXPECT_OK(mixtide_load_compressed_from_memory(engine, "m", "DC4", 3, &clips[2]));
  for (const mixtide_clip clip : clips) {
    mixtide_clip_info info;
    EXPECT_OK(mixtide_clip_get_info(engine, clip, &info, sizeof info));
    EXPECT_EQ(info.compressed, 1);
    EXPECT_EQ(info.frames, 96000);
  }

  EXPECT_OK(mixtide_load(engine, "dc.wav", nullptr));
  EXPECT_NE(mixtide_load(engine, "0", nullptr), MIXTIDE_OK);
  EXPECT_STREQ(mixtide_last_error(), "0: it is silent");
  EXPECT_NE(mixtide_load(engine, "9", nullptr), MIXTIDE_OK);
  EXPECT_STREQ(mixtide_last_error(), "9: the decoder failed at frame 0");
  const mixtide_decoder empty = made(mixtide_decoder_init);
  EXPECT_EQ(mixtide_add_decoder(engine, &empty), MIXTIDE_ERROR_INVALID_ARGUMENT);
  reopen();
  EXPECT_EQ(format.open, 0);
}

TEST_F(CApi, SixteenBitSamplesAreHeldAsTheyAre) {
  const std::array<std::int16_t, 3> pcm{16384, -32768, 8192};
  const mixtide_audio_format format = made(mixtide_audio_format_init);
  mixtide_clip clip = 0;
  EXPECT_OK(mixtide_clip_from_pcm16(engine, pcm.data(), pcm.size(), &format, &clip));
  Samples read(4);
  EXPECT_EQ(mixtide_clip_read(engine, clip, 0, 1, read.data(), read.size()), 2);
  EXPECT_EQ(read, (Samples{-1, 0.25f, 0, 0}));
  mixtide_clip_info info;
  EXPECT_OK(mixtide_clip_get_info(engine, clip, &info, sizeof info));
  EXPECT_EQ(info.bytes, 6);
  EXPECT_EQ(mixtide_clip_get_samples(engine, clip, 0)[0], 0.5f);
}

}  // namespace
}  // namespace mixtide::test
