// Runs one pixel of a pass on plain floats, and writes down all that happens to it.
#pragma once

#include "pipeline/trace/history.hpp"

namespace glassbox::trace {

/// Adds the pass and its fragments, which have no `reason` yet, to the history of the pixel at its `x` and `row`.
/// The pass's clears must have been applied to that pixel, which is left as the last draw leaves it.
void record_pass(const Pass& pass, int index, bool source_lines, PixelHistory& history);

/// Gives each fragment that was stopped its `reason`.
void give_reasons(std::span<const Pass> passes, PixelHistory& history);

/// Gives each SourceLine its `text`.
void quote_source_lines(PixelHistory& history);

StoredColor stored_color(const Image& image, const Texel& at);
/// One sample of an image of any format.
SampleValue stored_value(const Image& image, const Texel& at);

/// Whether what lay behind still shows through the fragment.
bool is_translucent(const BlendStep& step);

}  // namespace glassbox::trace
