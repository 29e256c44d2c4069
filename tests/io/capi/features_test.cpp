// What the C API adds to the C++ one: polled events, handles, callbacks and text.
#include <array>
#include <cstring>
#include <numbers>

#include "tests/io/capi/fixture.hpp"
#include "tests/support/allocations.hpp"

namespace mixtide::test {
namespace {

void count_call(void* calls) {
  ++*static_cast<int*>(calls);
}

TEST_F(CApi, AnEndIsPolledOnceAndCallsBack) {
  int ends = 0;
  auto play = made(mixtide_play_options_init);
  play.start = 100;
  play.on_end = count_call;
  play.user = &ends;
  const mixtide_voice voice = mixtide_play(engine, "dc.wav", &play);
  render(9600);

  const auto polled = events();
  ASSERT_EQ(polled.size(), 1U);
  EXPECT_EQ(polled[0].voice, voice);
  EXPECT_STREQ(mixtide_outcome_name(polled[0].outcome), "finished");
  EXPECT_STREQ(polled[0].sound, "dc.wav");
  EXPECT_STREQ(polled[0].bus, "sfx");
  EXPECT_EQ(polled[0].start, 100);
  EXPECT_EQ(polled[0].frame, 4900);
  EXPECT_EQ(ends, 1);
  EXPECT_TRUE(events().empty());
}

TEST_F(CApi, UnpolledEventsAreBoundedAndTheirLossIsTold) {
  options.event_capacity = 4;
  reopen();
  mixtide_voice last = 0;
  for (int i = 0; i < 10; ++i) {
    last = mixtide_play(engine, "dc.wav", nullptr);
    render(5120);
  }
  const auto polled = events();
  ASSERT_EQ(polled.size(), 4U);
  EXPECT_EQ(polled[0].dropped, 6U);
  EXPECT_EQ(polled[3].dropped, 0U);
  EXPECT_EQ(polled[3].voice, last);
}

TEST_F(CApi, PlayingALoadedClipAndSettersAllocateNothing) {
  const char* name = "a name too long for a string's own buffer";
  mixtide_clip clip = 0;
  mixtide_emitter emitter = 0;
  auto settings = made(mixtide_emitter_settings_init);
  settings.sound = name;
  settings.play_on_awake = settings.spatial = 1;
  EXPECT_OK(mixtide_load(engine, "dc.wav", &clip));
  EXPECT_OK(mixtide_add_clip(engine, name, clip));
  EXPECT_OK(mixtide_set_listener(engine, nullptr, 0));
  EXPECT_OK(mixtide_emitter_create(engine, &emitter));
  EXPECT_OK(mixtide_emitter_set(engine, emitter, &settings));
  int ends = 0;
  looping.bus = "ui";
  looping.on_end = count_call;
  looping.user = &ends;

  int failures = 0;
  // mingw allocates a thread_local at its first use, and a failure is kept in one.
  mixtide_result stale = mixtide_voice_set_pan(engine, 0, 1, 0);
  const HeapUse used = heap_use_of([&] {
    for (const mixtide_voice voice :
         {mixtide_play_clip(engine, clip, &looping), mixtide_play(engine, name, &looping)}) {
      failures += mixtide_voice_set_volume(engine, voice, 0.5f, MIXTIDE_UNSET);
      failures += mixtide_voice_set_position(engine, voice, {1, 2, 3}, 0.1);
      failures += mixtide_voice_set_falloff(engine, voice, nullptr, 0.1);
      failures += mixtide_voice_set_bus(engine, voice, "sfx", 0.1);
      failures += mixtide_voice_stop(engine, voice, 0.1);
    }
    settings.position.x = 200;
    failures += mixtide_emitter_set(engine, emitter, &settings);
    failures += mixtide_bus_set_volume(engine, "sfx", 0.5f, MIXTIDE_UNSET);
    stale = mixtide_voice_set_pan(engine, 0, 1, 0);
  });
  EXPECT_EQ(used.allocations, 0U);
  EXPECT_EQ(failures, 0);
  EXPECT_EQ(stale, MIXTIDE_ERROR_STALE);
}

TEST_F(CApi, AHandleHoldsItsClipInTheCache) {
  const std::array names{"dc.wav", "gone.wav"};
  mixtide_preload preload = 0;
  EXPECT_OK(mixtide_preload_start(engine, names.data(), 2, &preload));
  EXPECT_EQ(mixtide_preload_wait(engine, preload), MIXTIDE_ERROR_NOT_FOUND);
  EXPECT_EQ(mixtide_preload_get_progress(engine, preload), 1);
  std::array<mixtide_clip_info, 2> clips{};
  std::size_t count = 0;
  EXPECT_OK(mixtide_preload_list_clips(engine, preload, clips.data(), sizeof clips[0], 2, &count));
  EXPECT_EQ(clips[0].frames, 4800);
  EXPECT_EQ(clips[1].state, MIXTIDE_CLIP_FAILED);
  EXPECT_NE(std::strstr(clips[1].error, "gone.wav"), nullptr);

  mixtide_clip clip = 0;
  mixtide_cache_stats cache;
  EXPECT_OK(mixtide_find_clip(engine, "dc.wav", &clip));
  EXPECT_OK(mixtide_preload_release(engine, preload));
  EXPECT_OK(mixtide_set_cache_budget(engine, 10));
  EXPECT_OK(mixtide_get_cache_stats(engine, &cache, sizeof cache));
  EXPECT_EQ(cache.bytes, clips[0].bytes);
  EXPECT_EQ(cache.budget, 10U);
  EXPECT_OK(mixtide_clip_release(engine, clip));
  EXPECT_OK(mixtide_trim_cache(engine, 0));
  EXPECT_EQ(mixtide_find_clip(engine, "dc.wav", nullptr), MIXTIDE_ERROR_NOT_FOUND);
}

TEST_F(CApi, ClipsComeFromSamplesAndFromMemory) {
  const Samples steps{0.1f, 0.1f, 0.2f, 0.2f, 0.3f, 0.3f};
  const mixtide_audio_format format{sizeof format, 48000, 2, 1, 3};
  mixtide_clip clip = 0;
  EXPECT_OK(mixtide_clip_from_samples(engine, steps.data(), steps.size(), &format, &clip));
  EXPECT_EQ(mixtide_clip_get_samples(engine, clip, 1)[2], 0.3f);
  EXPECT_EQ(mixtide_clip_get_samples(engine, clip, 2), nullptr);
  mixtide_play_clip(engine, clip, &looping);
  EXPECT_EQ(channel(render(5), 0), (Samples{0.1f, 0.2f, 0.3f, 0.2f, 0.3f}));

  reopen();
  const std::string bytes = read_bytes(folder / "dc.wav");
  for (const char* name : {"one", "two"}) {
    EXPECT_OK(mixtide_load_from_memory(engine, name, bytes.data(), bytes.size(), nullptr));
    mixtide_play(engine, name, &looping);
  }
  EXPECT_EQ(level(), 1);
  EXPECT_OK(mixtide_unload(engine, "one"));
  EXPECT_EQ(level(), 0.5f);
  EXPECT_OK(mixtide_unload_all(engine));
  EXPECT_EQ(level(), 0);
}

TEST_F(CApi, AFileReaderServesAnArchive) {
  struct Archive {
    std::string bytes;
    int open = 0;
    bool broken = false;
  } archive{read_bytes(folder / "dc.wav")};
  auto reader = made(mixtide_file_reader_init);
  reader.user = &archive;
  reader.open = [](void* user, const char* path, std::uint64_t* length) -> void* {
    auto& from = *static_cast<Archive*>(user);
    if (!std::string_view(path).starts_with("packed")) return nullptr;
    ++from.open;
    *length = from.bytes.size();
    return from.bytes.data();
  };
  reader.read = [](void* user, void* file, std::uint64_t offset, void* bytes, std::size_t count) {
    std::memcpy(bytes, static_cast<char*>(file) + offset, count);
    return static_cast<Archive*>(user)->broken ? -1 : static_cast<std::int64_t>(count);
  };
  reader.close = [](void* user, void*) { --static_cast<Archive*>(user)->open; };
  options.root = nullptr;
  options.file_reader = &reader;
  reopen();

  mixtide_play_music(engine, "packed.wav", nullptr);
  EXPECT_FLOAT_EQ(level(), 0.4f);
  EXPECT_EQ(mixtide_load(engine, "loose.wav", nullptr), MIXTIDE_ERROR_NOT_FOUND);
  archive.broken = true;
  EXPECT_EQ(mixtide_load(engine, "packed too.wav", nullptr), MIXTIDE_ERROR_BAD_FILE);
  reopen();
  EXPECT_EQ(archive.open, 0);
}

TEST_F(CApi, AMixIsSavedLoadedAndReadBack) {
  const char* file = "dc.wav";
  auto definition = made(mixtide_sound_definition_init);
  definition.files = &file;
  definition.file_count = 1;
  definition.cooldown = 0.25;
  looping.bus = "steps";
  definition.defaults = &looping;
  EXPECT_OK(mixtide_create_bus(engine, "steps", "sfx"));
  EXPECT_OK(mixtide_bus_set_volume(engine, "steps", 0.5f, 0));
  EXPECT_OK(mixtide_define_sound(engine, "step", &definition));
  const std::string mix = (folder / "mix.json").string();
  EXPECT_OK(mixtide_save_mix(engine, mix.c_str()));
  reopen();
  EXPECT_OK(mixtide_load_mix(engine, mix.c_str(), 0));
  EXPECT_EQ(mixtide_get_mix_file(engine), mix);
  const mixtide_voice voice = mixtide_play(engine, "step", nullptr);
  EXPECT_EQ(level(), 0.25f);

  // Text outlives calls of other functions, so a list can be walked with them.
  std::array<mixtide_bus_info, 8> buses{};
  std::size_t count = 0;
  const char* name = nullptr;
  mixtide_bus_info info;
  mixtide_voice listed = 0;
  EXPECT_OK(mixtide_list_buses(engine, buses.data(), sizeof buses[0], buses.size(), &count));
  ASSERT_EQ(count, 6U);
  EXPECT_OK(mixtide_list_sounds(engine, &name, 1, &count));
  EXPECT_OK(mixtide_get_sound(engine, name, &definition, sizeof definition));
  EXPECT_OK(mixtide_list_voices_of(engine, name, &listed, 1, &count));
  EXPECT_OK(mixtide_bus_get_info(engine, buses[5].name, &info, sizeof info));
  EXPECT_OK(mixtide_bus_get_info(engine, info.parent, &info, sizeof info));
  EXPECT_STREQ(info.name, "sfx");
  EXPECT_STREQ(buses[5].name, "steps");
  EXPECT_EQ(buses[0].parent, nullptr);
  EXPECT_EQ(listed, voice);
  EXPECT_EQ(definition.cooldown, 0.25);
  EXPECT_STREQ(definition.defaults->bus, "steps");
  EXPECT_TRUE(std::string_view(definition.files[0]).ends_with("dc.wav"));
  EXPECT_OK(mixtide_undefine_sound(engine, "step"));
  EXPECT_EQ(mixtide_get_sound(engine, "step", &definition, sizeof definition), MIXTIDE_ERROR_NOT_FOUND);
}

TEST_F(CApi, OptionsReachTheEngine) {
  std::string log;
  const std::string mix = folder.write("mix.json", R"({"voices": 7, "rate": 32000})").string();
  options.mix = mix.c_str();
  options.rate = 44100;
  options.audible_voices = 1;
  options.steal = MIXTIDE_STEAL_NONE;
  options.steal_after = 2;
  options.channels = 1;
  options.user = &log;
  options.log = [](void* user, const char* message) { *static_cast<std::string*>(user) += message; };
  reopen();
  mixtide_engine_info info;
  EXPECT_OK(mixtide_get_engine_info(engine, &info, sizeof info));
  EXPECT_EQ(std::tuple(info.rate, info.voices, info.steal, info.steal_after, info.latency),
            std::tuple(44100, 7, int{MIXTIDE_STEAL_NONE}, 2.0, 0));

  looping.position.x = 0;
  const mixtide_voice first = mixtide_play(engine, "dc.wav", &looping);
  const mixtide_voice second = mixtide_play(engine, "dc.wav", &looping);
  render(512);
  EXPECT_EQ(mixtide_now(engine), 1024) << "mono frames";
  EXPECT_EQ(mixtide_voice_is_virtual(engine, first) + mixtide_voice_is_virtual(engine, second), 1);
  EXPECT_NE(log.find("listener"), std::string::npos) << log;
  reopen();
}

TEST(CApiSpatial, PureFunctionsFollowTheFormulas) {
  auto listener = made(mixtide_listener_init);
  listener.angle = std::numbers::pi_v<float>;
  EXPECT_FLOAT_EQ(mixtide_distance({1, 2, 3}, {3, 5, 9}), 7);
  EXPECT_FLOAT_EQ(mixtide_distance_gain(250, nullptr), 0.4f);
  EXPECT_NEAR(mixtide_spatial_pan({600, 0, 0}, &listener, 1000), -0.6, 1e-6);
}

}  // namespace
}  // namespace mixtide::test
