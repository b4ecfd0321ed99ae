// Goldens of passes that were built in code. Callers link glassbox::core too, for the types named here.
#pragma once

#include <span>

#include "pipeline/pass.hpp"
#include "tools/golden/verdict.hpp"

namespace glassbox::golden {

/// Level 0 of layer 0, as a saved picture shows it, with nothing rounded.
Picture picture_of(const Image& image);

/// The golden of what `passes` leave in `image`. Afterwards their targets are as a single render finds them.
Golden make_golden(std::span<const Pass> passes, const Image& image, const ReferenceOptions& options = {});

/// Adds to a verdict which draws own its bad pixels, and the history of the worst one.
void blame(Verdict& verdict, std::span<const Pass> passes, const Image& image);

}  // namespace glassbox::golden
