// Stage 3, the geometry stage, which a program may leave out: the user's shader sees a whole primitive, and emits
// any number of strips in its place. They may be of another kind, and have other varyings.
#pragma once

#include "pipeline/vertex_stage.hpp"

namespace glassbox {

/// A point, line or triangle on its way to the rasterizer.
struct ShadedPrimitive {
    std::int32_t id;
    int vertex_count;
    std::array<ShadedVertex<>, 3> vertex;
};

/// Fills the geometry shader's inputs for one of the primitive's vertices. output(slot) is what the vertex shader
/// wrote.
template <class Real>
GLASSBOX_INLINE void feed_geometry_shader(const DrawCall& call, const Signature& inputs, int vertex,
                                          const IntOf<Real>& primitive_id, const auto& output, Slots<Real> in) {
    const Slots<Real> to = in.from(vertex * inputs.slots);
    for (const Variable& input : inputs.variables) {
        if (input.builtin == Builtin::none) continue;
        // A built-in that the vertex shader did not write reads as 0.
        const Real value = input.builtin == Builtin::primitive_id ? as_float(primitive_id) : Real(0.0F);
        for (int i = 0; i < input.components; ++i) to[input.slot + i] = value;
    }
    for (const Varying& varying : call.links.to_geometry) to[varying.to] = output(varying.from);
}

/// Calls visit(vertices) for each primitive that one invocation emitted, with the numbers of its emitted vertices.
GLASSBOX_INLINE void for_each_emitted_primitive(const DrawCall& call, const ShaderInfo& shader, Slots<const float> out,
                                                const auto& visit) {
    const int corners = shape_of(shader.output_topology).corners;
    for (int vertex = 0, strip_start = 0; vertex < shader.max_vertices; ++vertex) {
        const std::int32_t marker = as_int(out[marker_slot(shader, vertex)]);
        if (marker == not_emitted) break;
        if (marker == starts_strip) strip_start = vertex;

        // Once a strip has enough vertices, each new one completes a primitive.
        const int length = vertex - strip_start + 1;
        if (length < corners) continue;
        VertexList vertices = places_in_run(shader.output_topology, call.targets.convention, length - corners, length);
        for (std::uint32_t& place : vertices) place += strip_start;
        visit(vertices);
    }
}

template <class Real>
GLASSBOX_INLINE ShadedVertex<Real> emitted_vertex(const ShaderInfo& shader, Slots<const Real> out, int number) {
    return out.from(marker_slot(shader, number) + 1);
}

}  // namespace glassbox
