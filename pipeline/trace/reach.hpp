// Which primitives may reach a pixel? Found on lanes and threads, so that few need following on plain floats.
#pragma once

#include "pipeline/rasterizer_stage.hpp"

namespace glassbox::trace {

/// What the vertex shader makes of each of the mesh's vertices, or of the first `limit`. Empty if it leaves the
/// position to a geometry shader.
std::vector<Vector4f> clip_positions(const DrawCall& call, int instance, std::uint32_t limit = max_vertices_per_mesh);

/// In order. It has every primitive that covers the pixel, or would without clipping and culling, and some more.
std::vector<std::uint32_t> primitives_near(const DrawCall& call, int instance, int x, int row);

/// One of the pixels that a primitive covers: its middle for seed 0, and others for other seeds. Empty if a few tries
/// find none.
Bounds<> covered_pixel(const RasterPrimitive<>& primitive, int samples, std::uint32_t seed);

inline Bounds<> one_pixel(int x, int row) { return {x, row, x + 1, row + 1}; }

/// How far a position lies outside each plane of the frustum, in clip space: -x, +x, -y, +y, near, far.
std::array<float, 6> beyond_frustum(const DrawCall& call, const Vector4f& clip_position);

}  // namespace glassbox::trace
