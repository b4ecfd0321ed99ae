// What there is to draw. render_pipeline.hpp turns it into passes.
#pragma once

#include "pipeline/render/environment.hpp"
#include "pipeline/render/light.hpp"
#include "pipeline/render/material.hpp"
#include "pipeline/render/shape.hpp"
#include "pipeline/shading/fog.hpp"

namespace glassbox {

/// `one_sided` culls as the material does, so a wall that faces away from the light lets it through.
enum class ShadowCasting : std::uint8_t { off, one_sided, two_sided, shadows_only };

struct Node {
    /// With the attributes of StandardVertex. A node without a mesh only moves its children.
    Mesh mesh = {};
    /// Null is the default Material.
    std::shared_ptr<const Material> material = {};
    /// From the node to its parent, or to the world.
    Matrix4f transform = Matrix4f::Identity();
    /// The index of an earlier node.
    std::optional<std::size_t> parent = {};
    /// `transform` a frame ago, for motion vectors.
    std::optional<Matrix4f> previous_transform = {};
    /// 0 to 31, for cameras' culling masks.
    int layer = 0;
    ShadowCasting casts_shadows = ShadowCasting::two_sided;
    bool receives_shadows = true;
    std::string name = {};
    /// In the node's space, for culling, sorting and fitting shadows. Enlarge it if a vertex shader moves vertices.
    Eigen::AlignedBox3f bounds = bounds_of(mesh);
};

struct Scene {
    std::vector<Node> nodes = {};
    std::vector<Light> lights = {};
    Environment environment = {};
    Fog fog = {};

    /// The reference lasts until the next node is added.
    Node& add(const Mesh& mesh, Material material = {}, const Matrix4f& transform = Matrix4f::Identity());

    /// From each node to the world: now, or a frame ago.
    std::vector<Matrix4f> world_transforms(bool previous = false) const;
    Eigen::AlignedBox3f bounds() const;
};

}  // namespace glassbox
