// One box with four insides. Each side writes its own number into the stencil buffer, and each inside is drawn only
// where its number stands. All four fill the same space, and never meet.
#include "examples/harness/harness.hpp"

using namespace glassbox;
using namespace glassbox::props;

void draw(Shot& shot) {
    const Matrix4f box = place({0, 1.1F, 0}, 2, 0.4F * shot.time);
    const std::array exhibits = {knot(), ball(), cone(), cube()};

    Scene outside = outdoors();
    for (const float y : {-0.526F, 0.526F})
        outside.add(cube(), paint(night * 4), box * translation({0, y, 0}) * scaling({1.1F, 0.05F, 1.1F}));
    for (const float x : {-0.526F, 0.526F})
        for (const float z : {-0.526F, 0.526F})
            outside.add(cube(), paint(night * 4), box * translation({x, 0, z}) * scaling({0.05F, 1, 0.05F}));
    outside.add(cube(), {}, box).casts_shadows = ShadowCasting::shadows_only;
    std::vector<Draw> draws = shot.draws_of(outside);

    for (const std::uint8_t side : {1, 2, 3, 4}) {
        // The far sides face away and are culled, so no two numbers compete for a pixel.
        const State mark{.cull_mode = CullMode::back,
                         .stencil_front = {.pass_op = StencilOp::replace},
                         .stencil_reference = side,
                         .depth_write = false,
                         .write_mask = write_none};
        const Matrix4f window = box * rotation(to_float(1 - side) * pi / 2, {0, 1, 0}) * translation({0, 0, 0.5F});
        draws.push_back(
            {card(), {shot.vertex_shader(window), flat_color({0, 0, 0, 0})}, mark, 1, "side " + std::to_string(side)});

        Scene inside{
            .lights = {{.direction = {0.4F, -1, -0.5F}, .intensity = 2, .shadows = {.resolution = 256, .cascades = 1}}},
            .environment = outside.environment};
        Material walls = paint(palette(2 * side + 1), 1);
        walls.state.cull_mode = CullMode::front;  // a room is a box seen from within
        inside.add(cube(), walls, box).casts_shadows = ShadowCasting::off;
        inside.add(exhibits[side - 1], paint(side % 2 == 0 ? cream : gold),
                   box * place({0, -0.08F, 0}, std::array{0.85F, 0.75F, 0.75F, 0.55F}[side - 1], -shot.time));
        for (Draw& each : shot.draws_of(inside)) {
            each.state.stencil_front = {.compare = Compare::equal};
            each.state.stencil_reference = side;
            each.name = "inside " + std::to_string(side);
            draws.push_back(each);
        }
    }
    shot.add_pass(draws);
}

int main(int argc, char** argv) {
    return run_example(argc, argv,
                       {.summary = "A box that shows another inside through each side.",
                        .eye = {0, 2.3F, 5.6F},
                        .target = {0, 0.95F, 0},
                        .time = 1.8F,
                        .draw = draw});
}
