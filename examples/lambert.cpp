// Diffuse light. A beam that strikes at a slant spreads over more surface, which is dimmer by the cosine of the angle.
// Half-Lambert breaks that law on purpose, so that the side in the dark keeps its shape.
#include "examples/harness/harness.hpp"

using namespace glassbox;
using namespace glassbox::props;

struct Varyings {
    Vector3f normal;
};

struct Diffuse {
    Vector3f albedo, to_light;
    bool half;

    Vector4f operator()(const Varyings& in) const {
        const Vector3f normal = normalize(in.normal);  // interpolation has shortened it
        const float cosine = normal.dot(to_light);
        const float wrapped = 0.5F * cosine + 0.5F;
        const float brightness = half ? wrapped * wrapped : max(cosine, 0.0F);
        return vec4(albedo * brightness, 1);
    }
};

void draw(Shot& shot) {
    const Vector3f to_light = normalize(around(shot.time - 2.1F, 1, 0.6F));
    const Diffuse diffuse{gold, to_light, shot.panel == "half-lambert"};
    shot.add_pass({{.mesh = knot(),
                    .program = {shot.vertex_shader(scaling(3)), diffuse},
                    .state = {.cull_mode = CullMode::back},
                    .name = "knot"}});
}

int main(int argc, char** argv) {
    return run_example(argc, argv,
                       {.summary = "Lambert's cosine law, and half-Lambert.",
                        .panels = {"lambert", "half-lambert"},
                        .eye = {0, 0, 4.6F},
                        .target = {0, 0, 0},
                        .draw = draw});
}
