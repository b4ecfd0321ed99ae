// A normal map tilts the normal at each pixel, so light shows detail that the mesh lacks. The outline stays smooth.
#include "examples/harness/harness.hpp"

using namespace glassbox;
using namespace glassbox::props;

// A quilt: a cushion in each repeat of the texture.
float height_at(const Vector2f& uv) {
    return 0.16F * abs(math::sin(pi * (uv.x() + uv.y())) * math::sin(pi * (uv.x() - uv.y())));
}

// The normal leans away from uphill. The map's +Y is up in the picture, which is towards smaller v.
Vector4f encoded_normal(const Vector2f& uv) {
    const float step = 1.0F / 256;
    const float rise_right = height_at(uv + Vector2f(step, 0)) - height_at(uv - Vector2f(step, 0));
    const float rise_up = height_at(uv - Vector2f(0, step)) - height_at(uv + Vector2f(0, step));
    const Vector3f normal = normalize(Vector3f(-rise_right, -rise_up, 2 * step));
    return vec4(normal * 0.5F + Vector3f::Constant(0.5F), 1);
}

struct Varyings {
    Vector3f world_position, normal;
    Vector4f tangent;
    Vector2f uv;
};

struct Quilted {
    Texture normal_map;
    float bumpiness;
    Vector3f eye;

    Vector4f operator()(const Varyings& in, Quad<float>& quad) const {
        const Vector4f texel = quad.sample(normal_map, in.uv.cwiseProduct(Vector2f(14, 6)));
        const Vector3f mapped = unpack_normal(texel, bumpiness);

        // The map's three axes, as they lie in the world at this point.
        const Vector3f out = normalize(in.normal), right = normalize(in.tangent.head<3>());
        const Vector3f up = out.cross(right) * in.tangent.w();
        const Vector3f normal = normalize(right * mapped.x() + up * mapped.y() + out * mapped.z());

        const float highlight = blinn_phong(normal, to_sun, normalize(eye - in.world_position), 50);
        return in_daylight(coral, normal) + vec4(Vector3f::Constant(0.35F * highlight), 0);
    }
};

void draw(Shot& shot) {
    // Directions are not colours, so the format is not sRGB.
    static const Texture normal_map = make_texture(128, encoded_normal, Format::rgba8unorm);
    const float bumpiness = shot.panel == "mapped" ? shot.knob("bumpiness", 1) : 0;
    const Matrix4f to_world = rotation(0.9F, {1, 0, 0.3F}) * rotation(0.3F * shot.time, {0, 1, 0}) * scaling(3);
    const Program program(shot.vertex_shader(to_world), Quilted{normal_map, bumpiness, shot.view().position()});
    shot.add_pass({{ring(), program, {.cull_mode = CullMode::back}}});
}

int main(int argc, char** argv) {
    return run_example(argc, argv,
                       {.summary = "Tangent-space normal mapping.",
                        .panels = {"plain", "mapped"},
                        .eye = {0, 0, 4.8F},
                        .target = {0, 0, 0},
                        .draw = draw});
}
