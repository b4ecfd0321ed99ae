// Lets any program be explained, counted, diagnosed or stopped in a debugger, with no change to its source.
// The Renderer calls these, and trace/supervisor.cpp defines them.
#pragma once

#include "pipeline/pass.hpp"

namespace glassbox::trace {

void before_render(std::span<const Pass> passes);
void after_render(std::span<const Pass> passes, bool diagnose);

}  // namespace glassbox::trace
