// A window into another world. The portal draws no colour: it only marks its visible pixels in the stencil buffer.
// The other world is then drawn from the same camera, to those pixels alone.
#include "examples/harness/harness.hpp"

using namespace glassbox;
using namespace glassbox::props;

Scene other_world(float time) {
    Scene scene = outdoors(plum);
    scene.fog = {.mode = FogMode::linear, .color = rgb(0xffa070), .start = 6, .end = 24};
    scene.environment.gradient = {rgb(0x402070), scene.fog.color, scene.fog.color};
    scene.add(knot(), paint(gold), place({-0.5F, 1.2F, -1.8F}, 1.5F, time)).name = "other knot";
    for (int i = 0; i < 12; ++i)
        scene.add(cone(), paint(palette(i)),
                  place({to_float(i - 8) * 0.9F, 0.8F, -4 - 4 * random_unit(i)}) * scaling({0.8F, 1.6F, 0.8F}));
    return scene;
}

void draw(Shot& shot) {
    static const Mesh frame = shapes::torus(1.2F, 0.09F, 96), disc = shapes::cylinder(1.2F, 0.01F);
    const Matrix4f gate = translation({0, 1.2F, 0}) * rotation(pi / 2, {1, 0, 0});

    // 1. This world.
    Scene here = outdoors(rgb(0xa8c088));
    here.add(frame, paint(cream), gate).name = "frame";
    here.add(ball(), paint(coral), place({0.9F, 0.45F, 0.9F}, 0.9F)).name = "ball";
    for (int i = 0; i < 9; ++i) add_tree(here, {to_float(i - 6) * 1.5F, 0, -2 - 4 * random_unit(i)}, 2.6F);
    std::vector<Draw> draws = shot.draws_of(here);

    // 2. Stencil becomes 1 where the portal passes the depth test, so not where the ball is in front of it.
    const State mark{
        .stencil_front = {.pass_op = StencilOp::replace}, .stencil_reference = 1, .write_mask = write_none};
    draws.push_back({disc, {shot.vertex_shader(gate), flat_color({0, 0, 0, 0})}, mark, 1, "portal"});

    // 3. In those pixels, forget this world's depth and draw the other.
    std::vector<Draw> beyond = {depth_eraser()};
    append(beyond, shot.draws_of(other_world(shot.time)));
    for (Draw& each : beyond) {
        each.state.stencil_front = {.compare = Compare::equal};
        each.state.stencil_reference = 1;
    }
    append(draws, beyond);
    shot.add_pass(draws);
}

int main(int argc, char** argv) {
    return run_example(
        argc, argv, {.summary = "A portal, by stencil.", .eye = {1.6F, 1.7F, 5}, .target = {0, 1.1F, 0}, .draw = draw});
}
