// Stage 2, the vertex stage: the user's shader gives each vertex a position in clip space, and its varyings.
#pragma once

#include "pipeline/input_assembler.hpp"

namespace glassbox {

/// The outputs of a vertex or geometry shader for one vertex. The program's Linkage says which slot is what.
template <class Real = float>
using ShadedVertex = Slots<const Real>;

template <class Real>
GLASSBOX_INLINE Vec4<Real> clip_position_of(const Linkage& links, ShadedVertex<Real> vertex) {
    const int slot = links.vertex_out.position.first;
    return {vertex[slot], vertex[slot + 1], vertex[slot + 2], vertex[slot + 3]};
}

/// Shades `count` vertices, whose indices come a packet at a time.
template <class Real>
GLASSBOX_INLINE void shade_vertices(const DrawCall& call, const WordOf<Real>* indices, int count, int instance,
                                    Slots<Real> out, ShaderWatcher* watcher = nullptr) {
    const Shader& shader = *call.draw.program.vertex();
    const Signature& signature = shader.info().inputs;
    std::array<Real, max_slots * max_batch_packets> storage;
    const Slots<Real> in{storage.data(), max_batch_packets};
    const Batch<Real> batch{in, out, count, watcher};

    for (int packet = 0; packet < batch.packets(); ++packet)
        fetch_vertex(call.draw.mesh, signature, indices[packet], instance, in.from(0, packet));
    shader.run(batch);
}

}  // namespace glassbox
