// Engines cap and drop voices without a word, so each one's level is checked before its time counts.
#pragma once

#include "bench/performance.hpp"

namespace mixtide::bench {

/// Renders the start of a new performance, and throws unless each side is within 0.25 dB of the level that
/// the score's clips, gains and pans give. Gives the RMS.
double check_opening(const Contestant& engine, Performance& performance);

/// Throws unless every voice still sounds, and the level has stayed near the opening's.
void check_ending(const Contestant& engine, Performance& performance, double opening);

}  // namespace mixtide::bench
