// Which nodes are drawn, in what order, and with which of their material's passes.
#pragma once

#include "pipeline/render/draw_context.hpp"

namespace glassbox {

/// A node with a mesh, placed in the world.
struct QueuedNode {
    const Node* node;
    const Material* material;
    Matrix4f to_world, previous_to_world;
    Eigen::AlignedBox3f bounds;
    int queue;

    bool opaque() const { return queue <= queue::last_opaque; }
};

/// Those of the layers in `culling_mask`, in the scene's order.
std::vector<QueuedNode> gather_nodes(const Scene& scene, std::uint32_t culling_mask);

/// Those that the view may see: by queue, then front to back if opaque and back to front if not, by the centres of
/// their bounds. Ties keep their order.
std::vector<QueuedNode> cull_and_sort(const std::vector<QueuedNode>& nodes, const View& view);

/// The material's own passes, or else the one standard pass that its state and alpha mode call for.
std::vector<MaterialPass> passes_of(const Material& material);

/// The pass that draws the node's depth alone, if it is opaque and has one.
std::optional<MaterialPass> caster_pass_of(const QueuedNode& queued);

/// Adapts the state to the view's Z order and to a mirroring transform.
Draw make_draw(const DrawContext& context, Program program, State state, const std::string& pass_name = {});

}  // namespace glassbox
