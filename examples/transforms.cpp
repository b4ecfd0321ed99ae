// A vertex's way from its object to the screen. The three graphics APIs disagree about clip space, so each needs a
// projection matrix of its own; given that, they draw the same picture. The last panel gives Vulkan OpenGL's matrix.
#include "examples/harness/harness.hpp"

using namespace glassbox;
using namespace glassbox::props;

struct Varyings {
    Vector4f position;
    Vector3f normal;
};

struct StepByStep {
    Matrix4f object_to_world, world_to_view, view_to_clip;

    Varyings operator()(const StandardVertex<>& in) const {
        const Vector4f in_object = in.position.homogeneous();  // w = 1 makes it a point, which translations move
        const Vector4f in_world = object_to_world * in_object;
        const Vector4f in_view = world_to_view * in_world;  // the eye is at the origin, and looks down -Z
        const Vector4f in_clip = view_to_clip * in_view;    // w is now the distance in front of the eye
        // The rasterizer does the rest: it clips, divides by w, and stretches -1..1 over the viewport.
        return {in_clip, normal_matrix(object_to_world) * in.normal};
    }
};

void draw(Shot& shot) {
    const Convention drawn_in = shot.panel == "opengl"     ? Convention::opengl
                                : shot.panel == "direct3d" ? Convention::direct3d
                                                           : Convention::vulkan;
    const Convention made_for = shot.panel == "wrong-matrix" ? Convention::opengl : drawn_in;
    const float aspect = to_float(shot.picture().width()) / to_float(shot.picture().height());
    const Matrix4f view_to_clip = perspective(shot.camera.vertical_fov, aspect, 1, 20, made_for);

    std::vector<Draw> draws;
    const auto add = [&](const std::string& name, const Mesh& mesh, const Vector3f& color, const Matrix4f& to_world) {
        const StepByStep vertex_shader{to_world, shot.camera.world_to_view, view_to_clip};
        draws.push_back({.mesh = mesh, .program = {vertex_shader, matt_color(color)}, .name = name});
    };
    // Read a product from right to left. A part is scaled, then put in its place on the mill, then the mill is turned.
    const Matrix4f mill = rotation(0.4F, {0, 1, 0});
    add("lawn", pillar(), mint, mill * scaling({2.8F, 0.1F, 2.8F}));
    add("tower", cube(), cream, mill * translation({0, 0.75F, 0}) * scaling({0.9F, 1.5F, 0.9F}));
    add("roof", cone(), coral, mill * translation({0, 1.9F, 0}) * scaling({1.35F, 0.8F, 1.35F}));
    for (const float quarter : {0.0F, 1.0F, 2.0F, 3.0F}) {
        const Matrix4f hub = mill * translation({0, 1.3F, 0.75F}) * rotation(shot.time + quarter * pi / 2, {0, 0, 1});
        add("sail", cube(), gold, hub * translation({0.08F, 0.55F, 0}) * scaling({0.25F, 1, 0.04F}));
    }
    shot.add_pass(draws).convention = drawn_in;
}

int main(int argc, char** argv) {
    return run_example(argc, argv,
                       {.summary = "Object to screen, in each API's convention.",
                        .panels = {"opengl", "vulkan", "direct3d", "wrong-matrix"},
                        .eye = {0, 2, 5},
                        .target = {0, 0.85F, 0},
                        .draw = draw});
}
