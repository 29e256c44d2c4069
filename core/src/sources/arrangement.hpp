#pragma once

#include <memory>

#include "core/src/link/layer_gains.hpp"
#include "core/src/link/source.hpp"
#include "core/src/sources/picker.hpp"
#include "dsp/voice/voice_kernels.hpp"

namespace mixtide::detail {

/// Several clips or streams as the one source of one voice: an intro, and then layers or a playlist. The
/// voice reads it as it would one file, so the parts join exactly, and nothing can part the layers.
class Arrangement final : public Source {
 public:
  struct Part {
    std::shared_ptr<Source> source;
    std::string file;
    bool repeats = false;

    // Where it lies once all are ready, in the arrangement's frames.
    Frames start = 0;
    Frames length = 0;
    dsp::Step step = dsp::unit_step;  ///< Its own frames to one of those.
  };

  /// A playlist's files follow one another for as long as the voice loops, from `picker.last`.
  struct Playlist {
    PickOrder order;
    Picker picker;
  };

  /// With `has_intro`, that is the last of `parts`. `gains` has a layer for each of the others, or none.
  Arrangement(std::vector<Part> parts, bool has_intro, LayerGains gains, std::optional<Playlist> playlist);

  std::optional<Error> why() const override;
  void poll() noexcept override;
  Pass pass_at(Frames frame) noexcept override;
  void list_markers(std::vector<std::string_view>& names) const override;
  bool has(Frames first, Frames count) const noexcept override;
  void copy(Frames first, int count, Planes out, int from) noexcept override;
  void follow(Frames frame, Frames fading, bool looping) noexcept override;
  bool take_up() noexcept override;
  void need(Need need) noexcept override { need_ = need; }
  bool attach(const Region& region, bool in_surround) noexcept override;
  void expect_seek(double seconds) noexcept override { seek_.store(seconds, std::memory_order_relaxed); }
  void give_up() noexcept override;
  void detach() noexcept override;

 private:
  /// One pass of a playlist.
  struct Pick {
    std::size_t part;
    Frames start;
    Frames end;
  };

  std::span<const Part> body() const noexcept {
    return std::span(parts_).first(parts_.size() - (has_intro_ ? 1 : 0));
  }
  /// The part that is of another rate than the first layer, or null.
  const Part* odd_layer() const noexcept;
  void lay_out() noexcept;
  /// The number of the pick that holds a frame, or of the nearest that is still kept.
  std::size_t pick_at(Frames frame) const noexcept;
  const Pick& pick(std::size_t number) const noexcept;
  /// Calls `visit(part, its_frame, done, count)` for each piece of a part that lies in those frames.
  template <class Visit>
  void for_each_piece(Frames first, Frames count, Visit visit) const noexcept;
  /// Gives a run that reads a part's frames at the arrangement's rate: in its clip, or else in scratch
  /// memory.
  dsp::Run read(const Part& part, Frames first, int count) noexcept;
  void follow_parts(Frames frame, Frames fading, bool looping) noexcept;
  void follow_playlist(Frames frame, Frames fading, bool looping) noexcept;

  std::vector<Part> parts_;
  bool has_intro_;
  LayerGains gains_;
  Region region_;
  Need need_ = Need::soon;
  std::atomic<double> seek_{-1};

  // Picks are made as far as anything asks, and the latest are kept.
  mutable std::optional<Playlist> playlist_;
  mutable std::array<Pick, 64> picks_{};
  mutable std::size_t picked_ = 0;
  std::size_t playing_ = 0;

  const dsp::VoiceKernels& kernels_ = dsp::voice_kernels();
  const dsp::SincTables& tables_ = dsp::SincTables::get();
  dsp::Planar piece_;
  dsp::Planar unconverted_;  // For a part of another rate.
};

}  // namespace mixtide::detail
