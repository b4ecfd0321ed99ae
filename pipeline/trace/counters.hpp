// How much of each draw gets through each stage. These are the logical pipeline's numbers: nothing is tested early.
#pragma once

#include "pipeline/pass.hpp"

namespace glassbox::trace {

struct DrawCounters {
    int pass = 0, draw = 0;
    std::string name;

    /// Over all instances. `vertices` is the length of the index list, if there is one.
    std::uint64_t vertices = 0, primitives = 0;
    /// Into the rasterizer: as many as `primitives`, unless there is a geometry shader. Each is one of the next five.
    std::uint64_t emitted = 0;
    std::uint64_t not_finite = 0, clipped = 0, culled = 0, no_samples = 0, rasterized = 0;

    /// Pixels with a covered sample. Each is one of the next six; it is `written` if any of its samples is.
    std::uint64_t fragments = 0;
    std::uint64_t scissor = 0, discarded = 0, alpha = 0, stencil = 0, depth = 0, written = 0;
};

/// One for each draw, in order. The images are left as they were.
std::vector<DrawCounters> count(std::span<const Pass> passes);

/// A table with a row for each draw.
std::string to_text(std::span<const DrawCounters> counters);

}  // namespace glassbox::trace
