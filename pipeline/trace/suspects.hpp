// Uniforms and textures that may be to blame for a draw that shows nothing.
#pragma once

#include "pipeline/pass.hpp"

namespace glassbox::trace {

/// A sentence about a 4x4 matrix that is laid out one way round, while the vertex shader multiplies by it the other.
/// Empty if there is none. Unless `both_ways`, only matrices that are laid out for row vectors are looked at.
std::string transposed_matrix(const Pass& pass, const Draw& draw, bool both_ways);

/// A sentence for each vector, matrix or texture that holds only zeros, and each uniform that is not finite.
std::string unset_values(const Shader& shader, std::size_t least_numbers);
std::string non_finite_uniforms(const Program& program);

}  // namespace glassbox::trace
