// Glass must be drawn after all that shows through it. Queues set that order: opaque things front to back, then the
// sky, then transparent things back to front, then overlays. On the left the glass is put too early, and since it
// writes no depth, whatever is behind it paints over it.
#include "examples/harness/harness.hpp"

using namespace glassbox;
using namespace glassbox::props;

void draw(Shot& shot) {
    Scene scene = outdoors();
    scene.add(knot(), paint(cream), place({0, 1.15F, -1.2F}, 2.4F, 0.3F * shot.time)).name = "knot";

    for (int i = 0; i < 3; ++i) {
        const Material glass{.surface = {.model = ShadingModel::unlit,
                                         .base_color = vec4(std::array{coral, mint, azure}[i], 0.55F),
                                         .alpha_mode = AlphaMode::blend},
                             .state = {.cull_mode = CullMode::none},
                             .queue = shot.panel == "too-early" ? queue::geometry - 1 : queue::transparent};
        // They are added front to back, which is the wrong order for blending. The queue sorts them.
        const Matrix4f to_world =
            translation({0.75F * to_float(i - 1), 0.75F, 1.4F - 0.6F * to_float(i)}) * scaling({1.2F, 1.5F, 1});
        scene.add(card(), glass, to_world).name = "glass " + std::to_string(i);
    }

    // A marker that shows through everything: drawn last, and never hidden.
    Material marker = glow(gold);
    marker.queue = queue::overlay;
    marker.state.depth_compare = Compare::always;
    scene.add(ball(), marker, place({0, 1, -3}, 0.35F)).name = "marker";

    shot.add_scene(scene);
}

int main(int argc, char** argv) {
    return run_example(argc, argv,
                       {.summary = "Render queues, and why transparent things come last.",
                        .panels = {"too-early", "sorted"},
                        .eye = {0, 1.6F, 5},
                        .target = {0, 1, 0},
                        .draw = draw});
}
