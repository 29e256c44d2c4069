// Beats, layers, parameters and snapshots from C.
#include <cmath>
#include <numbers>

#include <mixtide/audio_writer.hpp>

#include "tests/io/capi/fixture.hpp"
#include "tests/support/results.hpp"

namespace mixtide::test {
namespace {

class CMusic : public CApi {
 protected:
  /// "war" has the layers "bass", which is heard at 0.5, and "top", at 0.25.
  CMusic() {
    std::array layers{made(mixtide_layer_init), made(mixtide_layer_init)};
    layers[0].name = "bass";
    layers[1].name = "top";
    layers[0].file = layers[1].file = "dc.wav";
    layers[1].volume = 0.5f;
    layers[1].loop = 1;
    auto sound = made(mixtide_sound_definition_init);
    sound.layers = layers.data();
    sound.layer_count = 2;
    sound.defaults = &looping;
    EXPECT_OK(mixtide_define_sound(engine, "war", &sound));
  }

  mixtide_voice play(const char* sound, const mixtide_play_options* given = nullptr) {
    const mixtide_voice voice = mixtide_play(engine, sound, given);
    EXPECT_NE(voice, 0) << mixtide_last_error();
    return voice;
  }
  mixtide_voice_info first_voice() {
    mixtide_voice_info info{};
    std::size_t count = 0;
    EXPECT_OK(mixtide_list_voices(engine, &info, sizeof info, 1, &count));
    return info;
  }
  static void play_dc(void* engine) { mixtide_play(static_cast<mixtide_engine*>(engine), "dc.wav", nullptr); }

  static constexpr double usual = MIXTIDE_UNSET;
};

TEST_F(CMusic, BeatsAndMarkersAreReportedAndWaitedFor) {
  write_wav(folder / "quiet.wav", Samples(96000));
  const mixtide_named_value marker{"drop", 0.7};
  looping.bpm = 300;
  looping.beats_per_bar = 2;
  looping.first_beat = 0.1;
  looping.markers = &marker;
  looping.marker_count = 1;
  const mixtide_voice voice = play("quiet.wav", &looping);
  render(9600);
  EXPECT_NEAR(mixtide_voice_get_heard_time(engine, voice), 0.2, 1e-9);
  EXPECT_NEAR(first_voice().beat, 0.5, 1e-9);
  EXPECT_EQ(first_voice().beats_per_bar, 2);

  mixtide_cue cue = 0;
  EXPECT_NE(mixtide_sync(engine, "dorp", voice, play_dc, engine, &cue), MIXTIDE_OK);
  EXPECT_TRUE(last_error_has("drop")) << mixtide_last_error();
  EXPECT_NE(mixtide_sync(engine, "bar", voice, nullptr, engine, &cue), MIXTIDE_OK);
  EXPECT_OK(mixtide_sync(engine, "beat", voice, play_dc, engine, &cue));
  EXPECT_OK(mixtide_cue_cancel(engine, cue));
  EXPECT_OK(mixtide_sync(engine, "bar", voice, play_dc, engine, nullptr));
  mixtide_stats stats;
  EXPECT_OK(mixtide_get_stats(engine, &stats, sizeof stats));
  EXPECT_EQ(stats.synced, 1);
  mixtide_update(engine);
  events();
  const Samples heard = channel(render(16000), 0);
  EXPECT_EQ(std::ranges::find(heard, 0.5f) - heard.begin(), 24000 - 9600);
  const mixtide_event beat = events().at(0);
  EXPECT_STREQ(mixtide_event_kind_name(beat.kind), "beat");
  EXPECT_EQ(std::tuple(beat.frame, beat.beat, beat.bar, beat.beat_in_bar), std::tuple(14400, 1, 0, 1));
  render(9600);
  mixtide_event event{};
  while (mixtide_poll_event(engine, &event, sizeof event) != 0 && event.kind != MIXTIDE_EVENT_MARKER)
    continue;
  EXPECT_STREQ(event.marker, "drop");
  EXPECT_EQ(event.frame, 33600);
}

TEST_F(CMusic, AClipListsItsCuePoints) {
  AudioWriter writer =
      must(AudioWriter::create(folder / "a.wav", {.markers = {{"a", Seconds(0.25)}, {"b", Seconds(0.5)}}}));
  must(writer.write(Samples(96000)));
  must(writer.commit());
  mixtide_clip clip = 0;
  EXPECT_OK(mixtide_load(engine, "a.wav", &clip));
  mixtide_named_value first{};
  std::size_t count = 0;
  EXPECT_OK(mixtide_clip_list_markers(engine, clip, &first, 1, &count));
  EXPECT_EQ(count, 2);
  EXPECT_STREQ(first.name, "a");
  EXPECT_EQ(first.value, 0.25);
}

TEST_F(CMusic, LayersHaveTheirOwnVolumes) {
  const mixtide_named_value quiet{"bass", 0.5};
  looping.layers = &quiet;
  looping.layer_count = 1;
  const mixtide_voice voice = play("war", &looping);
  EXPECT_FLOAT_EQ(level(), 0.25 + 0.25);
  EXPECT_OK(mixtide_voice_set_layer(engine, voice, "top", 0, usual));
  EXPECT_FLOAT_EQ(level(), 0.25);
  EXPECT_NE(mixtide_voice_set_layer(engine, voice, "tops", 0, usual), MIXTIDE_OK);
  EXPECT_TRUE(last_error_has("did you mean"));
  EXPECT_NE(mixtide_voice_set_layer(engine, voice, nullptr, 0, usual), MIXTIDE_OK);
  EXPECT_OK(mixtide_voice_fade_along(engine, voice, 0, 0.2, MIXTIDE_CURVE_EQUAL_POWER));
  EXPECT_NEAR(render(4800).back(), 0.25 / std::numbers::sqrt2, 1e-3);
  EXPECT_NE(mixtide_voice_fade_along(engine, voice, 1, 0.2, 7), MIXTIDE_OK);
}

TEST_F(CMusic, ADefinitionReadsBackAndPlaysInOrder) {
  write_wav(folder / "in.wav", Samples(2 * 480, 0.125f), 48000, 2);
  write_wav(folder / "low.wav", Samples(2 * 4800, 0.25f), 48000, 2);
  const char* files[]{"dc.wav", "low.wav"};
  const mixtide_named_value marker{"drop", 0.05};
  looping.markers = &marker;
  looping.marker_count = 1;
  auto sound = made(mixtide_sound_definition_init);
  sound.files = files;
  sound.file_count = 2;
  sound.intro = "in.wav";
  sound.order = MIXTIDE_ORDER_SEQUENCE;
  sound.playlist = 1;
  sound.defaults = &looping;
  EXPECT_OK(mixtide_define_sound(engine, "radio", &sound));
  EXPECT_OK(mixtide_get_sound(engine, "radio", &sound, sizeof sound));
  EXPECT_STREQ(sound.defaults->markers[0].name, "drop");
  EXPECT_OK(mixtide_define_sound(engine, "copy", &sound));
  play("copy");
  const Samples heard = channel(render(12000), 0);
  EXPECT_EQ((Samples{heard[479], heard[480], heard[5280], heard[10080]}),
            (Samples{0.125f, 0.5f, 0.25f, 0.5f}));

  EXPECT_OK(mixtide_get_sound(engine, "war", &sound, sizeof sound));
  ASSERT_EQ(sound.layer_count, 2);
  EXPECT_STREQ(sound.layers[1].name, "top");
  EXPECT_EQ(std::pair(sound.layers[1].volume, sound.layers[1].loop), std::pair(0.5f, 1));
  EXPECT_OK(mixtide_define_sound(engine, "copy", &sound));
}

TEST_F(CMusic, ATrackFollowsTheOneBeforeIt) {
  write_wav(folder / "long.wav", Samples(96000));
  auto music = made(mixtide_music_options_init);
  mixtide_play_music(engine, "long.wav", &music);
  render(9600);
  music.follow = MIXTIDE_FOLLOW_TIME;
  const mixtide_voice voice = mixtide_play_music(engine, "long.wav", &music);
  render(9600);
  EXPECT_NEAR(mixtide_voice_get_time(engine, voice), 0.4, 1e-6);
}

TEST_F(CMusic, AParameterDrivesWhatIsLinkedToIt) {
  auto target = made(mixtide_target_init);
  target.sound = "war";
  target.key = "volume";
  const mixtide_link_point points[]{{0, 0}, {10, 1}};
  EXPECT_NE(mixtide_link(engine, "danger", &target, points, 2), MIXTIDE_OK);
  EXPECT_OK(mixtide_define_parameter(engine, "danger", 5, usual));
  EXPECT_NE(mixtide_link(engine, "danger", nullptr, points, 2), MIXTIDE_OK);
  EXPECT_OK(mixtide_link(engine, "danger", &target, points, 2));
  const mixtide_voice voice = play("war");
  EXPECT_FLOAT_EQ(level(), 0.75 * 0.5);
  EXPECT_OK(mixtide_set_parameter(engine, "danger", 2, usual));
  EXPECT_EQ(mixtide_get_parameter(engine, "danger"), 2);
  EXPECT_FLOAT_EQ(level(), 0.75 * 0.2);
  EXPECT_NE(mixtide_set_parameter(engine, "dangr", 2, usual), MIXTIDE_OK);
  EXPECT_TRUE(last_error_has("danger"));
  EXPECT_OK(mixtide_voice_set_parameter(engine, voice, "danger", 8, usual));
  EXPECT_FLOAT_EQ(level(), 0.75 * 0.8);
  EXPECT_FLOAT_EQ(first_voice().driven_volume, 0.8);

  mixtide_driven driven{};
  std::size_t count = 0;
  EXPECT_OK(mixtide_voice_list_driven(engine, voice, &driven, sizeof driven, 1, &count));
  ASSERT_EQ(count, 1);
  EXPECT_STREQ(driven.name, "danger");
  EXPECT_EQ(std::tuple(driven.snapshot, driven.input, driven.set), std::tuple(0, 8.0f, 1.0f));
  EXPECT_FLOAT_EQ(driven.heard, 0.8);

  const mixtide_named_value own{"danger", 1};
  looping.parameters = &own;
  looping.parameter_count = 1;
  play("war", &looping);
  EXPECT_FLOAT_EQ(level(), 0.75 * (0.8 + 0.1));
  EXPECT_OK(mixtide_unlink(engine, "danger", driven.target));
  EXPECT_FLOAT_EQ(level(), 1.5);

  const char* name = nullptr;
  EXPECT_OK(mixtide_list_parameters(engine, &name, 1, &count));
  EXPECT_STREQ(name, "danger");
  EXPECT_OK(mixtide_undefine_parameter(engine, "danger"));
  EXPECT_EQ(mixtide_get_parameter(engine, "danger"), 0);
  EXPECT_TRUE(last_error_has("danger"));
}

TEST_F(CMusic, ASnapshotFindsAnEffectAndSlowsABus) {
  auto gain = made(mixtide_effect_init);
  gain.type = MIXTIDE_EFFECT_GAIN;
  gain.id = "trim";
  EXPECT_OK(mixtide_bus_set_effects(engine, "sfx", &gain, 1, usual));
  EXPECT_OK(mixtide_bus_set_pitch(engine, "sfx", 0.5f, usual));
  std::array targets{made(mixtide_target_init), made(mixtide_target_init)};
  targets[0].bus = targets[1].bus = "sfx";
  targets[0].effect_id = "trim";
  targets[0].key = "gainDb";
  targets[1].key = "pitch";
  const float values[]{-20, 0.5f};
  EXPECT_NE(mixtide_define_snapshot(engine, "paused", targets.data(), nullptr, 2), MIXTIDE_OK);
  EXPECT_OK(mixtide_define_snapshot(engine, "paused", targets.data(), values, 2));
  play("dc.wav", &looping);
  EXPECT_OK(mixtide_set_snapshot(engine, "paused", 1, usual));
  EXPECT_EQ(mixtide_get_snapshot(engine, "paused"), 1);
  EXPECT_NEAR(level(), 0.05, 1e-4);
  EXPECT_FLOAT_EQ(first_voice().driven_pitch, 0.25);
  mixtide_bus_info bus;
  EXPECT_OK(mixtide_bus_get_info(engine, "sfx", &bus, sizeof bus));
  EXPECT_EQ(bus.pitch, 0.5f);

  std::array<mixtide_driven, 2> driven{};
  std::size_t count = 0;
  EXPECT_OK(mixtide_list_driven(engine, driven.data(), sizeof driven[0], 2, &count));
  ASSERT_EQ(count, 2);
  const mixtide_driven& trim = driven[driven[0].value == -20 ? 0 : 1];
  EXPECT_STREQ(trim.target->effect_id, "trim");
  EXPECT_EQ(std::tuple(trim.snapshot, trim.set, trim.heard), std::tuple(1, 0.0f, -20.0f));
  const char* name = nullptr;
  EXPECT_OK(mixtide_list_snapshots(engine, &name, 1, &count));
  EXPECT_STREQ(name, "paused");
  EXPECT_OK(mixtide_undefine_snapshot(engine, "paused"));
  EXPECT_NEAR(level(), 0.5, 1e-3);
  EXPECT_NE(mixtide_set_snapshot(engine, "paused", 1, usual), MIXTIDE_OK);
}

}  // namespace
}  // namespace mixtide::test
