// The cost of game-side calls, in ns a call. A batch lasts microseconds, too short for the thread's CPU
// clock, so it is timed on the wall clock; the fastest of many batches was not interrupted.
#include <atomic>
#include <deque>
#include <thread>

#include "bench/mixtide_player.hpp"
#include "bench/performance.hpp"
#include "bench/race.hpp"
#include "bench/require.hpp"

namespace mixtide::bench {
namespace {

constexpr int one_shot_frames = 720;

bool plays(Call call) {
  return call == Call::play || call == Call::play_bare;
}

/// For plays, the clips are cut short, so that every voice is free again by the next batch.
Score score_for(Call call, int voices) {
  Score score = compose({.voices = voices, .pitched = false});
  if (plays(call))
    for (std::vector<float>& clip : score.clips) clip.resize(one_shot_frames);
  return score;
}

/// Makes one call on every voice of a player, batch after batch, and renders in between.
class Caller {
 public:
  Caller(const Score& score, std::unique_ptr<Player> player, Call call)
      : performance_(score, std::move(player)), call_(call) {
    settle();
  }

  /// `batch` makes the calls and gives their time.
  double turn(const std::function<double(const Placement&)>& batch) {
    // Never the value already set, which an engine might pass over.
    flipped_ = !flipped_;
    const double ns = batch(Placement(Part{.gain = flipped_ ? 0.9f : 0.8f, .pan = flipped_ ? 0.5f : -0.5f}));
    performance_.run(1);
    const int voices = performance_.score().workload.voices;
    const int sounding = performance_.player().sounding();
    require(sounding == voices, "{} voices sounded after calls on {}", sounding, voices);
    if (plays(call_)) settle();
    return ns / voices;
  }

  double turn() {
    return turn(
        [this](const Placement& to) { return wall_ns([&] { performance_.player().call(call_, to); }); });
  }

 private:
  void settle() {
    performance_.run(2 * one_shot_frames);
    const int left = performance_.player().sounding();
    require(!plays(call_) || left == 0, "{} voices outlasted their clips", left);
  }

  Performance performance_;
  Call call_;
  bool flipped_ = false;
};

void one_caller(benchmark::State& state, const Session& session, Call call) {
  const Score score = score_for(call, 256);
  const Setup setup{.idle = plays(call)};
  std::deque<Caller> callers;
  std::vector<Entrant> entrants;
  const auto enter = [&](const std::string& name, std::unique_ptr<Player> player) {
    Caller& caller = callers.emplace_back(score, std::move(player), call);
    // The first batch takes the caches back from the engine before.
    entrants.push_back({name, [&caller] { return std::min(caller.turn(), caller.turn()); }});
  };
  for (const Contestant& engine : session.engines) enter(engine.id, engine.open(score, setup));
  enter("thread_safe", std::make_unique<MixtidePlayer>(score, setup, EngineOptions{.thread_safe = true}));
  if (plays(call)) {
    auto player = std::make_unique<MixtidePlayer>(score, setup);
    player->play_by_name();
    enter("by_name", std::move(player));
  }
  race(state, entrants);
  rate_against_peers(state, session);
}

/// What each of two threads waits for a call while both call without a pause. This takes the median, since
/// the fastest batch would be one in which they never met.
void two_callers(benchmark::State& state, Call call) {
  constexpr std::size_t each = 2048;
  const Score score = score_for(call, 2 * each);
  auto owned =
      std::make_unique<MixtidePlayer>(score, Setup{.idle = plays(call)}, EngineOptions{.thread_safe = true});
  MixtidePlayer& player = *owned;
  Caller caller(score, std::move(owned), call);
  std::vector<double> costs;
  while (state.KeepRunning()) {
    costs.push_back(caller.turn([&](const Placement& to) {
      std::atomic<int> ready{0};
      const auto half = [&](std::size_t first) {
        for (++ready; ready < 2;) {
        }
        return wall_ns([&] { player.call(call, to, first, first + each); });
      };
      double theirs = 0;
      std::thread other([&] { theirs = half(each); });
      const double ours = half(0);
      other.join();
      return ours + theirs;
    }));
    state.SetIterationTime(1e-9 * costs.back());
  }
  state.counters["mixtide"] = percentiles(costs).p50;
}

/// A pool that stays full of one-shots of many volumes, which play too slowly ever to end.
class FullPool {
 public:
  FullPool(int voices, StealPolicy policy)
      : score_(compose({.voices = voices, .clips = 1})),
        rig_(need(open_rig({.workload = score_.workload, .clips = {std::vector(60 * output_rate, 0.1f)}},
                           {.voices = voices, .audible_voices = 256, .steal = policy}))),
        steals_(policy != StealPolicy::none) {
    for (int i = 0; i < voices; ++i) play();
    render();
  }

  double turn() {
    constexpr std::uint64_t batch = 32;
    const MixerStats before = rig_.engine.stats();
    const double ns = wall_ns([&] {
      for (std::uint64_t i = 0; i < batch; ++i) play();
    });
    render();
    const MixerStats after = rig_.engine.stats();
    const std::uint64_t met = steals_ ? after.stolen - before.stolen : after.rejected - before.rejected;
    require(met == batch, "{} of {} plays met a full pool", met, batch);
    return ns / batch;
  }

 private:
  void play() {
    const float volume = score_.parts[played_++ * 7 % score_.parts.size()].gain;
    rig_.engine.play(rig_.clips[0], {.volume = volume, .pitch = 1.0f / 64});
  }

  // Long enough for the stolen to fade out.
  void render() {
    float samples[4 * callback_frames];
    rig_.engine.render(samples);
    rig_.engine.update();
  }

  Score score_;
  Rig rig_;
  bool steals_;
  std::size_t played_ = 0;
};

void full_pool(benchmark::State& state, StealPolicy policy) {
  FullPool few(256, policy);
  FullPool many(4096, policy);
  race(state, {{"base", [&] { return few.turn(); }}, {"many", [&] { return many.turn(); }}});
  state.counters["ratio"] = state.counters["many"] / state.counters["base"];
}

}  // namespace

void declare_calls(const Session& session) {
  for (const auto& named : {std::pair{"play", Call::play}, std::pair{"play_bare", Call::play_bare},
                            std::pair{"set_gain", Call::set_gain}, std::pair{"set_pan", Call::set_pan},
                            std::pair{"set_pitch", Call::set_pitch}}) {
    const Call call = named.second;
    declare(fmt::format("calls/{}", named.first), 2 * session.rounds,
            [&session, call](benchmark::State& state) { one_caller(state, session, call); });
    declare(fmt::format("two_callers/{}", named.first), session.rounds,
            [call](benchmark::State& state) { two_callers(state, call); });
  }
  for (const auto& named :
       {std::pair{"oldest", StealPolicy::oldest}, std::pair{"quietest", StealPolicy::quietest},
        std::pair{"none", StealPolicy::none}}) {
    declare(fmt::format("full_pool/{}", named.first), 10 * session.rounds,
            [policy = named.second](benchmark::State& state) { full_pool(state, policy); });
  }
}

}  // namespace mixtide::bench
