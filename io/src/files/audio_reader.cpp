#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <mixtide/audio_reader.hpp>

#include "io/src/files/decode/decoder.hpp"
#include "io/src/files/errors.hpp"

namespace mixtide {

using detail::about;
using detail::without_exceptions;

/// Makes every decoder behave alike: full reads, exact seeks, clean samples and a true length.
class AudioReader::State {
 public:
  State(std::unique_ptr<File> file, std::string name) : source_(std::move(file), std::move(name)) {}

  Result<> open() {
    Result<detail::Description> description = open_decoder();
    if (!description) return description.error();
    if (const Result<> usable = check_format(description->format); !usable)
      return about(name(), usable.error());
    description_ = *std::move(description);
    // No codec packs silence tighter than this, so a header that claims more must not size anyone's buffer.
    constexpr Frames most_frames_per_byte = 8192;
    if (description_.frames && *description_.frames / most_frames_per_byte <= source_.size()) {
      frames_ = description_.frames;
    }
    return {};
  }

  Result<Frames> read(std::span<float> samples) {
    const int channels = description_.format.channels;
    const Frames count = past_end_ ? 0 : decode(samples.data(), std::ssize(samples) / channels);
    if (failure()) return *failure();
    for (float& sample : samples.first(count * channels)) {
      if (std::isfinite(sample)) continue;
      sample = 0;
      if (!std::exchange(cleaned_, true))
        warnings_.add("it holds NaN or infinite samples, which are read as 0");
    }
    return count;
  }

  Result<> seek(Frames frame) {
    if (frame < 0) return Error(ErrorCode::invalid_argument, about(name(), "cannot seek before the start"));
    if (failure()) return *failure();
    past_end_ = frames_ && frame >= *frames_;
    if (past_end_) return {};

    const Frames landing = std::max<Frames>(0, frame - description_.pre_roll);
    if (frame < position_ || landing > position_ || !placed_) jump(landing);
    std::array<float, 4096> unwanted;
    const Frames piece = std::ssize(unwanted) / description_.format.channels;
    while (position_ < frame && !ended_ && !failure())
      decode(unwanted.data(), std::min(piece, frame - position_));
    if (failure()) return *failure();
    return {};
  }

  std::vector<std::string> take_warnings() {
    std::vector<std::string> warnings = warnings_.take();
    for (std::string& warning : warnings) warning = about(name(), warning);
    // What a decoder makes of a File that failed says nothing about the file.
    if (failure()) warnings.clear();
    return warnings;
  }

  const std::string& name() const { return source_.name(); }
  const detail::Description& description() const { return description_; }
  std::optional<Frames> frames() const { return frames_; }

 private:
  const std::optional<Error>& failure() const { return source_.failure() ? source_.failure() : failure_; }

  Result<detail::Description> open_decoder() {
    decoder_.reset();
    source_.reset();
    auto chosen = detail::choose_decoder(source_, warnings_);
    auto description = chosen ? (*chosen)->open() : chosen.error();
    if (failure()) return *failure();
    if (!description) return about(name(), description.error());
    decoder_ = *std::move(chosen);
    return description;
  }

  void jump(Frames frame) {
    ended_ = false;
    position_ = frame;
    placed_ = frame == 0;
    if (decoder_->jump(frame) || failure()) return;
    // The frame is past an end that nothing declared, or the codec cannot seek. Decoding from the start
    // always works.
    position_ = 0;
    placed_ = true;
    const Result<detail::Description> again = open_decoder();
    if (!again) {
      failure_ = again.error();
    } else if (again->format != description_.format) {
      failure_.emplace(ErrorCode::bad_file, about(name(), "the file changed while it was being read"));
    }
  }

  Frames decode(float* samples, Frames frames) {
    constexpr Frames most_at_once = 1 << 16;
    Frames done = 0;
    while (done < frames && !ended_ && !failure()) {
      const Frames count = decoder_->read(samples + done * description_.format.channels,
                                          std::min(frames - done, most_at_once));
      done += count;
      position_ += count;
      placed_ = placed_ || count > 0;
      ended_ = count == 0;
      if (ended_ && placed_ && !failure()) found_end();
    }
    return done;
  }

  void found_end() {
    frames_ = position_;
    if (description_.frames && position_ < *description_.frames) {
      warnings_.add_damage(fmt::format("the file is cut short or damaged: it holds {} of its {} frames",
                                       position_, *description_.frames));
    }
  }

  detail::ByteSource source_;
  detail::Warnings warnings_;
  std::unique_ptr<detail::Decoder> decoder_;
  detail::Description description_;
  std::optional<Frames> frames_;
  std::optional<Error> failure_;
  Frames position_ = 0;    // The decoder's.
  bool placed_ = true;     // False from a jump until audio shows that it did not land past the end.
  bool ended_ = false;     // The decoder has no more to give.
  bool past_end_ = false;  // The last seek was, and left the decoder where it stood.
  bool cleaned_ = false;
};

Result<AudioReader> AudioReader::open(std::unique_ptr<File> file, std::string name) {
  if (!file) return Error(ErrorCode::invalid_argument, about(name, "no file was given"));
  const std::string place = name;
  return without_exceptions(ErrorCode::bad_file, place, [&]() -> Result<AudioReader> {
    auto state = std::make_unique<State>(std::move(file), std::move(name));
    if (const Result<> opened = state->open(); !opened) return opened.error();
    return AudioReader(std::move(state));
  });
}

Result<AudioReader> AudioReader::open(const std::filesystem::path& path) {
  Result<std::unique_ptr<File>> file = open_file(path);
  if (!file) return file.error();
  return open(*std::move(file), path.string());
}

AudioReader::AudioReader(std::unique_ptr<State> state) : state_(std::move(state)) {}
AudioReader::AudioReader(AudioReader&&) noexcept = default;
AudioReader& AudioReader::operator=(AudioReader&&) noexcept = default;
AudioReader::~AudioReader() = default;

const AudioFormat& AudioReader::format() const {
  return state_->description().format;
}

const Encoding& AudioReader::encoding() const {
  return state_->description().encoding;
}

std::optional<Frames> AudioReader::frames() const {
  return state_->frames();
}

Result<Frames> AudioReader::read(std::span<float> samples) {
  return state_->read(samples);
}

Result<> AudioReader::seek(Frames frame) {
  return state_->seek(frame);
}

std::vector<std::string> AudioReader::take_warnings() {
  return state_->take_warnings();
}

}  // namespace mixtide
