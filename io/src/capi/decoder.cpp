// The game's own file formats.
#include <mixtide/c/decoder.h>

#include <fmt/core.h>

#include "io/src/capi/engine.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): C's name
struct mixtide_file {
  mixtide::File& file;
};

namespace mixtide::detail::capi {
namespace {

class CallbackDecoder final : public StreamDecoder {
 public:
  CallbackDecoder(const mixtide_decoder& callbacks, File& file, const std::string& name)
      : callbacks_(callbacks),
        file_{file},
        sound_(callbacks.open(callbacks.user, &file_, name.c_str(), &info_)) {}
  CallbackDecoder(const CallbackDecoder&) = delete;
  CallbackDecoder& operator=(const CallbackDecoder&) = delete;
  ~CallbackDecoder() override {
    if (sound_ != nullptr && callbacks_.close != nullptr) callbacks_.close(callbacks_.user, sound_);
  }

  bool declined() const { return sound_ == nullptr && info_.error == nullptr; }
  Result<StreamInfo> open() override {
    if (info_.error != nullptr) return Error(ErrorCode::bad_file, info_.error);
    StreamInfo info{.format = {info_.rate, info_.channels}, .bits = info_.bits};
    if (info_.frames > 0) info.frames = info_.frames;
    if (info_.loop_end != 0) info.format.loop = {info_.loop_start, info_.loop_end};
    return info;
  }
  Result<Frames> read(Frames first, std::span<float> samples) override {
    const Frames frames =
        callbacks_.read(callbacks_.user, sound_, first, samples.data(), std::ssize(samples) / info_.channels);
    if (frames >= 0) return frames;
    return Error(ErrorCode::bad_file, fmt::format("the decoder failed at frame {}", first));
  }

 private:
  mixtide_decoder callbacks_;
  mixtide_file file_;
  mixtide_decoded_info info_{
      sizeof info_, AudioFormat{}.rate, AudioFormat{}.channels, StreamInfo{}.bits, 0, 0, 0, nullptr};
  void* sound_;
};

}  // namespace
}  // namespace mixtide::detail::capi

using namespace mixtide;
using namespace mixtide::detail::capi;

uint64_t mixtide_file_get_size(mixtide_file* file) {
  return guard_value(std::uint64_t{0}, [&] { return need(file, "file")->file.size(); });
}

int64_t mixtide_file_read(mixtide_file* file, uint64_t offset, void* bytes, size_t count) {
  return guard_value(std::int64_t{-1}, [&] {
    const auto room = need_array(static_cast<std::byte*>(bytes), count, "bytes");
    return static_cast<std::int64_t>(unwrap(need(file, "file")->file.read(offset, room)));
  });
}

void mixtide_decoder_init(mixtide_decoder* decoder, size_t size) {
  init_sized(decoder, size, {});
}

mixtide_result mixtide_add_decoder(mixtide_engine* engine, const mixtide_decoder* decoder) {
  return guard([&] {
    const auto callbacks = read_sized(need(decoder, "decoder"), mixtide_decoder{});
    if (callbacks.open == nullptr || callbacks.read == nullptr) refuse_null("the decoder's open or read");
    cpp(engine).add_decoder([callbacks](File& file, std::string_view name) -> std::unique_ptr<StreamDecoder> {
      auto made = std::make_unique<CallbackDecoder>(callbacks, file, std::string(name));
      if (made->declined()) return nullptr;
      return made;
    });
  });
}
