#pragma once

#include <vector>

#include "core/src/render/voices/render_voice.hpp"

namespace mixtide::detail {

/// The renderer's voices: when each begins, which are mixed, and handing them back to control.
class VoicePool {
 public:
  VoicePool(RenderContext& context, int audible_voices);

  /// Carries out a voice's command, or the listener's.
  void apply(const Command& command) noexcept;
  /// Whether the command's voice has yet to begin, and will not before `frame`.
  bool begins_from(const Command& command, Frames frame) const noexcept;
  /// Hands back the voices that commands have ended.
  void retire_ended() noexcept;
  /// Whether the next render() has to rank voices, and so needs each bus's path gain.
  bool crowded() const noexcept { return begun_.size() + waiting_.size() > audible_; }
  /// Adds one quantum of every voice to its bus.
  void render() noexcept;

 private:
  struct Contender {
    std::uint64_t rank;
    std::uint32_t seniority;  ///< Index in `begun_`, which breaks ties.
  };

  void begin_ready() noexcept;
  void rank() noexcept;
  void relocate_all(int frames) noexcept;
  void retire_from(std::vector<RenderVoice*>& list) noexcept;

  RenderContext& context_;
  std::size_t audible_;
  std::vector<RenderVoice> voices_;  // By slot. The lists below have room for them all.
  std::vector<RenderVoice*> waiting_;
  std::vector<RenderVoice*> begun_;  // In order of beginning, which fixes the order of summing.
  std::vector<Contender> contenders_;
  bool any_ended_ = false;
  bool any_denied_ = false;
};

}  // namespace mixtide::detail
