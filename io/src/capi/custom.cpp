// The game's own effects and sources.
#include "io/src/capi/engine.hpp"

namespace mixtide::detail::capi {
namespace {

constexpr mixtide_source_callbacks default_source = [] {
  mixtide_source_callbacks callbacks{};
  callbacks.channels = 1;
  return callbacks;
}();

/// A caller's callbacks, whose `destroy` runs exactly once from the moment that they have been read.
template <class Callbacks>
class Owned {
 public:
  Owned(const Callbacks* callbacks, const Callbacks& defaults)
      : callbacks_(read_sized(need(callbacks, "callbacks"), defaults)) {}
  Owned(Owned&& other) noexcept : callbacks_(std::exchange(other.callbacks_, {})) {}
  ~Owned() {
    if (callbacks_.destroy != nullptr) callbacks_.destroy(callbacks_.user);
  }
  const Callbacks* operator->() const noexcept { return &callbacks_; }

 private:
  Callbacks callbacks_;
};

class CallbackEffect final : public CustomEffect {
 public:
  explicit CallbackEffect(Owned<mixtide_effect_callbacks> callbacks) : callbacks_(std::move(callbacks)) {}

  mixtide_custom_effect handle() const { return handle_; }
  int max_channels() const noexcept override { return callbacks_->max_channels; }

  void prepare(int rate, int max_frames, int channels) override {
    if (callbacks_->prepare_channels != nullptr)
      return callbacks_->prepare_channels(callbacks_->user, rate, max_frames, channels);
    if (callbacks_->prepare != nullptr) callbacks_->prepare(callbacks_->user, rate, max_frames);
  }
  void process(AudioBlock block) noexcept override {
    callbacks_->process(callbacks_->user, block.channels.data(),
                        static_cast<std::int32_t>(block.channels.size()), block.frames);
  }
  void reset() noexcept override {
    if (callbacks_->reset != nullptr) callbacks_->reset(callbacks_->user);
  }
  Seconds tail() const noexcept override { return Seconds{callbacks_->tail}; }

 private:
  Owned<mixtide_effect_callbacks> callbacks_;
  mixtide_custom_effect handle_ = Handles::next();
};

class CallbackSource final : public CustomSource {
 public:
  explicit CallbackSource(Owned<mixtide_source_callbacks> callbacks) : callbacks_(std::move(callbacks)) {}

  AudioFormat prepare(int mixer_rate) override {
    if (callbacks_->prepare != nullptr) callbacks_->prepare(callbacks_->user, mixer_rate);
    return {.rate = callbacks_->rate == 0 ? mixer_rate : callbacks_->rate, .channels = callbacks_->channels};
  }
  Frames pull(std::span<float> samples) noexcept override {
    const auto frames = static_cast<Frames>(samples.size()) / callbacks_->channels;
    return std::clamp<Frames>(callbacks_->pull(callbacks_->user, samples.data(), frames), 0, frames);
  }

 private:
  Owned<mixtide_source_callbacks> callbacks_;
};

std::shared_ptr<PushSource> push_source(mixtide_engine* engine, mixtide_push_source source) {
  return state(engine).push_sources.at<PushSource>(source);
}

}  // namespace

mixtide_custom_effect handle_of(const CustomEffect* effect) {
  const auto* ours = dynamic_cast<const CallbackEffect*>(effect);
  return ours != nullptr ? ours->handle() : 0;
}

}  // namespace mixtide::detail::capi

using namespace mixtide;
using namespace mixtide::detail::capi;

void mixtide_effect_callbacks_init(mixtide_effect_callbacks* callbacks, size_t size) {
  init_sized(callbacks, size, {});
}

mixtide_result mixtide_custom_effect_create(mixtide_engine* engine, const mixtide_effect_callbacks* callbacks,
                                            mixtide_custom_effect* effect) {
  return guard_handle(effect, [&] {
    Owned<mixtide_effect_callbacks> owned(callbacks, {});
    if (owned->process == nullptr) refuse_null("process");
    need(effect, "effect");
    const auto made = std::make_shared<CallbackEffect>(std::move(owned));
    *effect = state(engine).handles.add<CustomEffect>(made, made->handle());
  });
}

mixtide_result mixtide_custom_effect_release(mixtide_engine* engine, mixtide_custom_effect effect) {
  return guard([&] { state(engine).handles.release<CustomEffect>(effect); });
}

void mixtide_source_callbacks_init(mixtide_source_callbacks* callbacks, size_t size) {
  init_sized(callbacks, size, default_source);
}

mixtide_voice mixtide_play_source(mixtide_engine* engine, const mixtide_source_callbacks* callbacks,
                                  const mixtide_play_options* options) {
  return guard_voice([&] {
    Owned owned(callbacks, default_source);
    if (owned->pull == nullptr) refuse_null("pull");
    return cpp(engine).play(std::make_shared<CallbackSource>(std::move(owned)), play_options(options));
  });
}

mixtide_result mixtide_push_source_create(mixtide_engine* engine, const mixtide_audio_format* format,
                                          double capacity, mixtide_push_source* source) {
  return guard_handle(source, [&] {
    need(source, "source");
    *source =
        state(engine).push_sources.add(unwrap(PushSource::create(audio_format(format), Seconds{capacity})));
  });
}

mixtide_voice mixtide_play_push_source(mixtide_engine* engine, mixtide_push_source source,
                                       const mixtide_play_options* options) {
  return guard_voice([&] { return cpp(engine).play(push_source(engine, source), play_options(options)); });
}

int64_t mixtide_push_source_push(mixtide_engine* engine, mixtide_push_source source, const float* samples,
                                 size_t count) {
  return guard_value(
      Frames{0}, [&] { return push_source(engine, source)->push(need_array(samples, count, "samples")); });
}

mixtide_result mixtide_push_source_close(mixtide_engine* engine, mixtide_push_source source) {
  return guard([&] { push_source(engine, source)->close(); });
}

int64_t mixtide_push_source_get_queued(mixtide_engine* engine, mixtide_push_source source) {
  return guard_value(Frames{0}, [&] { return push_source(engine, source)->queued(); });
}

uint64_t mixtide_push_source_get_underruns(mixtide_engine* engine, mixtide_push_source source) {
  return guard_value(uint64_t{0}, [&] { return push_source(engine, source)->underruns(); });
}

mixtide_result mixtide_push_source_release(mixtide_engine* engine, mixtide_push_source source) {
  return guard([&] { state(engine).push_sources.release<PushSource>(source)->close(); });
}
