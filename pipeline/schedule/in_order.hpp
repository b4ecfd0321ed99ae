// The in-order schedule: one primitive at a time, one quad at a time, on plain floats.
// These loops define what a pass means. The tiled schedule must give the same bits.
#pragma once

#include "pipeline/output_merger.hpp"

namespace glassbox {

/// The stored words of one pixel of a pass's targets.
struct TargetPixel {
    const Pass& pass;
    int x, y;

    std::uint32_t& word_of(const auto& target, int sample, int word) const {
        return target.image.word({x, y, target.layer, target.level, sample}, word);
    }
    std::uint32_t& color(int target, int sample, int word) const { return word_of(pass.color[target], sample, word); }
    std::uint32_t& depth(int sample) const { return word_of(pass.depth_stencil, sample, depth_word); }
    /// Without a stencil buffer this is some other word, which the tests leave alone.
    std::uint32_t& stencil(int sample) const {
        return word_of(pass.depth_stencil, sample, pass.depth_stencil.image.format().words - 1);
    }
};

template <class Probe>
class InOrderDraw final : PrimitiveSink {
public:
    InOrderDraw(const Pass& pass, const DrawCall& call, Probe& probe) : pass_(pass), call_(call), probe_(probe) {}

    void draw() {
        for (int instance = 0; instance < call_.draw.instances; ++instance)
            for (std::uint32_t id = 0; id < call_.draw.mesh.primitive_count(); ++id) draw_primitive(instance, id);
    }

    void draw_primitive(int instance, std::uint32_t id) {
        const InputPrimitive input = assemble_primitive(call_, id);

        std::array<std::array<float, max_slots>, 6> shaded;
        for (int v = 0; v < input.vertex_count; ++v)
            shade_vertices<float>(call_, &input.vertex[v], 1, instance, {shaded[v].data()});

        if (call_.draw.program.geometry()) return run_geometry_shader(input, shaded);
        set_up({as_int(id), input.vertex_count, {{{shaded[0].data()}, {shaded[1].data()}, {shaded[2].data()}}}});
    }

private:
    void run_geometry_shader(const InputPrimitive& input, const std::array<std::array<float, max_slots>, 6>& shaded) {
        const Shader& shader = *call_.draw.program.geometry();
        const ShaderInfo& info = shader.info();
        std::vector<float> in(info.inputs.slots * input.vertex_count), out(geometry_output_slots(info));
        for (int v = 0; v < input.vertex_count; ++v)
            feed_geometry_shader<float>(call_, info.inputs, v, as_int(input.id),
                                        [&](int slot) { return shaded[v][slot]; }, {in.data()});

        shader.run(Batch<float>{{in.data()}, {out.data()}, 1});

        for_each_emitted_primitive(call_, info, {out.data()}, [&](const VertexList& vertices) {
            ShadedPrimitive primitive{as_int(input.id), shape_of(info.output_topology).corners, {}};
            for (int v = 0; v < primitive.vertex_count; ++v)
                primitive.vertex[v] = emitted_vertex<float>(info, {out.data()}, as_int(vertices[v]));
            set_up(primitive);
        });
    }

    void set_up(const ShadedPrimitive& primitive) {
        NudgeOnly nudges;
        if constexpr (std::derived_from<Probe, glassbox::Probe>) nudges.probe = &probe_;
        rasterize(call_, primitive, nudges, *this);
    }

    void accept(const ScreenPrimitive& primitive) override {
        const Edges edges = edges_of(primitive.raster.corner, primitive.raster.is_line);
        const Bounds<> bounds = primitive.raster.bounds;
        for (int y = bounds.top & ~1; y < bounds.bottom; y += 2)
            for (int x = bounds.left & ~1; x < bounds.right; x += 2) draw_quad(primitive, edges, x, y);
    }

    void draw_quad(const ScreenPrimitive& primitive, const Edges& edges, int left, int top) {
        const RasterPrimitive<>& raster = primitive.raster;
        const Shader& shader = *call_.draw.program.fragment();

        std::array<Fragment<>, 4> quad;
        int count = 0;
        bool covers_any = false;
        for (int corner = 0; corner < 4; ++corner) {
            const int x = left + corner % 2, y = top + corner / 2;
            const std::uint32_t coverage = coverage_at(raster, edges, x, y, call_.targets.samples);
            if (coverage != 0 || shader.info().needs_quads) quad[count++] = {x, y, coverage};
            covers_any |= coverage != 0;
        }
        if (!covers_any) return;

        std::array<float, 4 * max_slots> inputs, outputs;
        const Slots<float> in{inputs.data(), 4}, out{outputs.data(), 4};
        const auto corner_values = [&](int i) {
            return std::array{(*primitive.varyings[0])[i], (*primitive.varyings[1])[i], (*primitive.varyings[2])[i]};
        };
        for (int i = 0; i < count; ++i)
            interpolate(call_, raster.planes, raster.front_facing, primitive.id, quad[i], corner_values, in.from(0, i));

        shader.run(Batch<float>{in, out, count});

        const DepthStencilRules rules(call_, raster.front_facing);
        for (int i = 0; i < count; ++i) {
            const auto output = [&](int slot) { return out(slot, i); };
            merge_fragment(call_, rules, raster.planes, quad[i], output, TargetPixel{pass_, quad[i].x, quad[i].y},
                           probe_);
        }
    }

    const Pass& pass_;
    const DrawCall& call_;
    Probe& probe_;
};

/// The first and the last step of a pass, which must be valid.
void clear_targets(const Pass& pass);
void resolve_targets(const Pass& pass);

void render_in_order(const Pass& pass, Probe* probe);

}  // namespace glassbox
