// FAudio on SDL's dummy device, whose thread is left idle while the benchmark calls the mixer itself.
#include "bench/peer_library.hpp"
#include "bench/player.hpp"

#if __has_include(<FAudio.h>)
#include <FAPO.h>
#include <FAudio.h>
#include <FAudioFX.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <thread>

namespace mixtide::bench {
namespace {

struct FAudioApi {
  PeerLibrary library;
  PEER_FUNCTION(FAudioLinkedVersion);
  PEER_FUNCTION(FAudioCreate);
  PEER_FUNCTION(FAudioCreateReverb);
  PEER_FUNCTION(ReverbConvertI3DL2ToNative);
  PEER_FUNCTION(FAudio_Release);
  PEER_FUNCTION(FAudio_SetEngineProcedureEXT);
  PEER_FUNCTION(FAudio_CreateMasteringVoice);
  PEER_FUNCTION(FAudio_CreateSubmixVoice);
  PEER_FUNCTION(FAudio_CreateSourceVoice);
  PEER_FUNCTION(FAudioVoice_DestroyVoice);
  PEER_FUNCTION(FAudioVoice_SetVolume);
  PEER_FUNCTION(FAudioVoice_SetOutputMatrix);
  PEER_FUNCTION(FAudioVoice_SetFilterParameters);
  PEER_FUNCTION(FAudioVoice_SetEffectParameters);
  PEER_FUNCTION(FAudioSourceVoice_SetFrequencyRatio);
  PEER_FUNCTION(FAudioSourceVoice_SubmitSourceBuffer);
  PEER_FUNCTION(FAudioSourceVoice_Start);
  PEER_FUNCTION(FAudioSourceVoice_GetState);
};

constexpr std::uint32_t now = FAUDIO_COMMIT_NOW;

class FAudioPlayer final : public Player {
 public:
  FAudioPlayer(const FAudioApi& api, const Score& score, const Setup& setup) : api_(api), score_(score) {
    open_engine();
    target_ = setup.reverb ? make_reverb() : master_;
    const Workload& workload = score.workload;
    if (!workload.floats) std::ranges::transform(score.clips, std::back_inserter(pcm16_), to_pcm16);
    const std::uint16_t bits = workload.floats ? 32 : 16;
    const auto frame_bytes = static_cast<std::uint16_t>(workload.channels * bits / 8);
    const auto rate = static_cast<std::uint32_t>(score.clip_rate);
    const FAudioWaveFormatEx format{
        static_cast<std::uint16_t>(workload.floats ? FAUDIO_FORMAT_IEEE_FLOAT : FAUDIO_FORMAT_PCM),
        static_cast<std::uint16_t>(workload.channels),
        rate,
        rate * frame_bytes,
        frame_bytes,
        bits,
        0};
    FAudioSendDescriptor send{0, target_};
    const FAudioVoiceSends sends{1, &send};
    const FAudioFilterParameters lowpass{FAudioLowPassFilter,
                                         2 * std::sin(std::numbers::pi_v<float> * lowpass_hz / output_rate),
                                         std::numbers::sqrt2_v<float>};

    for (std::size_t i = 0; i < score.parts.size(); ++i) {
      FAudioSourceVoice* voice = nullptr;
      require(api.FAudio_CreateSourceVoice(audio_, &voice, &format,
                                           workload.filtered ? FAUDIO_VOICE_USEFILTER : 0,
                                           FAUDIO_DEFAULT_FREQ_RATIO, nullptr, &sends, nullptr) == 0,
              "FAudio refused voice {}", i);
      voices_.push_back(voice);
      if (setup.idle) continue;
      const Part part = score.part_at(i, 0);
      place(voice, Placement(part));
      api.FAudioSourceVoice_SetFrequencyRatio(voice, part.pitch, now);
      if (workload.filtered) api.FAudioVoice_SetFilterParameters(voice, &lowpass, now);
      FAudioBuffer buffer = whole_clip(part.clip);
      buffer.PlayBegin = part.offset;
      buffer.LoopLength = buffer.AudioBytes / frame_bytes;
      buffer.LoopCount = FAUDIO_LOOP_INFINITE;
      play(voice, buffer);
    }
  }

  ~FAudioPlayer() override {
    std::for_each(voices_.rbegin(), voices_.rend(), api_.FAudioVoice_DestroyVoice);
    if (target_ != master_) api_.FAudioVoice_DestroyVoice(target_);
    api_.FAudioVoice_DestroyVoice(master_);
    api_.FAudio_Release(audio_);
  }

  /// FAudio mixes 10 ms at a time, and nothing else.
  int block() const override { return output_rate / 100; }

  void render(std::span<float> samples) override {
    std::ranges::fill(samples, 0.0f);
    mix_.load()(audio_, samples.data());
  }

  void place(std::span<const Placement> placements) override {
    for (std::size_t i = 0; i < placements.size(); ++i) place(voices_[i], placements[i]);
  }

  void call(Call call, const Placement& to) override {
    for (std::size_t i = 0; i < voices_.size(); ++i) {
      FAudioSourceVoice* voice = voices_[i];
      switch (call) {
        case Call::play:
          place(voice, to);
          api_.FAudioSourceVoice_SetFrequencyRatio(voice, to.gain, now);
          [[fallthrough]];
        case Call::play_bare: play(voice, whole_clip(score_.parts[i].clip)); break;
        case Call::set_gain: api_.FAudioVoice_SetVolume(voice, to.gain, now); break;
        case Call::set_pan: api_.FAudioVoice_SetOutputMatrix(voice, target_, 1, 2, to.sides, now); break;
        case Call::set_pitch: api_.FAudioSourceVoice_SetFrequencyRatio(voice, to.gain, now); break;
      }
    }
  }

  int sounding() override {
    return static_cast<int>(std::ranges::count_if(voices_, [this](FAudioSourceVoice* voice) {
      FAudioVoiceState state{};
      api_.FAudioSourceVoice_GetState(voice, &state, 0);
      return state.BuffersQueued > 0;
    }));
  }

 private:
  // The device's thread hands over the mixing procedure, and never runs it.
  void open_engine() {
    require(api_.FAudioCreate(&audio_, 0, FAUDIO_DEFAULT_PROCESSOR) == 0, "FAudio did not start");
    api_.FAudio_SetEngineProcedureEXT(
        audio_,
        [](FAudioEngineCallEXT mix, FAudio*, float*, void* self) {
          static_cast<FAudioPlayer*>(self)->mix_ = mix;
        },
        this);
    require(api_.FAudio_CreateMasteringVoice(audio_, &master_, 2, output_rate, 0, 0, nullptr) == 0,
            "FAudio has no dummy device");
    for (int waited_ms = 0; mix_ == nullptr; ++waited_ms) {
      require(waited_ms < 10000, "FAudio's device never ran");
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  FAudioSubmixVoice* make_reverb() const {
    FAudioEffectDescriptor effect{nullptr, 1, 2};
    api_.FAudioCreateReverb(&effect.pEffect, 0);
    const FAudioEffectChain chain{1, &effect};
    FAudioSubmixVoice* submix = nullptr;
    require(api_.FAudio_CreateSubmixVoice(audio_, &submix, 2, output_rate, 0, 0, nullptr, &chain) == 0,
            "FAudio refused the reverb");
    effect.pEffect->Release(effect.pEffect);
    const FAudioFXReverbI3DL2Parameters preset = FAUDIOFX_I3DL2_PRESET_GENERIC;
    FAudioFXReverbParameters parameters{};
    api_.ReverbConvertI3DL2ToNative(&preset, &parameters);
    api_.FAudioVoice_SetEffectParameters(submix, 0, &parameters, sizeof parameters, now);
    return submix;
  }

  FAudioBuffer whole_clip(int clip) const {
    const auto samples = pcm16_.empty() ? std::as_bytes(std::span(score_.clips[clip]))
                                        : std::as_bytes(std::span(pcm16_[clip]));
    FAudioBuffer buffer{};
    buffer.AudioBytes = static_cast<std::uint32_t>(samples.size_bytes());
    buffer.pAudioData = reinterpret_cast<const std::uint8_t*>(samples.data());
    return buffer;
  }

  void play(FAudioSourceVoice* voice, const FAudioBuffer& buffer) const {
    api_.FAudioSourceVoice_SubmitSourceBuffer(voice, &buffer, nullptr);
    api_.FAudioSourceVoice_Start(voice, 0, now);
  }

  void place(FAudioSourceVoice* voice, const Placement& to) const {
    api_.FAudioVoice_SetVolume(voice, to.gain, now);
    if (score_.workload.channels == 1) api_.FAudioVoice_SetOutputMatrix(voice, target_, 1, 2, to.sides, now);
  }

  const FAudioApi& api_;
  const Score& score_;
  std::vector<std::vector<std::int16_t>> pcm16_;
  FAudio* audio_ = nullptr;
  FAudioMasteringVoice* master_ = nullptr;
  FAudioVoice* target_ = nullptr;  // Where the voices go.
  std::vector<FAudioSourceVoice*> voices_;
  std::atomic<FAudioEngineCallEXT> mix_{nullptr};
};

}  // namespace

Contestant find_faudio() {
  setenv("SDL_AUDIODRIVER", "dummy", 1);
  const auto api = std::make_shared<FAudioApi>(FAudioApi{PeerLibrary("libFAudio.so.0")});
  const std::uint32_t version = api->FAudioLinkedVersion();
  return {.id = "faudio",
          .title = fmt::format("FAudio {}.{:02}", version / 10000 % 100, version / 100 % 100),
          .open = [api](const Score& score,
                        const Setup& setup) { return std::make_unique<FAudioPlayer>(*api, score, setup); },
          .only_linear = true,
          .only_once = true};
}

}  // namespace mixtide::bench
#else
mixtide::bench::Contestant mixtide::bench::find_faudio() {
  throw std::runtime_error("built without FAudio's headers");
}
#endif
