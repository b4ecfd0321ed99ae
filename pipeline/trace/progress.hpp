// A frame part of the way through: up to some draw and primitive, or a mesh up to some stage.
#pragma once

#include "pipeline/pass.hpp"

namespace glassbox::trace {

struct Moment {
    int pass = 0;
    /// The last draw that has begun; -1 is just after the clears.
    int draw = -1;
    /// How many primitives of each of its instances are drawn. All unless given.
    std::optional<std::uint32_t> primitives = {};

    bool operator==(const Moment&) const = default;
};

/// The passes, cut short. They share their images with the whole ones; render, explain or view them as any others.
std::vector<Pass> passes_until(std::span<const Pass> passes, const Moment& moment);

/// A point, a line, a triangle, or what clipping left of one.
struct Outline {
    /// The mesh's primitive that it came from.
    std::uint32_t primitive = 0;
    std::vector<Vector4f> corners;
};

struct MeshStages {
    /// In the mesh's own space, from the attribute with "pos" in its name or else the first. Empty if there is none.
    std::vector<Outline> input;
    /// In clip space. Without a geometry shader, `after_geometry` is empty. The rasterizer's side planes lie far
    /// outside the frustum's, so `after_clipping` reaches past those.
    std::vector<Outline> after_vertex, after_geometry, after_clipping;
};

/// For the first `limit` primitives of one instance. Textures are read as they are now.
MeshStages mesh_stages(const Pass& pass, int draw, int instance = 0, std::uint32_t limit = 200000);

}  // namespace glassbox::trace
