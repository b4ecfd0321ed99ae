// From the evidence about one draw to a sentence about its mistake.
#pragma once

#include "pipeline/trace/diagnosis.hpp"
#include "pipeline/trace/survey.hpp"

namespace glassbox::trace {

struct Suspect {
    std::span<const Pass> passes;
    int pass_index = 0, draw_index = 0;

    const Pass& pass() const { return passes[pass_index]; }
    const Draw& draw() const { return pass().draws[draw_index]; }
    Diagnosis found(Mistake mistake, const std::string& words) const;
};

using Finding = std::optional<Diagnosis>;

/// Why primitives were dropped as not finite, or why none was rasterized; or else a transposed matrix.
Finding examine_geometry(const Suspect& suspect, const Evidence& evidence);

// These look at the history of the pixel that the evidence gives as an example.

/// Nothing if no fragment there was written with NaN or infinity after all.
Finding examine_non_finite(const Suspect& suspect, const Evidence& evidence, bool counted_all);
Finding examine_hidden(const Suspect& suspect, const Evidence& evidence);
/// For a draw that has fragments, but wrote none.
Finding examine_failures(const Suspect& suspect, const Evidence& evidence);
/// For a draw that wrote fragments, and yet left the picture blank.
Finding examine_color(const Suspect& suspect, const Evidence& evidence);

/// Whether no fragment can pass the depth test against this stored depth.
bool is_wrong_end(const State& state, float stored);

}  // namespace glassbox::trace
