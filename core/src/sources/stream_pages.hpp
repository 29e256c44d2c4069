#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/src/link/source.hpp"

namespace mixtide::detail {

/// The decoded part of a stream: a few pages of the sound, each labelled with its place in it. Unlike a ring
/// of the frames in playing order, pages let a voice read a stream exactly as it reads a clip, so looping can
/// be switched at any moment and a seek needs no flush.
class StreamPages final : public Source {
 public:
  static constexpr int page_frames = 4096;
  static constexpr int page_count = 34;

  StreamPages() { kind = Kind::stream; }

  bool has(Frames first, Frames count) const noexcept override;
  void copy(Frames first, int count, Planes out, int from) noexcept override;
  void follow(Frames frame, Frames fading, bool looping) noexcept override;
  bool take_up() noexcept override;
  void need(Need need) noexcept override { need_.store(need, std::memory_order_release); }
  void give_up() noexcept override;
  bool attach(const Region& region, bool in_surround) noexcept override;
  void expect_seek(double seconds) noexcept override { seek_.store(seconds, std::memory_order_relaxed); }
  void expect_next(Frames frame) noexcept override { next_.store(frame, std::memory_order_relaxed); }
  void detach() noexcept override { tenancy_.store(Tenancy::over, std::memory_order_release); }

  /// Before it is played: makes it a voice of a compressed clip, which gives the `head` frames at its start.
  /// With any, the stream is ready at once.
  void belong_to(std::shared_ptr<Source> clip, Frames head);
  /// Before it is refilled: has its start decoded without waiting for a voice.
  void prime(bool in_surround) noexcept {
    primed_ = true;
    in_surround_ = in_surround;
  }
  bool has_head() const noexcept { return head_ > 0; }
  /// Whether frames of this format can follow the head.
  bool fits(const AudioFormat& decoded) const noexcept {
    return decoded.rate == format.rate &&
           (surround > 0 ? decoded.channels == surround : std::min(decoded.channels, 2) == format.channels);
  }

  // The rest is for the thread that refills.

  /// Where the voice is, and where it may jump to.
  struct Demand {
    PlayOrder order;
    Frames frame;
    Frames fading;
    std::optional<Frames> seek;
    Frames next = -1;
  };
  /// Empty until a voice has taken the stream, unless it is primed.
  std::optional<Demand> demand() const noexcept;
  Need need() const noexcept { return need_.load(std::memory_order_acquire); }
  bool played() const noexcept { return tenancy_.load(std::memory_order_acquire) != Tenancy::free; }
  /// True once that voice has retired, or was stopped before it began.
  bool abandoned() const noexcept { return tenancy_.load(std::memory_order_acquire) == Tenancy::over; }
  /// Sets the format and makes the stream ready, with no pages yet.
  void open(const AudioFormat& decoded, Frames frames);
  /// The channels that pages hold, once a voice has taken the stream.
  int channels() const noexcept { return in_surround_ && surround > 0 ? surround : format.channels; }
  /// Stores page `number` from interleaved frames of that many, in place of one that is not in `keep`.
  void store(Frames number, std::span<const float> samples, std::span<const Frames> keep);
  /// Frees every page that is not being read.
  void drop_pages() noexcept;

 private:
  enum class Tenancy { free, taking, taken, begun, over };
  // A label is a page's number, or `blank`. The renderer adds `pinned` while it copies, and the refiller only
  // takes a page whose label it can swap for `blank`, so neither ever waits for the other.
  static constexpr Frames blank = -1;
  static constexpr Frames pinned = Frames{1} << 60;
  struct Page {
    std::atomic<Frames> label{blank};
    std::vector<float> samples{};  // One channel after the other. Empty until first needed.
  };

  std::array<Page, page_count> pages_;
  std::shared_ptr<Source> clip_;
  Frames head_ = 0;
  std::atomic<Need> need_{Need::soon};
  Region region_;
  bool in_surround_ = false;
  std::atomic<Tenancy> tenancy_{Tenancy::free};
  std::atomic<Frames> frame_{-1};  // Negative until the renderer has been here.
  std::atomic<Frames> fading_{-1};
  std::atomic<bool> looping_{false};
  std::atomic<double> seek_{-1};
  std::atomic<Frames> next_{-1};
  bool primed_ = false;
};

}  // namespace mixtide::detail
