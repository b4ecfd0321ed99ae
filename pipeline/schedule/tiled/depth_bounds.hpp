// Hierarchical depth: the least and the greatest stored depth in each of a tile's sixteen regions, a lane for each.
// One comparison then tells where a primitive is wholly in front or wholly behind.
#pragma once

#include "pipeline/output_merger.hpp"
#include "pipeline/schedule/tiled/block.hpp"

namespace glassbox::tiled {

struct DepthBounds {
    IntLanes least, greatest;

    /// `planes` has a plane of blocks for each sample.
    void measure(const WordLanes* planes, int plane_stride, int samples) {
        for (int region = 0; region < lane_count; ++region) {
            const WordLanes* corner = planes + (region / 4 * blocks_across + region % 4) * blocks_across_region;
            IntLanes low = as_int(*corner), high = low;
            for (int sample = 0; sample < samples; ++sample) {
                for (int block = 0; block < lane_count; ++block) {
                    const IntLanes depth =
                        as_int(corner[sample * plane_stride + block / 4 * blocks_across + block % 4]);
                    low = min(low, depth);
                    high = max(high, depth);
                }
            }
            least.data()[region] = smallest_lane(low);
            greatest.data()[region] = largest_lane(high);
        }
    }

    /// The regions in which a primitive whose depth stays between `nearest` and `farthest` changes nothing.
    GLASSBOX_INLINE unsigned idle_regions(const DepthStencilRules& rules, bool shades, const IntLanes& nearest,
                                          const IntLanes& farthest) const {
        const Compare compare = rules.depth_compare;
        const bool keeps_nearer = compare == Compare::less || compare == Compare::less_equal;
        if (!keeps_nearer && compare != Compare::greater && compare != Compare::greater_equal) return 0;
        const unsigned in_front = (farthest < least).bits(), behind = (nearest > greatest).bits();

        const StencilFace stencil = rules.has_stencil ? rules.stencil : StencilFace{};
        if (stencil.fail_op != StencilOp::keep) return 0;
        const bool failing_is_idle = stencil.depth_fail_op == StencilOp::keep;
        const bool passing_is_idle = stencil.pass_op == StencilOp::keep && !shades;
        return (failing_is_idle ? (keeps_nearer ? behind : in_front) : 0) |
               (passing_is_idle ? (keeps_nearer ? in_front : behind) : 0);
    }
};

}  // namespace glassbox::tiled
