// How a geometry shader's vertices lie in its output slots. Each vertex takes a marker and then its own slots.
#pragma once

#include "pipeline/shader.hpp"

namespace glassbox {

enum StripMarker : std::int32_t { not_emitted, starts_strip, continues_strip };

inline int marker_slot(const ShaderInfo& shader, int vertex) { return vertex * (shader.outputs.slots + 1); }
inline int geometry_output_slots(const ShaderInfo& shader) { return marker_slot(shader, shader.max_vertices); }

/// The output of one packet. Its lanes may emit at different times, so each keeps its own count.
template <class Real>
class StripWriter {
public:
    StripWriter() = default;
    StripWriter(const ShaderInfo& shader, Slots<Real> out) : shader_(&shader), out_(out) {
        for (int vertex = 0; vertex < shader.max_vertices; ++vertex)
            out[marker_slot(shader, vertex)] = as_float(Int(+not_emitted));
    }

    /// Vertices past the shader's max_vertices are dropped, as in Direct3D.
    GLASSBOX_INLINE void emit(Slots<const Real> vertex, const MaskOf<Real>& active) {
        const int last = min(largest_lane(select(active, count_, -1)), shader_->max_vertices - 1);
        for (int place = smallest_lane(select(active, count_, last + 1)); place <= last; ++place) {
            const MaskOf<Real> here = active && count_ == place;
            const Slots<Real> to = out_.from(marker_slot(*shader_, place));
            to[0] = select(here, as_float(marker_), to[0]);
            for (int slot = 0; slot < shader_->outputs.slots; ++slot)
                to[slot + 1] = select(here, vertex[slot], to[slot + 1]);
        }
        count_ = select(active, min(count_ + 1, shader_->max_vertices), count_);
        marker_ = select(active, +continues_strip, marker_);
    }

    GLASSBOX_INLINE void end_strip(const MaskOf<Real>& active) { marker_ = select(active, +starts_strip, marker_); }

private:
    using Int = IntOf<Real>;

    const ShaderInfo* shader_ = nullptr;
    Slots<Real> out_;
    Int count_ = 0, marker_ = +starts_strip;
};

}  // namespace glassbox
