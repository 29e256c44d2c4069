// Callback times against their deadline, and the time from play() to sound on a private JACK server.
#include <jack/jack.h>

#include <atomic>
#include <random>
#include <thread>

#include "bench/race.hpp"
#include "bench/require.hpp"
#include "tests/support/sound_servers.hpp"
#include "tools/cli/bench_callbacks.hpp"

namespace mixtide::bench {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

void callbacks(benchmark::State& state, int frames, Seconds length) {
  while (state.KeepRunning()) {
    const CallbackTimes times = need(time_callbacks(256, frames, length));
    count_percentiles(state, "", times.us);
    state.counters["deadline"] = times.deadline_us;
    state.counters["callbacks"] = times.callbacks;
    state.counters["late"] = times.late;
    state.SetIterationTime(1e-6 * times.us.p50);
  }
}

/// A JACK client beside the speakers, which notes when a silence ends.
class Ear {
 public:
  Ear() : client_(jack_client_open("ear", JackNoStartServer, nullptr), jack_client_close) {
    require(client_ != nullptr, "cannot join the JACK server");
    port_ = jack_port_register(client(), "in", JACK_DEFAULT_AUDIO_TYPE, JackPortIsInput, 0);
    jack_set_process_callback(
        client(), [](jack_nframes_t frames, void* self) { return static_cast<Ear*>(self)->hear(frames); },
        this);
    require(port_ != nullptr && jack_activate(client()) == 0, "cannot listen to the JACK server");
    const bool connected = test::eventually([this] {
      const char** sources =
          jack_port_get_all_connections(client(), jack_port_by_name(client(), "system:playback_1"));
      const bool done = sources != nullptr && jack_connect(client(), *sources, jack_port_name(port_)) == 0;
      jack_free(static_cast<void*>(sources));
      return done;
    });
    require(connected, "the engine did not connect to the JACK server");
  }

  jack_client_t* client() const { return client_.get(); }
  int onsets() const { return onsets_; }
  /// The latest onset on the server's count of frames.
  jack_nframes_t onset_frame() const { return onset_frame_; }
  /// When its cycle came, plus its place in that cycle.
  Clock::time_point onset_time() const { return onset_time_; }

 private:
  int hear(jack_nframes_t frames) {
    const auto* samples = static_cast<const float*>(jack_port_get_buffer(port_, frames));
    for (jack_nframes_t i = 0; i < frames; ++i) {
      if (samples[i] != 0 && last_ == 0) {
        onset_frame_ = jack_last_frame_time(client()) + i;
        onset_time_ = Clock::now() + Clock::duration(1s) * i / output_rate;
        ++onsets_;
      }
      last_ = samples[i];
    }
    return 0;
  }

  jack_port_t* port_ = nullptr;
  float last_ = 0;
  std::atomic<jack_nframes_t> onset_frame_{0};
  std::atomic<Clock::time_point> onset_time_{};
  std::atomic<int> onsets_{0};
  std::unique_ptr<jack_client_t, int (*)(jack_client_t*)> client_;  // Last, so that it closes first.
};

void play_to_sound(benchmark::State& state, int period) {
  test::JackServer server({.period = period});
  server.use();
  const int quantum = quantum_for(period);
  Engine engine = need(Engine::open({.quantum = quantum, .buffer = period}));
  require(engine.device_status().state == DeviceState::running, "the engine found no JACK server");
  const Clip click = need(Clip::from_samples(std::vector(32, 0.5f)));
  const Ear ear;

  std::minstd_rand random(1);
  std::vector<double> ms;
  std::vector<double> past_callback;
  while (state.KeepRunning()) {
    // Past the click before, and at any point of the server's cycle.
    std::this_thread::sleep_for(5ms + Seconds{static_cast<double>(random() % period) / output_rate});
    engine.update();
    const int before = ear.onsets();
    const auto called = Clock::now();
    engine.play(click);
    const jack_nframes_t next_callback = jack_last_frame_time(ear.client()) + period;
    require(test::eventually([&] { return ear.onsets() > before; }, 5s), "a play was never heard");
    ms.push_back(1000 * Seconds(ear.onset_time() - called).count());
    past_callback.push_back(static_cast<std::int32_t>(ear.onset_frame() - next_callback));
    state.SetIterationTime(1e-3 * ms.back());
  }
  count_percentiles(state, "", percentiles(ms));
  state.counters["frames_past_callback"] = percentiles(past_callback).worst;
  state.counters["quantum"] = quantum;
  state.counters["look_ahead"] = static_cast<double>(engine.latency());
  state.counters["plays"] = static_cast<double>(ms.size());
}

}  // namespace

void declare_latency(const Session& session) {
  for (const int frames : callback_sizes) {
    // At 256 frames, 6 s is just over the 1,000 callbacks that p99.9 needs.
    const Seconds length{session.smoke ? 0.05 : 6};
    declare(fmt::format("latency/callback/{}", frames), 1,
            [=](benchmark::State& state) { callbacks(state, frames, length); });
    declare(fmt::format("latency/jack/{}", frames), session.smoke ? 3 : 200,
            [=](benchmark::State& state) { play_to_sound(state, frames); });
  }
}

}  // namespace mixtide::bench
