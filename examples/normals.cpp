// Light depends on the normal, so the normals decide how a mesh looks. The top row is one coarse sphere. Below, a cube
// whose normals are averaged at its corners; and a squashed sphere, whose normals must not be squashed with it.
#include "examples/harness/harness.hpp"

using namespace glassbox;
using namespace glassbox::props;

struct Varyings {
    Vector4f position;
    Vector3f normal;
    Vector3f color;  // as lit at the vertex
};

Vector3f lit(const Vector3f& normal, const Vector3f& to_eye) {
    const float highlight = blinn_phong(normal, to_sun, to_eye, 60);
    return in_daylight(azure, normal).head<3>() + Vector3f::Constant(0.6F * highlight);
}

struct VertexShader {
    Matrix4f object_to_clip;
    Matrix3f normal_to_world;
    Vector3f to_eye;

    Varyings operator()(const StandardVertex<>& in) const {
        const Vector3f normal = normalize(normal_to_world * in.normal);
        return {object_to_clip * vec4(in.position, 1), normal, lit(normal, to_eye)};
    }
};

struct FragmentShader {
    Vector3f to_eye;
    bool per_vertex;

    // Gouraud interpolates the light, and loses a highlight between vertices. Phong interpolates the normal.
    Vector4f operator()(const Varyings& in) const {
        return vec4(per_vertex ? in.color : lit(normalize(in.normal), to_eye), 1);
    }
};

void draw(Shot& shot) {
    Mesh mesh = shapes::sphere(1, 14);
    Matrix4f to_world = rotation(0.6F * shot.time, {0, 1, 0});
    if (shot.panel == "face") mesh = with_flat_normals(shapes::sphere(1, 14));
    if (shot.panel == "averaged") mesh = with_smooth_normals(shapes::box({1.3F, 1.3F, 1.3F}));
    if (shot.panel == "scaled-wrong" || shot.panel == "scaled-right")
        mesh = ball(), to_world = scaling({2.4F, 0.8F, 2.4F});

    // The inverse transpose keeps a normal square to its surface. The model matrix itself does not.
    Matrix3f normal_to_world = normal_matrix(to_world);
    if (shot.panel == "scaled-wrong") normal_to_world = to_world.topLeftCorner<3, 3>();

    const View view = shot.view();
    const Vector3f to_eye = normalize(view.position());
    const Program program(VertexShader{view.world_to_clip * to_world, normal_to_world, to_eye},
                          FragmentShader{to_eye, shot.panel == "vertex"});
    shot.add_pass({{mesh, program, {.cull_mode = CullMode::back}}});
}

int main(int argc, char** argv) {
    return run_example(argc, argv,
                       {.summary = "Face, vertex, interpolated and averaged normals, and non-uniform scale.",
                        .panels = {"face", "vertex", "interpolated", "averaged", "scaled-wrong", "scaled-right"},
                        .eye = {0, 1.7F, 3.6F},
                        .target = {0, 0.05F, 0},
                        .draw = draw});
}
