// A draw as the stages see it: its state, with the defaults filled in and the convention worked out.
#pragma once

#include "pipeline/pass.hpp"
#include "raster/clipping.hpp"

namespace glassbox {

/// What the stages need to know of a pass's targets.
struct TargetLayout : TargetSize {
    explicit TargetLayout(const Pass& pass);

    Convention convention;
    int color_count;
    std::array<const FormatInfo*, max_color_targets> color_format{};
    /// Null without a depth target.
    const FormatInfo* depth_format = nullptr;
};

struct DrawCall {
    DrawCall(const Draw& of, const TargetLayout& into);

    const Draw& draw;
    const State& state;
    const Linkage& links;
    const TargetLayout& targets;

    ViewportTransform viewport;
    ClipVolume clip_volume;
    /// The part of the target that is inside the viewport.
    Bounds<> drawable;
    Bounds<> scissor;
    float min_depth, max_depth;
    /// With rows counting downwards, as signed_area() sees it.
    bool clockwise_is_front;

    /// Which of a primitive's vertices gives flat varyings their value.
    int provoking_vertex(int vertices) const { return targets.convention == Convention::opengl ? vertices - 1 : 0; }
};

}  // namespace glassbox
