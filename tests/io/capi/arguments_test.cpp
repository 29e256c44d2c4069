// Null, stale and malformed arguments, and structs from other releases.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <set>
#include <tuple>

#include "tests/io/capi/fixture.hpp"

namespace mixtide::test {
namespace {

/// What to pass to a function, whatever its signature.
struct Arguments {
  mixtide_engine* engine = nullptr;
  std::uint64_t handle = 0;  ///< For an integer that follows the engine.
  bool null = true;          ///< Whether the other pointers are. Null options are the defaults either way.

  template <class T>
  T make(std::size_t& place) const {
    [[maybe_unused]] const bool follows_engine = place++ == 1;
    alignas(std::max_align_t) static std::array<std::byte, 256> room;
    if constexpr (std::is_same_v<T, mixtide_engine*>) {
      return engine;
    } else if constexpr (std::is_same_v<T, std::uint64_t>) {
      return follows_engine ? handle : 8;
    } else if constexpr (std::is_same_v<T, const char*>) {
      return null ? nullptr : "sfx";
    } else if constexpr (std::is_pointer_v<T>) {
      return null || std::is_const_v<std::remove_pointer_t<T>> ? nullptr : reinterpret_cast<T>(room.data());
    } else {
      return T{};
    }
  }
};

struct Function {
  std::string name;
  bool gives_result;
  bool takes_engine;
  bool takes_handle;
  bool takes_pointer;  ///< Besides the engine.
  /// Gives the number returned, or 1 for a pointer that is neither null nor "".
  std::function<double(const Arguments&)> call;
};

template <class R, class... A>
Function describe(std::string_view gives, const std::string& name, R (*function)(A...)) {
  using Types = std::tuple<A..., void*, void*>;
  const bool takes_engine = std::is_same_v<std::tuple_element_t<0, Types>, mixtide_engine*>;
  const bool takes_integer = std::is_same_v<std::tuple_element_t<1, Types>, std::uint64_t>;
  const auto call = [function](const Arguments& arguments) -> double {
    [[maybe_unused]] std::size_t place = 0;
    const std::tuple<A...> values{arguments.make<A>(place)...};
    if constexpr (std::is_void_v<R>) {
      std::apply(function, values);
      return 0;
    } else if constexpr (std::is_pointer_v<R>) {
      const R pointer = std::apply(function, values);
      return pointer != nullptr && *pointer != 0;
    } else {
      return std::apply(function, values);
    }
  };
  return {name,
          gives == "mixtide_result",
          takes_engine,
          takes_engine && takes_integer && name.find("_cache") == std::string::npos,
          (std::is_pointer_v<A> + ... + 0) > int{takes_engine},
          call};
}

std::vector<Function> all_functions() {
#define FUNCTION(gives, name) describe(gives, #name, name),
  return {
#include "c_functions.inc"
  };
}

/// What a function that gives no result reads as when it has nothing to read.
double nothing(const Function& function) {
  if (function.name == "mixtide_voice_get_state") return MIXTIDE_VOICE_ENDED;
  return function.name == "mixtide_preload_is_done" ? 1 : 0;
}

TEST_F(CApi, EveryFunctionTakesNullForEverything) {
  const auto functions = all_functions();
  ASSERT_GT(functions.size(), 120U);
  for (const Function& function : functions) {
    const double got = function.call({});
    if (function.gives_result) {
      EXPECT_EQ(got, MIXTIDE_ERROR_INVALID_ARGUMENT) << function.name;
    } else if (function.takes_engine) {
      EXPECT_EQ(got, nothing(function)) << function.name;
    }
  }
}

TEST_F(CApi, EveryFunctionRefusesNullBesideALiveEngine) {
  mixtide_play(engine, "dc.wav", &looping);
  for (const Function& function : all_functions()) {
    if (!function.takes_engine || !function.takes_pointer || function.name == "mixtide_set_listener")
      continue;
    const double got = function.call({.engine = engine});
    EXPECT_EQ(got != 0, function.gives_result) << function.name << " gave " << got;
    EXPECT_NE(got, MIXTIDE_ERROR_UNEXPECTED) << function.name;
  }
  EXPECT_EQ(render(256), Samples(512, 0.5f));
}

TEST_F(CApi, EveryFunctionThatTakesAHandleIgnoresAStaleOne) {
  options.voices = 1;
  reopen();
  const mixtide_voice ended = mixtide_play(engine, "dc.wav", nullptr);
  render(9600);
  const mixtide_voice heir = mixtide_play(engine, "dc.wav", &looping);

  std::set<std::uint64_t> stale{0, ended, UINT64_MAX};
  for (int round = 0; round < 2; ++round) {
    mixtide_clip clip = 0;
    mixtide_emitter emitter = 0;
    mixtide_preload preload = 0;
    mixtide_push_source source = 0;
    EXPECT_OK(mixtide_load(engine, "dc.wav", &clip));
    EXPECT_OK(mixtide_emitter_create(engine, &emitter));
    EXPECT_OK(mixtide_preload_start(engine, nullptr, 0, &preload));
    EXPECT_OK(mixtide_push_source_create(engine, nullptr, 0.1, &source));
    EXPECT_EQ(mixtide_clip_release(engine, emitter), MIXTIDE_ERROR_STALE) << "a handle of another kind";
    EXPECT_OK(mixtide_clip_release(engine, clip));
    EXPECT_OK(mixtide_emitter_release(engine, emitter));
    EXPECT_OK(mixtide_preload_release(engine, preload));
    EXPECT_OK(mixtide_push_source_release(engine, source));
    stale.insert({clip, emitter, preload, source});
  }
  stale.erase(heir);

  int tried = 0;
  for (const Function& function : all_functions()) {
    if (!function.takes_handle) continue;
    ++tried;
    for (const std::uint64_t handle : stale) {
      EXPECT_EQ(function.call({engine, handle, false}),
                function.gives_result ? double{MIXTIDE_ERROR_STALE} : nothing(function))
          << function.name << " " << handle;
    }
  }
  EXPECT_GT(tried, 40);
  EXPECT_EQ(mixtide_add_clip(engine, "name", UINT64_MAX), MIXTIDE_ERROR_STALE);
  EXPECT_EQ(render(2048), Samples(4096, 0.5f));
}

TEST_F(CApi, AHandleMeansNothingToAnotherEngine) {
  mixtide_clip first = 0;
  mixtide_clip second = 0;
  EXPECT_OK(mixtide_load(engine, "dc.wav", &first));
  reopen();
  EXPECT_OK(mixtide_load(engine, "dc.wav", &second));
  EXPECT_EQ(mixtide_play_clip(engine, first, nullptr), 0U);
  EXPECT_NE(mixtide_play_clip(engine, second, nullptr), 0U);
}

TEST_F(CApi, FailuresGiveACodeAndNameTheCause) {
  mixtide_clip clip = 7;
  EXPECT_EQ(mixtide_load(engine, "gone.wav", &clip), MIXTIDE_ERROR_NOT_FOUND);
  EXPECT_TRUE(last_error_has("gone.wav"));
  EXPECT_EQ(clip, 0U);
  EXPECT_EQ(mixtide_load_from_memory(engine, "text", "no sound here", 13, nullptr), MIXTIDE_ERROR_BAD_FILE);
  EXPECT_EQ(mixtide_bus_set_volume(engine, "muzak", 1, 0), MIXTIDE_ERROR_NOT_FOUND);
  EXPECT_TRUE(last_error_has("muzak"));
  EXPECT_STREQ(mixtide_result_name(MIXTIDE_ERROR_NOT_FOUND), "not found");
  EXPECT_STREQ(mixtide_outcome_name(-1), "unknown");

  const mixtide_voice voice = mixtide_play(engine, "dc.wav", &looping);
  EXPECT_EQ(mixtide_voice_set_volume(engine, voice, NAN, 0), MIXTIDE_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(mixtide_voice_set_bus(engine, voice, "muzak", 0), MIXTIDE_ERROR_NOT_FOUND);
  looping.attenuation = 3;
  EXPECT_EQ(mixtide_play(engine, "dc.wav", &looping), 0U);
  const mixtide_play_options never_initialised{};
  EXPECT_EQ(mixtide_play(engine, "dc.wav", &never_initialised), 0U);
  EXPECT_TRUE(last_error_has("init function"));
  EXPECT_EQ(level(), 0.5f);

  mixtide_engine* other = engine;
  options.quantum = 100;
  EXPECT_NE(mixtide_open(&options, &other), MIXTIDE_OK);
  EXPECT_TRUE(last_error_has("quantum"));
  EXPECT_EQ(other, nullptr);
}

TEST_F(CApi, AnExceptionFromACallbackStopsAtTheBoundary) {
  auto source = made(mixtide_source_callbacks_init);
  source.pull = [](void*, float*, std::int64_t frames) { return frames; };
  source.prepare = [](void*, std::int32_t) { throw std::runtime_error("from the game"); };
  EXPECT_EQ(mixtide_voice_is_playing(engine, mixtide_play_source(engine, &source, nullptr)), 0);
  mixtide_play(engine, "dc.wav", &looping);
  EXPECT_EQ(level(), 0.5f);
}

TEST_F(CApi, OlderAndNewerOptionStructsWork) {
  struct {
    std::uint32_t size;
    float volume;
    std::uint64_t beyond = UINT64_MAX;
  } older{};
  mixtide_play_options_init(reinterpret_cast<mixtide_play_options*>(&older), 8);
  EXPECT_EQ(older.beyond, UINT64_MAX);
  older.volume = 0.5f;
  mixtide_play(engine, "dc.wav", reinterpret_cast<mixtide_play_options*>(&older));
  EXPECT_EQ(level(), 0.25f);

  struct {
    mixtide_play_options known;
    std::uint64_t later = UINT64_MAX;
  } newer{};
  mixtide_play_options_init(&newer.known, sizeof newer);
  EXPECT_EQ(newer.later, 0U);
  newer.known.volume = 0.25f;
  mixtide_play(engine, "dc.wav", &newer.known);
  EXPECT_EQ(level(), 0.375f);
}

TEST_F(CApi, OutputsAndArraysTakeTheCallersSize) {
  mixtide_play(engine, "dc.wav", &looping);
  std::array<std::int32_t, 3> old_stats{-1, -1, -1};
  EXPECT_OK(mixtide_get_stats(engine, reinterpret_cast<mixtide_stats*>(old_stats.data()), 8));
  EXPECT_EQ(old_stats, (std::array{8, 1, -1}));

  struct OldEffect {
    std::uint32_t size;
    std::int32_t type, filter;
    float frequency, q, gain_db;
  };
  alignas(mixtide_effect) std::array<OldEffect, 3> chain{};
  auto* const effects = reinterpret_cast<mixtide_effect*>(chain.data());
  for (OldEffect& effect : chain) {
    mixtide_effect_init(reinterpret_cast<mixtide_effect*>(&effect), sizeof effect);
    effect.type = MIXTIDE_EFFECT_GAIN;
    effect.gain_db = -2;
  }
  chain[1].gain_db = -16;
  EXPECT_OK(mixtide_bus_set_effects(engine, "sfx", effects, 3, 0));
  EXPECT_NEAR(level(), 0.05, 1e-5);

  chain = {};
  std::size_t count = 0;
  EXPECT_OK(mixtide_bus_list_effects(engine, "sfx", effects, sizeof(OldEffect), 2, &count));
  EXPECT_EQ(count, 3U);
  EXPECT_EQ(chain[1].gain_db, -16);
  EXPECT_EQ(chain[2].size, 0U) << "past the capacity";
  EXPECT_EQ(mixtide_bus_set_effects(engine, "sfx", effects, 3, 0), MIXTIDE_ERROR_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace mixtide::test
