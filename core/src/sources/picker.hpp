#pragma once

#include <cstdint>

#include <mixtide/music.hpp>

namespace mixtide::detail {

/// Picks among a definition's files. It is two plain words, so the audio thread can go on with a playlist by
/// itself, and a pick can be taken back.
struct Picker {
  std::uint64_t seed = 0;
  std::size_t last = SIZE_MAX;  ///< Past the count before the first.

  std::size_t next(PickOrder order, std::size_t count) noexcept {
    const bool first = last >= count;
    if (count == 1 || order == PickOrder::sequence) return last = first ? 0 : (last + 1) % count;
    if (order == PickOrder::random) {
      seed = scrambled(seed);
      return last = first ? seed % count : (last + 1 + seed % (count - 1)) % count;
    }
    if (const std::size_t later = first ? count : after(count, true); later < count) return last = later;
    do seed = scrambled(seed);
    while (after(count, false) == last);
    return last = after(count, false);
  }

 private:
  /// The SplitMix64 step, which gives each number another.
  static std::uint64_t scrambled(std::uint64_t x) noexcept {
    x += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30U) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27U) * 0x94d049bb133111eb;
    return x ^ x >> 31U;
  }

  /// A round is the files in the order of their keys. Gives its first, or the one after `last`; or `count`.
  std::size_t after(std::size_t count, bool after_last) const noexcept {
    const auto key = [&](std::size_t file) { return scrambled(seed + file); };
    std::size_t best = count;
    for (std::size_t file = 0; file < count; ++file) {
      if ((!after_last || key(file) > key(last)) && (best == count || key(file) < key(best))) best = file;
    }
    return best;
  }
};

}  // namespace mixtide::detail
