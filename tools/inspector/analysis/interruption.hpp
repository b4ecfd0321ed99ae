// Stops work whose result nobody wants any more. Whatever takes long runs shaders, and a shader may throw.
#pragma once

#include <atomic>

#include "pipeline/program.hpp"

namespace glassbox::inspector {

struct Interrupted {};

/// The same program, except that it throws Interrupted while `stop` is set.
Program interruptible(const Program& program, const std::atomic<bool>& stop);

}  // namespace glassbox::inspector
