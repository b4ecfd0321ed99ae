// A caster's shadow is a solid: its lit faces, and its silhouette drawn out to infinity. Count the faces of that solid
// which lie behind a pixel's surface, +1 for a back face and -1 for a front face. The sum is 0 unless the surface is
// inside. Counting those behind (depth-fail) still works when the camera itself is in shadow.
#include "examples/harness/harness.hpp"

using namespace glassbox;
using namespace glassbox::props;

struct WorldVertex {
    Vector3f world_position;
};
struct ClipPoint {
    Vector4f position;
};

struct Extrude {
    Matrix4f world_to_clip;
    Vector3f to_light;

    bool is_lit(const Vector3f& a, const Vector3f& b, const Vector3f& c) const {
        return (b - a).cross(c - a).dot(to_light) > 0;
    }
    // Just under the surface, so that the lid does not fight with it for depth.
    ClipPoint lid(const Vector3f& point) const { return {world_to_clip * vec4(point - to_light * 0.02F, 1)}; }

    // Vertices 0, 2 and 4 are the triangle, and the others are the far corners of its neighbours.
    void operator()(const std::array<WorldVertex, 6>& in, TriangleStrips<ClipPoint, 12>& out) const {
        const auto at = [&](int i) { return in[i % 6].world_position; };
        if (!is_lit(at(0), at(2), at(4))) return;
        for (const int corner : {0, 2, 4}) out.emit(lid(at(corner)));
        out.end_strip();

        // The sun's rays are parallel, so all the sides meet in one point at infinity (w = 0), and need no bottom.
        for (const int corner : {0, 2, 4}) {
            if (is_lit(at(corner), at(corner + 1), at(corner + 2))) continue;
            out.emit(lid(at(corner + 2)));
            out.emit(lid(at(corner)));
            out.emit({world_to_clip * vec4(-to_light, 0)});
            out.end_strip();
        }
    }
};

void draw(Shot& shot) {
    static const std::array casters = {with_adjacency(knot_shape(128)), with_adjacency(shapes::box())};
    Scene scene = outdoors();
    scene.add(casters[0], paint(coral), place({-1, 1.4F, 0.6F}, 2, 0.4F * shot.time));
    scene.add(casters[1], paint(azure), place({1.1F, 0.5F, -0.5F}, 1, 0.5F));
    if (shot.panel == "shadow-map") return void(shot.add_scene(scene));

    // 1. Everything as if in shadow, which also fills the depth buffer.
    scene.lights[0].shadows.filter = ShadowFilter::none;
    const std::vector<Draw> sunlit = shot.draws_of(scene);
    scene.lights.clear();
    std::vector<Draw> draws = shot.draws_of(scene);

    // 2. Count. Depth clamping keeps the far plane from cutting the volumes open.
    const State count{.depth_clamp = true,
                      .stencil_front = {.depth_fail_op = StencilOp::decrement_wrap},
                      .stencil_back = StencilFace{.depth_fail_op = StencilOp::increment_wrap},
                      .depth_write = false,
                      .blend = blend_over,
                      .write_mask = shot.panel == "volumes" ? write_rgb : write_none};
    const Extrude extrude{shot.view().world_to_clip, to_sun};
    for (const Node& caster : std::span(scene.nodes).subspan(1))
        draws.push_back({caster.mesh,
                         {shot.vertex_shader(caster.transform), extrude, flat_color(vec4(gold, 0.2F))},
                         count,
                         1,
                         "volume"});

    // 3. Everything again in the sun, where the count is 0.
    if (shot.panel == "shadows") {
        for (Draw each : sunlit) {
            each.state.depth_compare = Compare::equal;
            each.state.stencil_front = {.compare = Compare::equal};
            draws.push_back(each);
        }
    }
    shot.add_pass(draws);
}

int main(int argc, char** argv) {
    return run_example(argc, argv,
                       {.summary = "Stencil shadow volumes, extruded by a geometry shader.",
                        .panels = {"unlit", "volumes", "shadows", "shadow-map"},
                        .eye = {0.8F, 3, 5},
                        .target = {0.2F, 0.9F, 0},
                        .draw = draw});
}
