// A vertex shader cannot know which corner of a triangle it has, since vertices are shared. A geometry shader sees the
// whole triangle, and can add a varying: 1 at a corner, and 0 along the opposite edge.
#include "examples/harness/harness.hpp"

using namespace glassbox;
using namespace glassbox::props;

struct Varyings {
    Vector4f position;
    Vector3f normal;
};
struct WireVaryings {
    Vector4f position;
    Vector3f normal;
    NoPerspective<Vector3f> corner;
};

struct NumberCorners {
    void operator()(const std::array<Varyings, 3>& in, TriangleStrips<WireVaryings, 3>& out) const {
        for (int i = 0; i < 3; ++i) out.emit({in[i].position, in[i].normal, Vector3f::Unit(i)});
    }
};

struct Wires {
    float width;  // in pixels

    Vector4f operator()(const WireVaryings& in, Quad<float>& quad) const {
        // Dividing by the change from one pixel to the next gives the distance to each edge in pixels.
        const Vector3f corner = in.corner;
        const Vector3f to_edges = corner.cwiseQuotient(max(quad.fwidth(corner), 1e-6F));
        const float wire = saturate(width / 2 + 0.5F - to_edges.minCoeff());
        return mix(in_daylight(azure * 0.6F, in.normal), Vector4f(1, 1, 1, 1), wire);
    }
};

void draw(Shot& shot) {
    static const Mesh coarse_knot = knot_shape(64);
    const Program program(shot.vertex_shader(place({0, 0, 0}, 3, 0.3F * shot.time)), NumberCorners{},
                          Wires{shot.knob("width", 0.8F)});
    shot.add_pass({{coarse_knot, program, {.cull_mode = CullMode::back}, 1, "knot"}});
}

int main(int argc, char** argv) {
    return run_example(argc, argv,
                       {.summary = "A wireframe, from a varying that a geometry shader adds.",
                        .eye = {0, 0, 5},
                        .target = {0, 0.15F, 0},
                        .draw = draw});
}
