// OpenAL Soft on a loopback device, with everything off that the score does not ask for.
#include "bench/peer_library.hpp"
#include "bench/player.hpp"

#if __has_include(<AL/alext.h>)
#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <AL/efx.h>

#include <algorithm>
#include <cstdlib>

#include "tests/support/folders.hpp"

namespace mixtide::bench {
namespace {

struct OpenAl {
  PeerLibrary library;
  ALCcontext* current = nullptr;
  PEER_FUNCTION(alcLoopbackOpenDeviceSOFT);
  PEER_FUNCTION(alcRenderSamplesSOFT);
  PEER_FUNCTION(alcCreateContext);
  PEER_FUNCTION(alcMakeContextCurrent);
  PEER_FUNCTION(alcDestroyContext);
  PEER_FUNCTION(alcCloseDevice);
  PEER_FUNCTION(alcGetIntegerv);
  PEER_FUNCTION(alGetError);
  PEER_FUNCTION(alGetString);
  PEER_FUNCTION(alGetStringiSOFT);
  PEER_FUNCTION(alGetInteger);
  PEER_FUNCTION(alDistanceModel);
  PEER_FUNCTION(alDeferUpdatesSOFT);
  PEER_FUNCTION(alProcessUpdatesSOFT);
  PEER_FUNCTION(alGenBuffers);
  PEER_FUNCTION(alBufferData);
  PEER_FUNCTION(alGenSources);
  PEER_FUNCTION(alSourcei);
  PEER_FUNCTION(alSource3i);
  PEER_FUNCTION(alSourcef);
  PEER_FUNCTION(alSource3f);
  PEER_FUNCTION(alGetSourcei);
  PEER_FUNCTION(alSourcePlay);
  PEER_FUNCTION(alGenFilters);
  PEER_FUNCTION(alFilteri);
  PEER_FUNCTION(alFilterf);
  PEER_FUNCTION(alGenEffects);
  PEER_FUNCTION(alEffecti);
  PEER_FUNCTION(alGenAuxiliaryEffectSlots);
  PEER_FUNCTION(alAuxiliaryEffectSloti);
};

class OpenAlPlayer final : public Player {
 public:
  OpenAlPlayer(OpenAl& al, const Score& score, const Setup& setup)
      : al_(al), score_(score), buffers_(score.clips.size()), sources_(score.parts.size()) {
    flying_ = setup.flying.value_or(Flying{});
    open_context(setup);
    const bool mono = score.workload.channels == 1;
    al.alGenBuffers(static_cast<ALsizei>(buffers_.size()), buffers_.data());
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      const auto give = [&](ALenum format, const auto& samples) {
        al.alBufferData(buffers_[i], format, samples.data(),
                        static_cast<ALsizei>(std::span(samples).size_bytes()), score.clip_rate);
      };
      if (score.workload.floats) {
        give(mono ? AL_FORMAT_MONO_FLOAT32 : AL_FORMAT_STEREO_FLOAT32, score.clips[i]);
      } else {
        give(mono ? AL_FORMAT_MONO16 : AL_FORMAT_STEREO16, to_pcm16(score.clips[i]));
      }
    }
    const ALint resampler = find_resampler(score.workload.resampler);
    const ALint filter = score.workload.filtered ? make_lowpass() : AL_FILTER_NULL;
    const ALint slot = setup.reverb ? make_reverb() : AL_EFFECTSLOT_NULL;

    al.alGenSources(static_cast<ALsizei>(sources_.size()), sources_.data());
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const ALuint source = sources_[i];
      const Part part = score.part_at(i, 0);
      al.alSourcei(source, AL_SOURCE_RELATIVE, setup.flying ? AL_FALSE : AL_TRUE);
      if (setup.flying) al.alSourcef(source, AL_REFERENCE_DISTANCE, Flying::full_within);
      al.alSourcei(source, AL_SOURCE_RESAMPLER_SOFT, resampler);
      al.alSourcei(source, AL_DIRECT_FILTER, filter);
      if (!mono) al.alSourcei(source, AL_DIRECT_CHANNELS_SOFT, AL_TRUE);
      if (setup.reverb) al.alSource3i(source, AL_AUXILIARY_SEND_FILTER, slot, 0, AL_FILTER_NULL);
      if (setup.idle) continue;
      place(source, Placement(part));
      al.alSourcei(source, AL_BUFFER, static_cast<ALint>(buffers_[part.clip]));
      al.alSourcef(source, AL_PITCH, part.pitch);
      al.alSourcei(source, AL_LOOPING, AL_TRUE);
      al.alSourcei(source, AL_SAMPLE_OFFSET, part.offset);
      al.alSourcePlay(source);
    }
    const ALenum error = al.alGetError();
    require(error == AL_NO_ERROR, "OpenAL gave error {:#x}", error);
  }

  // Sources, buffers and effects go with the context and the device.
  ~OpenAlPlayer() override {
    al_.alcMakeContextCurrent(al_.current = nullptr);
    al_.alcDestroyContext(context_);
    al_.alcCloseDevice(device_);
  }

  void render(std::span<float> samples) override {
    al_.alcRenderSamplesSOFT(device_, samples.data(),
                             static_cast<ALCsizei>(samples.size()) / channels_of(flying_.speakers));
  }

  void fly(std::span<const Flight> flights) override {
    make_current();
    al_.alDeferUpdatesSOFT();
    for (std::size_t i = 0; i < flights.size(); ++i) {
      const auto& [at, speed] = flights[i];
      al_.alSource3f(sources_[i], AL_POSITION, at.x, at.y, at.z);
      if (flying_.doppler) al_.alSource3f(sources_[i], AL_VELOCITY, speed.x, speed.y, speed.z);
    }
    al_.alProcessUpdatesSOFT();
  }

  // Deferred, so that a source's two changes reach the mixer as one.
  void place(std::span<const Placement> placements) override {
    make_current();
    al_.alDeferUpdatesSOFT();
    for (std::size_t i = 0; i < placements.size(); ++i) place(sources_[i], placements[i]);
    al_.alProcessUpdatesSOFT();
  }

  void call(Call call, const Placement& to) override {
    make_current();
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const ALuint source = sources_[i];
      switch (call) {
        case Call::play:
          place(source, to);
          al_.alSourcef(source, AL_PITCH, to.gain);
          [[fallthrough]];
        case Call::play_bare:
          al_.alSourcei(source, AL_BUFFER, static_cast<ALint>(buffers_[score_.parts[i].clip]));
          al_.alSourcePlay(source);
          break;
        case Call::set_gain: al_.alSourcef(source, AL_GAIN, to.gain); break;
        case Call::set_pan: al_.alSource3f(source, AL_POSITION, to.x, 0, to.z); break;
        case Call::set_pitch: al_.alSourcef(source, AL_PITCH, to.gain); break;
      }
    }
  }

  int sounding() override {
    make_current();
    return static_cast<int>(std::ranges::count_if(sources_, [this](ALuint source) {
      ALint state = 0;
      al_.alGetSourcei(source, AL_SOURCE_STATE, &state);
      return state == AL_PLAYING;
    }));
  }

  std::string version() const { return al_.alGetString(AL_VERSION); }

 private:
  void open_context(const Setup& setup) {
    device_ = al_.alcLoopbackOpenDeviceSOFT(nullptr);
    require(device_ != nullptr, "OpenAL has no loopback device");
    const bool surround = flying_.speakers == Speakers::surround_5_1;
    const ALCint hrtf = flying_.speakers == Speakers::headphones ? ALC_TRUE : ALC_FALSE;
    const ALCint attributes[][2] = {{ALC_FREQUENCY, output_rate},
                                    {ALC_FORMAT_CHANNELS_SOFT, surround ? ALC_5POINT1_SOFT : ALC_STEREO_SOFT},
                                    {ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT},
                                    {ALC_MONO_SOURCES, static_cast<ALCint>(sources_.size())},
                                    {ALC_HRTF_SOFT, hrtf},
                                    {ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE},
                                    {ALC_MAX_AUXILIARY_SENDS, setup.reverb ? 1 : 0},
                                    {0, 0}};
    context_ = al_.alcCreateContext(device_, attributes[0]);
    require(context_ != nullptr, "OpenAL refused the context");
    make_current();
    ALCint granted = ALC_FALSE;
    al_.alcGetIntegerv(device_, ALC_HRTF_SOFT, 1, &granted);
    require(granted == hrtf, "OpenAL did not grant the HRTF setting");
    al_.alDistanceModel(setup.flying ? AL_INVERSE_DISTANCE_CLAMPED : AL_NONE);
  }

  void make_current() {
    if (al_.current != context_) al_.alcMakeContextCurrent(al_.current = context_);
  }

  void place(ALuint source, const Placement& to) const {
    al_.alSourcef(source, AL_GAIN, to.gain);
    al_.alSource3f(source, AL_POSITION, to.x, 0, to.z);
  }

  // Indices differ between versions, and so do names: the newer name comes first.
  ALint find_resampler(Resampler resampler) const {
    std::vector<std::string_view> names{"Linear"};
    if (resampler == Resampler::cubic) names = {"Cubic Spline", "Cubic"};
    if (resampler == Resampler::sinc) names = {"23rd order Sinc (fast)", "23rd order Sinc"};
    for (const std::string_view name : names) {
      for (ALint i = 0; i < al_.alGetInteger(AL_NUM_RESAMPLERS_SOFT); ++i)
        if (name == al_.alGetStringiSOFT(AL_RESAMPLER_NAME_SOFT, i)) return i;
    }
    throw std::runtime_error(fmt::format("OpenAL has no resampler named {}", names.back()));
  }

  // A second-order shelf at a fixed 5 kHz, set to be 3 dB down there like the other engines' lowpass.
  ALint make_lowpass() const {
    ALuint filter = 0;
    al_.alGenFilters(1, &filter);
    al_.alFilteri(filter, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    al_.alFilterf(filter, AL_LOWPASS_GAINHF, 0.707f);
    return static_cast<ALint>(filter);
  }

  ALint make_reverb() const {
    ALuint effect = 0;
    ALuint slot = 0;
    al_.alGenEffects(1, &effect);
    al_.alEffecti(effect, AL_EFFECT_TYPE, AL_EFFECT_REVERB);
    al_.alGenAuxiliaryEffectSlots(1, &slot);
    al_.alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, static_cast<ALint>(effect));
    return static_cast<ALint>(slot);
  }

  OpenAl& al_;
  const Score& score_;
  std::vector<ALuint> buffers_;
  std::vector<ALuint> sources_;
  Flying flying_;
  ALCdevice* device_ = nullptr;
  ALCcontext* context_ = nullptr;
};

}  // namespace

Contestant find_openal(const std::string& id, const std::string& file) {
  setenv("ALSOFT_DRIVERS", "null", 1);
  // It would warn of every buffer that is left for the device to free.
  setenv("ALSOFT_LOGLEVEL", "0", 1);
  const auto al =
      std::make_shared<OpenAl>(OpenAl{PeerLibrary(file.empty() ? "libopenal.so.1" : file, !file.empty())});
  const Score one_voice = compose({.voices = 1, .clips = 1});
  const std::string version = OpenAlPlayer(*al, one_voice, {}).version();  // "1.1 ALSOFT 1.19.1"
  return {.id = id,
          .title = "OpenAL Soft " + version.substr(version.rfind(' ') + 1),
          .open = [al](const Score& score,
                       const Setup& setup) { return std::make_unique<OpenAlPlayer>(*al, score, setup); },
          .own_pan_law = true};
}

// A copy of the library reads its settings once, when it opens its first device.
Contestant find_openal_hrtf(const std::string& mode, const std::string& file) {
  const test::TempDir folder;
  setenv("ALSOFT_CONF", folder.write("alsoft.conf", "[general]\nhrtf-mode = " + mode + "\n").c_str(), 1);
  Contestant engine = find_openal(mode, file);
  unsetenv("ALSOFT_CONF");
  return engine;
}

}  // namespace mixtide::bench
#else
mixtide::bench::Contestant mixtide::bench::find_openal_hrtf(const std::string& mode,
                                                            const std::string& file) {
  return find_openal(mode, file);
}

mixtide::bench::Contestant mixtide::bench::find_openal(const std::string&, const std::string&) {
  throw std::runtime_error("built without OpenAL's headers");
}
#endif
