#include "pipeline/trace/follower.hpp"

#include "pipeline/trace/words.hpp"

namespace glassbox::trace {
namespace {

struct NoShading {
    struct Input {
        bool front_facing;
    };
    void operator()(const Input& /*in*/) const {}
};

class FunctionSink final : public PrimitiveSink {
public:
    explicit FunctionSink(const std::function<void(const ScreenPrimitive&)>& function) : function_(function) {}
    void accept(const ScreenPrimitive& primitive) override { function_(primitive); }

private:
    const std::function<void(const ScreenPrimitive&)>& function_;
};

}  // namespace

Draw without_shading(const Draw& draw) {
    const auto& builtin = draw.program.linkage().fragment_out;
    const bool tests_alpha = draw.state.alpha_test.compare != Compare::always || draw.state.alpha_to_coverage;
    if (builtin.discard || builtin.depth || builtin.sample_mask || tests_alpha) return draw;
    Draw lean = draw;
    lean.program = Program(draw.program.vertex(), draw.program.geometry(), NoShading{});
    return lean;
}

bool has_non_finite_output(const DrawCall& call, Slots<const float> out) {
    const auto is_bad = [&](SlotRange slots) {
        for (int i = 0; i < slots.count; ++i)
            if (!is_finite(out[slots.first + i])) return true;
        return false;
    };
    for (int target = 0; target < call.targets.color_count; ++target)
        if (writes_target(call, target) && is_bad(call.links.fragment_out.color[target])) return true;
    return is_bad(call.links.fragment_out.depth);
}

std::vector<NamedValue> attributes_of(const DrawCall& call, std::uint32_t vertex, int instance) {
    const Signature& inputs = call.draw.program.vertex()->info().inputs;
    std::array<float, max_slots> slots{};
    fetch_vertex<float>(call.draw.mesh, inputs, vertex, instance, {slots.data()});
    return named_values(inputs, {slots.data()});
}

Vector2f picture_point(const DrawCall& call, SubpixelPoint<> point) {
    const bool bottom_up = call.targets.convention == Convention::opengl;
    return Vector2f(to_float(point.x), to_float(bottom_up ? call.targets.height * subpixels - point.y : point.y)) /
           subpixels;
}

float area_in_picture(const DrawCall& call, const RasterPrimitive<>& triangle) {
    const float area = signed_area<std::int64_t>(triangle.corner) / (2 * subpixels * subpixels);
    return triangle.front_facing == (call.state.front_face == FrontFace::ccw) ? area : -area;
}

void rasterize_regardless(const DrawCall& call, const ShadedPrimitive& primitive, bool clipped,
                          const std::function<void(const ScreenPrimitive&)>& accept) {
    Draw draw{call.draw.mesh, call.draw.program, call.state};
    draw.state.cull_mode = CullMode::none;
    draw.state.depth_clamp |= !clipped;
    DrawCall lenient(draw, call.targets);

    ShadedPrimitive copy = primitive;
    std::array<std::array<float, max_slots>, 3> vertices;
    if (!clipped) {
        lenient.drawable = {0, 0, call.targets.width, call.targets.height};
        const Program& program = draw.program;
        const int slots = (program.geometry() ? program.geometry() : program.vertex())->info().outputs.slots;
        for (int v = 0; v < primitive.vertex_count; ++v) {
            for (int slot = 0; slot < slots; ++slot) vertices[v][slot] = primitive.vertex[v][slot];
            for (const SlotRange range : {call.links.vertex_out.clip_distance, call.links.vertex_out.cull_distance})
                for (int i = 0; i < range.count; ++i) vertices[v][range.first + i] = 1;
            copy.vertex[v] = {vertices[v].data()};
        }
    }
    FunctionSink sink(accept);
    rasterize(lenient, copy, {}, sink);
}

}  // namespace glassbox::trace
