// Which short cuts can a draw take without anyone being able to tell?
#pragma once

#include "pipeline/output_merger.hpp"
#include "pipeline/schedule/target_planes.hpp"

namespace glassbox::tiled {

/// When a draw's fragments are shaded. The first three test stencil and depth beforehand, which is right
/// whenever the shader has no say in the outcome.
enum class Shading : std::uint8_t {
    never,         ///< it writes no colour
    when_visible,  ///< it replaces every colour, so only the last fragment to pass at a sample needs shading
    after_tests,   ///< it blends or masks, so every fragment that passes counts
    before_tests,  ///< the shader decides what is tested, or can see it
};

struct TiledDraw {
    TiledDraw(const Draw& draw, const TargetLayout& targets);

    /// The scissor is folded into its `drawable` where that is safe.
    DrawCall call;
    /// Does it write every channel of every target, whatever they hold?
    bool replaces_colors;
    Shading shading;
    /// What is tested as the primitive is walked, for back and front faces. For `before_tests` that is only
    /// what is sure to fail later too, and nothing is written.
    std::array<DepthStencilRules, 2> early;
    /// A bit for each Aspect of the targets that it tests, and that it may change.
    std::uint8_t tests = 0, changes = 0;
    /// Not 0 if only the nearest fragment at each sample counts, so that its primitives may go in any order: what to
    /// add to a stored depth that a later primitive wrote, for a tie to end as it would have in order.
    int tie_breaker = 0;
    bool needs_quads;
    /// Do the shader's inputs depend on which samples are covered?
    bool sees_coverage;
    /// Does `drawable` cut through blocks?
    bool ragged;
    /// Floats for each vertex in `varyings`: a multiple of four.
    int varying_stride;
    const float* varyings = nullptr;
    /// Its records in the bin end here.
    std::size_t end_record = 0;
};

}  // namespace glassbox::tiled
