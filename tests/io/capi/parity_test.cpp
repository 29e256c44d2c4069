// The same calls in C and in C++ give the same bits.
#include <mixtide/engine.hpp>

#include "tests/io/capi/fixture.hpp"
#include "tests/support/results.hpp"

namespace mixtide::test {
namespace {

using namespace std::chrono_literals;

/// The C API casts between its constants and the enumerators, so each pair must have one value.
template <class Enum>
constexpr bool same(std::initializer_list<Enum> enumerators, std::initializer_list<int> constants) {
  return std::ranges::equal(enumerators, constants, {}, [](Enum value) { return static_cast<int>(value); });
}

static_assert(same({Output::device, Output::host, Output::offline},
                   {MIXTIDE_OUTPUT_DEVICE, MIXTIDE_OUTPUT_HOST, MIXTIDE_OUTPUT_OFFLINE}));
static_assert(same({StealPolicy::oldest, StealPolicy::quietest, StealPolicy::none},
                   {MIXTIDE_STEAL_OLDEST, MIXTIDE_STEAL_QUIETEST, MIXTIDE_STEAL_NONE}));
static_assert(same({Resampler::sinc, Resampler::cubic, Resampler::linear},
                   {MIXTIDE_RESAMPLER_SINC, MIXTIDE_RESAMPLER_CUBIC, MIXTIDE_RESAMPLER_LINEAR}));
static_assert(same({Attenuation::linear, Attenuation::inverse, Attenuation::exponential},
                   {MIXTIDE_ATTENUATION_LINEAR, MIXTIDE_ATTENUATION_INVERSE,
                    MIXTIDE_ATTENUATION_EXPONENTIAL}));
static_assert(same({FilterType::lowpass, FilterType::highpass, FilterType::bandpass, FilterType::notch,
                    FilterType::allpass, FilterType::peaking, FilterType::lowshelf, FilterType::highshelf},
                   {MIXTIDE_FILTER_LOWPASS, MIXTIDE_FILTER_HIGHPASS, MIXTIDE_FILTER_BANDPASS,
                    MIXTIDE_FILTER_NOTCH, MIXTIDE_FILTER_ALLPASS, MIXTIDE_FILTER_PEAKING,
                    MIXTIDE_FILTER_LOWSHELF, MIXTIDE_FILTER_HIGHSHELF}));
static_assert(same({EventKind::voice_ended, EventKind::underrun, EventKind::device_lost,
                    EventKind::device_restored, EventKind::mix_reloaded, EventKind::warning},
                   {MIXTIDE_EVENT_VOICE_ENDED, MIXTIDE_EVENT_UNDERRUN, MIXTIDE_EVENT_DEVICE_LOST,
                    MIXTIDE_EVENT_DEVICE_RESTORED, MIXTIDE_EVENT_MIX_RELOADED, MIXTIDE_EVENT_WARNING}));
static_assert(same({Outcome::finished, Outcome::stopped, Outcome::stolen, Outcome::rejected, Outcome::failed},
                   {MIXTIDE_OUTCOME_FINISHED, MIXTIDE_OUTCOME_STOPPED, MIXTIDE_OUTCOME_STOLEN,
                    MIXTIDE_OUTCOME_REJECTED, MIXTIDE_OUTCOME_FAILED}));
static_assert(same({Reason::end_of_sound, Reason::requested, Reason::unloaded, Reason::replaced,
                    Reason::pool_full, Reason::max_instances, Reason::cooldown, Reason::unknown_bus,
                    Reason::invalid_option, Reason::unreadable},
                   {MIXTIDE_REASON_END_OF_SOUND, MIXTIDE_REASON_REQUESTED, MIXTIDE_REASON_UNLOADED,
                    MIXTIDE_REASON_REPLACED, MIXTIDE_REASON_POOL_FULL, MIXTIDE_REASON_MAX_INSTANCES,
                    MIXTIDE_REASON_COOLDOWN, MIXTIDE_REASON_UNKNOWN_BUS, MIXTIDE_REASON_INVALID_OPTION,
                    MIXTIDE_REASON_UNREADABLE}));
static_assert(same({VoiceState::loading, VoiceState::playing, VoiceState::paused, VoiceState::stopping,
                    VoiceState::ended},
                   {MIXTIDE_VOICE_LOADING, MIXTIDE_VOICE_PLAYING, MIXTIDE_VOICE_PAUSED,
                    MIXTIDE_VOICE_STOPPING, MIXTIDE_VOICE_ENDED}));
static_assert(same({LoadState::loading, LoadState::ready, LoadState::failed},
                   {MIXTIDE_CLIP_LOADING, MIXTIDE_CLIP_READY, MIXTIDE_CLIP_FAILED}));
static_assert(same({DeviceState::none, DeviceState::running, DeviceState::silent, DeviceState::suspended},
                   {MIXTIDE_DEVICE_NONE, MIXTIDE_DEVICE_RUNNING, MIXTIDE_DEVICE_SILENT,
                    MIXTIDE_DEVICE_SUSPENDED}));

/// Two engines, one driven from each language.
class Parity : public CApi {
 protected:
  Parity() {
    write_wav(folder / "a.wav", noise(30000, 1), 44100);
    write_wav(folder / "b.wav", noise(60000, 2), 48000, 2);
    options.limiter = MIXTIDE_UNSET;
    options.quantum = 64;
    options.resampler = MIXTIDE_RESAMPLER_CUBIC;
    options.seed = 9;
    reopen();
  }

  /// Renders both. Sound is required, so that two silences cannot pass.
  void compare(const char* step) {
    Samples expected(2 * 1500);
    cpp.render(expected);
    cpp.update();
    EXPECT_GT(rms(expected), 1e-3) << step;
    EXPECT_TRUE(render(1500) == expected) << step;
  }

  Engine cpp = must(Engine::open({.output = Output::offline,
                                  .quantum = 64,
                                  .resampler = Resampler::cubic,
                                  .seed = 9,
                                  .root = folder.path()}));
};

TEST_F(Parity, CuesAndScopes) {
  const auto play_loop = [](void* user) {
    mixtide_play_options quiet;
    mixtide_play_options_init(&quiet, sizeof quiet);
    quiet.loop = 1;
    quiet.gain_db = -6;
    mixtide_play(static_cast<mixtide_engine*>(user), "a.wav", &quiet);
  };
  const auto cpp_loop = [&] { cpp.play("a.wav", {.loop = true, .gain_db = -6}); };
  mixtide_cue cue = 0;
  EXPECT_EQ(mixtide_together(engine, play_loop, engine), MIXTIDE_OK);
  EXPECT_EQ(mixtide_at(engine, 777, play_loop, engine, nullptr), MIXTIDE_OK);
  EXPECT_EQ(mixtide_at(engine, 2000, play_loop, engine, &cue), MIXTIDE_OK);
  cpp.together(cpp_loop);
  cpp.at(777, cpp_loop);
  compare("dated");
  EXPECT_EQ(mixtide_cue_cancel(engine, cue), MIXTIDE_OK);
  EXPECT_EQ(mixtide_cue_cancel(engine, cue), MIXTIDE_ERROR_STALE);
  compare("cancelled");
}

TEST_F(Parity, MusicWithPlayOptionsOnABusThatIsTunedAndRemoved) {
  mixtide_effect gain;
  mixtide_effect_init(&gain, sizeof gain);
  gain.type = MIXTIDE_EFFECT_GAIN;
  mixtide_create_bus(engine, "cave", "music");
  mixtide_bus_set_effects(engine, "cave", &gain, 1, 0);
  const Bus cave = must(cpp.create_bus("cave", "music"));
  must(cave.set_effects({Gain{}}));
  auto play = looping;
  play.bus = "cave";
  play.pitch = 1.5f;
  play.highpass = 300;
  mixtide_music_options music;
  mixtide_music_options_init(&music, sizeof music);
  music.volume = 0.5f;
  music.play = &play;
  const mixtide_voice id = mixtide_play_music(engine, "b.wav", &music);
  const Voice track =
      cpp.play_music("b.wav", {.bus = "cave", .volume = 0.5f, .pitch = 1.5f, .highpass = 300});
  compare("music");
  gain.gain_db = -9;
  EXPECT_EQ(mixtide_bus_set_effect(engine, "cave", 0, &gain, 0.01), MIXTIDE_OK);
  EXPECT_EQ(mixtide_voice_set_gain_db(engine, id, 4, 0.02), MIXTIDE_OK);
  must(cave.set_effect(0, Gain{-9}, 10ms));
  track.set_gain_db(4, 20ms);
  EXPECT_EQ(mixtide_voice_set_highpass(engine, id, 900, 0.01), MIXTIDE_OK);
  track.set_highpass(900, 10ms);
  compare("tuned");
  EXPECT_EQ(mixtide_bus_remove(engine, "cave", 0.02), MIXTIDE_OK);
  must(cave.remove(20ms));
  compare("removed");
}

TEST_F(Parity, PlayOptionsAndSetters) {
  auto c = looping;
  c.bus = "ui";
  c.volume = 0.7f;
  c.pan = -0.2f;
  c.pitch = 1.3f;
  c.priority = 2;
  c.loop_start = 0.1;
  c.loop_end = 0.12;
  c.offset = 0.09;
  c.fade_in = 0.01;
  c.stream = 1;
  c.lowpass = 5000;
  c.position.y = 90;
  c.min_distance = 20;
  c.max_distance = 400;
  c.attenuation = MIXTIDE_ATTENUATION_EXPONENTIAL;
  c.rolloff = 0.5f;
  c.start = 77;
  const mixtide_voice id = mixtide_play(engine, "a.wav", &c);
  const Voice voice = cpp.play("a.wav", {.bus = "ui",
                                         .volume = 0.7f,
                                         .pan = -0.2f,
                                         .pitch = 1.3f,
                                         .loop = true,
                                         .loop_start = 100ms,
                                         .loop_end = 120ms,
                                         .priority = 2,
                                         .offset = 90ms,
                                         .fade_in = 10ms,
                                         .stream = true,
                                         .lowpass = 5000,
                                         .position = Position{0, 90},
                                         .min_distance = 20,
                                         .max_distance = 400,
                                         .attenuation = Attenuation::exponential,
                                         .rolloff = 0.5f,
                                         .start = 77});
  compare("play");

  EXPECT_OK(mixtide_voice_set_volume(engine, id, 0.9f, MIXTIDE_UNSET));
  EXPECT_OK(mixtide_voice_set_pan(engine, id, 0.4f, 0.02));
  EXPECT_OK(mixtide_voice_set_pitch(engine, id, 0.8f, 0.025));
  EXPECT_OK(mixtide_voice_fade_to(engine, id, 0.6f, 0.01));
  EXPECT_OK(mixtide_voice_set_lowpass(engine, id, MIXTIDE_UNSET, -1));
  EXPECT_OK(mixtide_voice_set_loop(engine, id, 0));
  EXPECT_OK(mixtide_voice_set_priority(engine, id, -4));
  voice.set_volume(0.9f);
  voice.set_pan(0.4f, 20ms);
  voice.set_pitch(0.8f, 25ms);
  voice.fade_to(0.6f, 10ms);
  voice.set_lowpass(std::nullopt);
  voice.set_loop(false);
  voice.set_priority(-4);
  compare("setters");

  auto falloff = made(mixtide_falloff_init);
  falloff.attenuation = MIXTIDE_ATTENUATION_LINEAR;
  auto listener = made(mixtide_listener_init);
  listener.position = {5, 6, 7};
  listener.angle = 1;
  EXPECT_OK(mixtide_voice_set_position(engine, id, {300, 20, 10}, 0.01));
  EXPECT_OK(mixtide_voice_set_falloff(engine, id, &falloff, 0.02));
  EXPECT_OK(mixtide_set_listener(engine, &listener, 0.03));
  EXPECT_OK(mixtide_voice_set_bus(engine, id, "music", 0.02));
  EXPECT_OK(mixtide_schedule_at(engine, mixtide_now(engine) + 500));
  EXPECT_OK(mixtide_voice_seek(engine, id, 0.3));
  voice.set_position({300, 20, 10}, 10ms);
  voice.set_falloff({.attenuation = Attenuation::linear}, 20ms);
  cpp.set_listener({{5, 6, 7}, 1}, 30ms);
  voice.set_bus("music", 20ms);
  cpp.schedule_at(cpp.now() + 500);
  voice.seek(300ms);
  compare("moves");

  EXPECT_EQ(mixtide_voice_get_time(engine, id), voice.position().count());
  EXPECT_EQ(mixtide_voice_get_duration(engine, id), 30000 / 44100.0);
  EXPECT_EQ(mixtide_voice_get_volume(engine, id), 0.9f);
  EXPECT_EQ(mixtide_voice_get_pan(engine, id), 0.4f);
  EXPECT_EQ(mixtide_voice_get_pitch(engine, id), 0.8f);
  mixtide_voice_info info;
  std::size_t count = 0;
  EXPECT_OK(mixtide_list_voices(engine, &info, sizeof info, 1, &count));
  EXPECT_EQ(info.priority, -4);
  EXPECT_STREQ(info.bus, "music");
  EXPECT_EQ(info.distance, cpp.voices().at(0).distance);

  EXPECT_OK(mixtide_voice_pause(engine, id, 0.02));
  voice.pause(20ms);
  compare("pause");
  EXPECT_EQ(mixtide_voice_get_state(engine, id), MIXTIDE_VOICE_PAUSED);
  EXPECT_OK(mixtide_voice_resume(engine, id, 0.01));
  voice.resume(10ms);
  compare("resume");
  EXPECT_OK(mixtide_voice_stop(engine, id, 0.025));
  voice.stop(25ms);
  compare("stop");
}

TEST_F(Parity, BusesEffectsDuckingAndSends) {
  std::vector effects(4, made(mixtide_effect_init));
  effects[0].filter = MIXTIDE_FILTER_PEAKING;
  effects[0].frequency = 900;
  effects[0].q = 2;
  effects[0].gain_db = 5;
  effects[1].type = MIXTIDE_EFFECT_REVERB;
  effects[1].seconds = 0.7;
  effects[1].wet = 0.5f;
  effects[1].damping = 0.6f;
  effects[1].pre_delay = 0.004;
  effects[1].decay = 2;
  effects[2].type = MIXTIDE_EFFECT_COMPRESSOR;
  effects[2].threshold_db = -30;
  effects[2].ratio = 4;
  effects[2].knee_db = 6;
  effects[2].attack = 0.001;
  effects[2].release = 0.1;
  effects[3].type = MIXTIDE_EFFECT_GAIN;
  effects[3].gain_db = -3;
  const mixtide_duck_rule rule{sizeof rule, "voice", 0.2f, 0.01f, 0.02, 0.03, 0.005};
  const mixtide_send send{sizeof send, 0.6f, "hall"};
  EXPECT_OK(mixtide_create_bus(engine, "hall", "ui"));
  EXPECT_OK(mixtide_bus_set_effects(engine, "hall", effects.data(), 4, MIXTIDE_UNSET));
  EXPECT_OK(mixtide_bus_set_duck_rules(engine, "sfx", &rule, 1));
  EXPECT_OK(mixtide_bus_set_sends(engine, "sfx", &send, 1, MIXTIDE_UNSET));
  mixtide_play(engine, "b.wav", &looping);
  looping.bus = "voice";
  mixtide_play(engine, "a.wav", &looping);

  const Bus hall = must(cpp.create_bus("hall", "ui"));
  must(hall.set_effects({Filter{FilterType::peaking, 900, 2, 5}, Reverb{700ms, 0.5f, 0.6f, 4ms, 2},
                         Compressor{-30, 4, 6, 1ms, 100ms}, Gain{-3}}));
  must(cpp.bus("sfx").set_ducking({"voice", 0.2f, 20ms, 30ms, 0.01f, 5ms}));
  must(cpp.bus("sfx").set_sends({{"hall", 0.6f}}));
  cpp.play("b.wav", {.loop = true});
  cpp.play("a.wav", {.bus = "voice", .loop = true});
  compare("chain");

  mixtide_bus_meter meter;
  EXPECT_OK(mixtide_bus_get_meter(engine, "sfx", &meter, sizeof meter));
  const BusMeter levels = cpp.bus("sfx").meter();
  EXPECT_EQ(std::tie(meter.peak, meter.rms, meter.duck_gain),
            std::tie(levels.peak, levels.rms, levels.duck_gain));
  std::vector<std::uint8_t> bins(64), expected_bins(64);
  EXPECT_OK(mixtide_get_spectrum(engine, bins.data(), bins.size()));
  must(cpp.spectrum(expected_bins));
  EXPECT_EQ(bins, expected_bins);

  EXPECT_OK(mixtide_bus_set_muted(engine, "voice", 1, 0.002));
  EXPECT_OK(mixtide_bus_set_volume(engine, "hall", 0.5f, 0.02));
  EXPECT_OK(mixtide_bus_set_parent(engine, "hall", "music", 0.01));
  must(cpp.bus("voice").set_muted(true, 2ms));
  must(hall.set_volume(0.5f, 20ms));
  must(hall.set_parent("music", 10ms));
  compare("edits");

  // Setting what was read back changes no sample, so the other engine is left alone.
  std::size_t count = 0;
  mixtide_duck_rule read_rule;
  mixtide_send read_send;
  EXPECT_OK(mixtide_bus_list_effects(engine, "hall", effects.data(), sizeof effects[0], 4, &count));
  EXPECT_OK(mixtide_bus_list_duck_rules(engine, "sfx", &read_rule, sizeof read_rule, 1, &count));
  EXPECT_OK(mixtide_bus_list_sends(engine, "sfx", &read_send, sizeof read_send, 1, &count));
  std::vector edits(2, made(mixtide_bus_edit_init));
  edits[0].name = "hall";
  edits[0].effects = effects.data();
  edits[0].effect_count = 4;
  edits[1].name = "sfx";
  edits[1].duck_rules = &read_rule;
  edits[1].sends = &read_send;
  edits[1].duck_rule_count = edits[1].send_count = 1;
  EXPECT_OK(mixtide_edit_buses(engine, edits.data(), 2, MIXTIDE_UNSET));
  EXPECT_TRUE(engine_of(engine)->mix().buses == cpp.mix().buses);
  compare("read back");

  EXPECT_OK(mixtide_bus_pause(engine, "sfx", 0.01));
  cpp.bus("sfx").pause(10ms);
  compare("pause");
  EXPECT_OK(mixtide_bus_resume(engine, "sfx", 0.02));
  EXPECT_OK(mixtide_bus_clear(engine, "hall"));
  cpp.bus("sfx").resume(20ms);
  hall.clear();
  compare("resume and clear");
  EXPECT_OK(mixtide_bus_stop(engine, "sfx", 0.02));
  cpp.bus("sfx").stop(20ms);
  compare("stop");
}

TEST_F(Parity, DefinitionsGroupsMusicAndEmitters) {
  const std::array files{"a.wav", "b.wav"};
  auto definition = made(mixtide_sound_definition_init);
  definition.files = files.data();
  definition.file_count = files.size();
  definition.volume = {0.2f, 0.4f};
  definition.pitch.low = 1.5f;
  definition.max_instances = 3;
  definition.defaults = &looping;
  EXPECT_OK(mixtide_define_sound(engine, "step", &definition));
  must(cpp.define_sound("step", {.files = {"a.wav", "b.wav"},
                                 .volume = Range{0.2f, 0.4f},
                                 .pitch = Range{1.5f, 1.5f},
                                 .max_instances = 3,
                                 .defaults = {.loop = true}}));
  for (int i = 0; i < 5; ++i) {
    mixtide_play(engine, "step", nullptr);
    cpp.play("step");
  }
  auto music = made(mixtide_music_options_init);
  music.volume = 0.6f;
  music.fade_in = 0.02;
  music.start = 100;
  mixtide_play_music(engine, "b.wav", &music);
  cpp.play_music("b.wav", {.volume = 0.6f, .fade_in = 20ms, .start = 100});
  compare("plays");

  mixtide_clip clip = 0;
  EXPECT_OK(mixtide_load(engine, "a.wav", &clip));
  music = made(mixtide_music_options_init);
  music.cross_fade = 0.025;
  const mixtide_voice track = mixtide_play_music_clip(engine, clip, &music);
  EXPECT_EQ(mixtide_get_music(engine), track);
  EXPECT_OK(mixtide_set_sound_volume(engine, "step", 0.1f, 0.01));
  EXPECT_OK(mixtide_pause_sound(engine, "step", 0.02));
  cpp.play_music(must(cpp.load("a.wav")), {.cross_fade = 25ms});
  cpp.set_sound_volume("step", 0.1f, 10ms);
  cpp.pause_sound("step", 20ms);
  compare("crossfade");

  mixtide_emitter id = 0;
  mixtide_emitter_settings settings;
  mixtide_emitter_settings_init(&settings, sizeof settings);
  settings.sound = "a.wav";
  settings.bus = "ui";
  settings.volume = 0.8f;
  settings.pitch = 1.1f;
  settings.loop = settings.play_on_awake = settings.spatial = 1;
  settings.position = {50, 60, 70};
  settings.min_distance = 30;
  settings.max_distance = 500;
  settings.attenuation = MIXTIDE_ATTENUATION_LINEAR;
  settings.rolloff = 0.7f;
  settings.priority = 3;
  EXPECT_OK(mixtide_emitter_create(engine, &id));
  EXPECT_OK(mixtide_emitter_set(engine, id, &settings));
  EXPECT_OK(mixtide_resume_sound(engine, "step", 0.01));
  EXPECT_OK(mixtide_stop_music(engine, 0.02));
  Emitter emitter(cpp);
  emitter.set({"a.wav",
               "ui",
               0.8f,
               1.1f,
               true,
               true,
               true,
               {50, 60, 70},
               30,
               500,
               Attenuation::linear,
               0.7f,
               3,
               true});
  cpp.resume_sound("step", 10ms);
  cpp.stop_music(20ms);
  compare("emitter");

  EXPECT_OK(mixtide_emitter_stop(engine, id, 0.01));
  EXPECT_OK(mixtide_pause_all(engine, 0.02));
  emitter.stop(10ms);
  cpp.pause_all(20ms);
  compare("pause all");
  EXPECT_OK(mixtide_resume_all(engine, 0.01));
  const mixtide_voice again = mixtide_emitter_play(engine, id);
  EXPECT_EQ(mixtide_emitter_get_voice(engine, id), again);
  cpp.resume_all(10ms);
  emitter.play();
  compare("resume all");
  EXPECT_OK(mixtide_stop_sound(engine, "step", 0.01));
  EXPECT_OK(mixtide_stop_all(engine, 0.025));
  cpp.stop_sound("step", 10ms);
  cpp.stop_all(25ms);
  compare("stop all");
}

}  // namespace
}  // namespace mixtide::test
