// The timeline that `render --plot` draws.
#pragma once

#include <mixtide/scene_render.hpp>
#include "tools/cli/plot/canvas.hpp"
#include "tools/cli/plot/trace.hpp"

namespace mixtide::cli {

/// An SVG document whose size is bounded, whatever the length and the number of voices.
std::string plot(std::string_view title, const Trace& trace, const RenderReport& report);

/// Each entry is a class of the style sheet, and its meaning.
void legend(Canvas& canvas, std::initializer_list<std::pair<std::string_view, std::string_view>> entries);

/// One panel for each bus that sounded, in the order of the tree.
void plot_buses(Canvas& canvas, const Trace& trace, int rate);
/// A bar for each voice or, where there are too many, for each run of voices that ended alike.
void plot_voices(Canvas& canvas, const Trace& trace, const RenderReport& report);
/// Direction, cone and doppler of the voices that have any and that lasted longest.
void plot_places(Canvas& canvas, const Trace& trace, const RenderReport& report);
/// Beats, markers, fades and transitions, in a panel for each sound.
void plot_music(Canvas& canvas, const Trace& trace, const RenderReport& report);
/// The parameters that moved, and the snapshots that were up.
void plot_inputs(Canvas& canvas, const Trace& trace, int rate);

}  // namespace mixtide::cli
