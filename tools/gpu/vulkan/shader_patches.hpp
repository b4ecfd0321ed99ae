// Three things that a frame can ask for and Vulkan's fixed functions cannot do. Each is a small edit of SPIR-V.
#pragma once

#include <cstdint>
#include <vector>

#include "pipeline/state.hpp"

namespace glassbox::gpu {

using SpirvWords = std::vector<std::uint32_t>;

/// A fragment shader that ends by discarding unless the alpha of its first colour passes the test.
SpirvWords with_alpha_test(const SpirvWords& fragment, const AlphaTest& test);

/// A vertex or geometry shader that also writes a point size of 1. Vulkan has no default.
SpirvWords with_unit_point_size(const SpirvWords& shader);

/// A fragment shader whose gl_PointCoord.y runs towards row 0, which is down in a picture saved from the bottom up.
SpirvWords with_flipped_point_coord(const SpirvWords& fragment);

}  // namespace glassbox::gpu
