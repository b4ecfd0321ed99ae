// Random GLSL full of branches, loops, calls and arrays, together with a plain interpreter for the same program.
// It works on unsigned integers, so there is one right answer.
#pragma once

#include <functional>

#include "tests/spirv/harness.hpp"

namespace glassbox::test {

struct RandomProgram {
    /// Defines `uvec4 program(uvec4 seed)`, which may discard.
    std::string glsl;
    /// Empty if it discards.
    std::function<std::optional<std::array<std::uint32_t, 4>>(const std::array<std::uint32_t, 4>& seed)> result;
};

RandomProgram random_program(int seed);

}  // namespace glassbox::test
