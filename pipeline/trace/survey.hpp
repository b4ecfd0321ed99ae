// Follows every primitive and fragment of a draw, to count them and to keep an example of each thing that goes wrong.
#pragma once

#include "pipeline/trace/counters.hpp"
#include "pipeline/trace/history.hpp"

namespace glassbox::trace {

struct PixelAt {
    int x = 0, row = 0;
};

struct Evidence {
    DrawCounters counters;

    /// The box around the finite positions that reached the rasterizer, and how many corners each primitive has.
    Eigen::AlignedBox4f clip_bounds;
    int corners = 0;
    /// The least by which a position lies outside each plane: see beyond_frustum().
    std::array<float, 6> beyond = {infinity, infinity, infinity, infinity, infinity, infinity};
    /// Of the first culled triangle that would have shown.
    std::optional<float> culled_area;
    /// Where the first position that is not finite went wrong.
    std::string non_finite_vertex;

    /// The first fragment of each Fate.
    std::array<std::optional<PixelAt>, 8> first_with;
    /// The first that was written with NaN or infinity, and that lost to a translucent fragment of another draw.
    std::optional<PixelAt> non_finite, hidden;
    std::uint64_t non_finite_count = 0, hidden_count = 0;
};

/// One for each draw, in order. Fragments are shaded only where that decides a fate, or to find NaN.
std::vector<Evidence> survey(std::span<const Pass> passes, bool find_non_finite);

/// Only the geometry of one draw, with the textures as they are.
Evidence survey_geometry(const Pass& pass, const Draw& draw);

/// A few of the draw's primitives, at one pixel each. Nothing is tested against the targets, or written to them.
Evidence survey_samples(const Pass& pass, const Draw& draw, int samples);

/// Whether it blends and writes depth too.
bool may_hide_through_blending(const Pass& pass, const Draw& draw);

}  // namespace glassbox::trace
