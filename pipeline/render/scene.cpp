#include "pipeline/render/scene.hpp"

#include "raster/error.hpp"

namespace glassbox {

Node& Scene::add(const Mesh& mesh, Material material, const Matrix4f& transform) {
    return nodes.emplace_back(Node{mesh, std::make_shared<const Material>(std::move(material)), transform});
}

std::vector<Matrix4f> Scene::world_transforms(bool previous) const {
    std::vector<Matrix4f> to_world;
    to_world.reserve(nodes.size());
    for (const Node& node : nodes) {
        if (node.parent && *node.parent >= to_world.size())
            fail("node ", to_world.size(), " '", node.name, "' has the parent ", *node.parent,
                 ", which is no earlier node");
        const Matrix4f own = previous ? node.previous_transform.value_or(node.transform) : node.transform;
        to_world.push_back(node.parent ? Matrix4f(to_world[*node.parent] * own) : own);
    }
    return to_world;
}

Eigen::AlignedBox3f Scene::bounds() const {
    const std::vector<Matrix4f> to_world = world_transforms();
    Eigen::AlignedBox3f box;
    for (std::size_t i = 0; i < nodes.size(); ++i) box.extend(transformed(nodes[i].bounds, to_world[i]));
    return box;
}

}  // namespace glassbox
