// Shadows can be worked out before anything is shaded. A prepass draws the camera's depth and normals; one pass turns
// each pixel back into a point of the world, and looks it up in the shadow map; and each object then reads one texel.
#include "examples/harness/harness.hpp"

using namespace glassbox;
using namespace glassbox::props;

void draw(Shot& shot) {
    Scene scene = outdoors();
    add_still_life(scene, shot.time);
    scene.lights[0].direction = {1, -0.7F, 0.5F};

    const Recording recording = shot.add_scene(scene, {.screen_space_shadows = shot.panel != "per-object"});

    if (shot.panel == "shadow-map" || shot.panel == "collected") {
        const auto found = recording.images.find(shot.panel == "collected" ? "screen-space-shadows" : "shadow-map-0");
        if (found != recording.images.end()) shot.passes.push_back(show_image(shot.picture(), found->second));
    }
}

int main(int argc, char** argv) {
    return run_example(argc, argv,
                       {.summary = "Shadows collected once for each pixel.",
                        .panels = {"shadow-map", "collected", "screen-space", "per-object"},
                        .draw = draw});
}
