// The geometry half of the tiled schedule: stages 1 to 4 on lanes, from a run of primitives to a Bin.
#pragma once

#include "pipeline/schedule/tiled/bin.hpp"

namespace glassbox::tiled {

/// One thread's working memory.
class GeometryWorker final : PrimitiveSink {
public:
    /// Adds some primitives of one instance to the bin, whose last draw they belong to.
    void add(Bin& bin, int instance, std::uint32_t first_primitive, int count, const Probe* probe);

private:
    /// The vertices of each primitive, end to end. `base` is the index that stands for vertex 0 of those shaded.
    struct Corners {
        const std::uint32_t* index;
        int per_primitive;
        std::uint32_t base = 0;
    };
    /// A WindowVertex. One that is outside any plane has `x` = outside_marker, and its outcode in `y`.
    struct alignas(16) ScreenVertex {
        std::int32_t x, y;
        float depth, inverse_w;
    };
    static constexpr std::int32_t outside_marker = std::numeric_limits<std::int32_t>::min();

    Corners assemble(std::uint32_t first_primitive, int count);
    void shade(Corners& corners, int count, int instance);
    void run_geometry_shader(const Corners& corners, std::uint32_t first_primitive, int count);

    void begin_vertices();
    void add_vertices(ShadedVertex<Lanes> packet);
    void set_up(const Corners& corners, const std::int32_t* ids, std::int32_t first_id, int count);
    void set_up_triangles(const Corners& corners, const IntLanes& ids, int count);
    void set_up_alone(const Corners& corners, int primitive, std::int32_t id);
    void accept(const ScreenPrimitive& primitive) override;

    Bin* bin_ = nullptr;
    const TiledDraw* draw_ = nullptr;
    NudgeOnly probe_;

    Scratch<std::uint32_t> assembled_, renumbered_, distinct_, emitted_corners_;
    Scratch<std::int32_t> emitted_ids_;
    std::vector<std::uint32_t> recently_seen_;
    Scratch<Lanes> vertex_outputs_, geometry_inputs_, geometry_outputs_;

    /// The vertices on their way to the rasterizer: as the shader left them, in the window, and their varyings' place.
    std::vector<ShadedVertex<Lanes>> packets_;
    Scratch<ScreenVertex> screen_;
    std::int32_t first_varying_ = 0;
};

}  // namespace glassbox::tiled
