// The C API's part of sound in space gives the bits of the C++ one.
#include <mixtide/engine.hpp>
#include "tests/core/space/world.hpp"
#include "tests/io/capi/fixture.hpp"
#include "tests/support/allocations.hpp"

namespace mixtide::test {
namespace {

constexpr float unset_field = MIXTIDE_UNSET;

class CSpace : public CApi {
 protected:
  CSpace() {
    write_wav(folder / "noise.wav", noise(900, 1));
    send.to = "ui";
    send.gain = 0.5f;
  }
  mixtide_send send = made(mixtide_send_init);
};

TEST_F(CSpace, EveryCallGivesTheBitsOfItsTwin) {
  auto space = made(mixtide_space_init);
  space.min_distance = 2, space.max_distance = 90, space.rolloff = 0.5f, space.radius = 7;
  space.speed_of_sound = 200, space.doppler = 2, space.left_handed = 1;
  options.space = &space;
  reopen();
  EngineRig twin({.root = folder.path(), .space = {{}, 2, 90, {}, 0.5f, 7, 200, 2, true}});
  const auto same = [&](std::size_t frames = 896) {
    const Samples heard = render(frames);
    return peak(heard) > 0.01 && heard == twin.stereo(frames);
  };
  auto listener = made(mixtide_listener_init);
  listener.forward = {1, 0, 1}, listener.up = {0, 1, 1}, listener.velocity = {5, 0, 0},
  listener.focus = {1, 1, 1};
  EXPECT_OK(mixtide_set_listener(engine, &listener, 0));
  twin.set_listener({{}, 0, Position{1, 0, 1}, {0, 1, 1}, {5, 0, 0}, Position{1, 1, 1}}, 0s);
  listener.index = 2, listener.position = {9, 0, 0};
  EXPECT_OK(mixtide_set_listener(engine, &listener, 0));
  twin.set_listener({{9, 0, 0}, 0, Position{1, 0, 1}, {0, 1, 1}, {5, 0, 0}, Position{1, 1, 1}, 2}, 0s);

  looping.position = {4, 0, 1}, looping.velocity = {9, 0, 0}, looping.direction = {0, 0, 1};
  looping.doppler = 0.5f, looping.cone = {10, 300, 0.5f}, looping.spread = 0.1f, looping.listener = 2;
  looping.sends = &send, looping.send_count = 1;
  const mixtide_voice id = mixtide_play(engine, "noise.wav", &looping);
  const Voice voice = twin.play("noise.wav", {.loop = true,
                                              .position = Position{4, 0, 1},
                                              .velocity = Position{9, 0, 0},
                                              .doppler = 0.5f,
                                              .direction = Position{0, 0, 1},
                                              .cone = Cone{10, 300, 0.5f},
                                              .spread = 0.1f,
                                              .listener = 2,
                                              .sends = {{"ui", 0.5f}}});
  EXPECT_TRUE(same());

  send.to = "music";
  for (const mixtide_result result :
       {mixtide_voice_set_velocity(engine, id, {1, 20, 3}, 0.01),
        mixtide_voice_set_doppler(engine, id, 2, 0.01),
        mixtide_voice_set_direction(engine, id, {1, 2, 3}, 0.1),
        mixtide_voice_set_spread(engine, id, 0.4f, 0.1),
        mixtide_voice_set_cone(engine, id, {20, unset_field, 0.4f}, 0.01),
        mixtide_voice_set_radius(engine, id, 30, 0.01), mixtide_voice_set_sends(engine, id, &send, 1, 0.01),
        mixtide_set_speakers(engine, MIXTIDE_SPEAKERS_HEADPHONES, 0.01)})
    EXPECT_OK(result);
  voice.set_velocity({1, 20, 3}, 10ms), voice.set_doppler(2, 10ms),
      voice.set_direction(Position{1, 2, 3}, 100ms);
  voice.set_spread(0.4f, 100ms), voice.set_cone(Cone{20, 360, 0.4f}, 10ms), voice.set_radius(30, 10ms);
  voice.set_sends({{"music", 0.5f}}, 10ms), must(twin.set_speakers(Speakers::headphones, 10ms));
  EXPECT_TRUE(same());

  mixtide_voice_info info;
  std::size_t count = 0;
  EXPECT_OK(mixtide_list_voices(engine, &info, sizeof info, 1, &count));
  const VoiceInfo wanted = twin.voices()[0];
  EXPECT_EQ(
      std::tuple(info.listener, info.azimuth, info.elevation, info.spread, info.cone_gain, info.doppler),
      std::tuple(2, *wanted.azimuth, *wanted.elevation, wanted.spread, wanted.cone_gain, wanted.doppler));

  for (const mixtide_result result :
       {mixtide_voice_set_cone(engine, id, {unset_field, unset_field, unset_field}, 0.01),
        mixtide_voice_set_listener(engine, id, MIXTIDE_UNSET),
        mixtide_voice_set_relative(engine, id, 1, 0.01),
        mixtide_voice_set_sends(engine, id, nullptr, 0, 0.01)})
    EXPECT_OK(result);
  voice.set_cone({}, 10ms), voice.set_listener({}), voice.set_relative(true, 10ms), voice.set_sends({}, 10ms);
  EXPECT_TRUE(same());
  EXPECT_OK(mixtide_get_listener_at(engine, 2, &listener, sizeof listener));
  EXPECT_EQ(std::tuple(listener.position.x, listener.up.z, listener.enabled), std::tuple(9, 1, 1));
}

TEST_F(CSpace, AnEmitterAndACustomEffectWorkInSurround) {
  options.speakers = MIXTIDE_SPEAKERS_QUAD;
  reopen();
  int told = 0;
  auto callbacks = made(mixtide_effect_callbacks_init);
  callbacks.user = &told;
  callbacks.max_channels = 8;
  callbacks.prepare_channels = [](void* user, int32_t, int32_t, int32_t count) {
    *static_cast<int*>(user) = count;
  };
  callbacks.process = [](void*, float* const* planes, int32_t count, int32_t frames) {
    std::for_each_n(planes[count - 1], frames, [](float& sample) { sample = -sample; });
  };
  auto effect = made(mixtide_effect_init);
  effect.type = MIXTIDE_EFFECT_CUSTOM;
  EXPECT_OK(mixtide_custom_effect_create(engine, &callbacks, &effect.custom));
  EXPECT_OK(mixtide_bus_set_effects(engine, "ui", &effect, 1, 0));
  EXPECT_EQ(told, 4);

  mixtide_emitter emitter = 0;
  EXPECT_OK(mixtide_emitter_create(engine, &emitter));
  auto settings = made(mixtide_emitter_settings_init);
  settings.sound = "dc.wav", settings.play_on_awake = settings.spatial = settings.relative = 1;
  settings.position = {5, 0, 5}, settings.sends = &send, settings.send_count = 1;
  EXPECT_OK(mixtide_emitter_set(engine, emitter, &settings));
  const Samples out = render(256);
  EXPECT_THAT(Gains(out.end() - 4, out.end()), are_near({0, 0, 0, 0.25}));
  settings.velocity = {1, 2, 3}, send.gain = 1;
  EXPECT_EQ(heap_use_of([&] { mixtide_emitter_set(engine, emitter, &settings); }).allocations, 0U);
  EXPECT_NEAR(render(2048).back(), 0, 1e-5);
}

TEST_F(CSpace, BadInputIsRefusedWithItsCause) {
  const auto refused = [](mixtide_result result, const char* cause) {
    EXPECT_NE(result, MIXTIDE_OK) << cause;
    EXPECT_TRUE(last_error_has(cause)) << mixtide_last_error();
  };
  const mixtide_voice voice = mixtide_play(engine, "dc.wav", &looping);
  auto listener = made(mixtide_listener_init);
  listener.forward = {0, 1, 0};
  refused(mixtide_set_listener(engine, &listener, 0), "parallel");
  refused(mixtide_set_speakers(engine, MIXTIDE_SPEAKERS_5_1, 0), "only between");
  refused(mixtide_voice_set_spread(engine, voice, NAN, 0), "NaN");
  const std::vector five(5, send);
  refused(mixtide_voice_set_sends(engine, voice, five.data(), 5, 0), "4 sends");
  refused(mixtide_voice_set_sends(engine, voice, nullptr, 1, 0), "NULL");
  send.to = "nowhere";
  refused(mixtide_voice_set_sends(engine, voice, &send, 1, 0), "nowhere");
  EXPECT_EQ(level(), 0.5f);
  options.speakers = 77;
  mixtide_engine* other = nullptr;
  refused(mixtide_open(&options, &other), "none of its constants");
}

TEST_F(CSpace, AResponseAndADefinitionsSendsReadBack) {
  auto effect = made(mixtide_effect_init);
  effect.type = MIXTIDE_EFFECT_CONVOLUTION, effect.file = "half.wav", effect.wet = 1, effect.normalize = 0;
  write_wav(folder / "half.wav", Samples{0.5f});
  EXPECT_OK(mixtide_bus_set_effects(engine, "ui", &effect, 1, 0));
  auto definition = made(mixtide_sound_definition_init);
  const char* const file = "dc.wav";
  looping.sends = &send, looping.send_count = 1;
  definition.files = &file, definition.file_count = 1, definition.defaults = &looping;
  EXPECT_OK(mixtide_define_sound(engine, "wet", &definition));
  mixtide_play(engine, "wet", nullptr);
  EXPECT_NEAR(level(), 0.5 * 1.25, 1e-5);
  std::size_t count = 0;
  EXPECT_OK(mixtide_bus_list_effects(engine, "ui", &effect, sizeof effect, 1, &count));
  EXPECT_STREQ(effect.file, "half.wav");
  for (int round = 0; round < 2; ++round) {
    EXPECT_OK(mixtide_get_sound(engine, "wet", &definition, sizeof definition));
    ASSERT_EQ(definition.defaults->send_count, 1U);
    EXPECT_STREQ(definition.defaults->sends->to, "ui");
  }
}

}  // namespace
}  // namespace mixtide::test
