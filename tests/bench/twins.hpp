// The workloads' GLSL shaders again in C++, as a user would write them.
#pragma once

#include "pipeline/io/frame.hpp"

namespace glassbox::bench {

/// For FrameOptions::substitute. It goes by the shader files' names; one with no twin is an Error.
Program twin_program(const std::string& name, const ProgramFiles& files);

}  // namespace glassbox::bench
