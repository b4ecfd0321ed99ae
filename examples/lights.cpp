// The three kinds of light. A directional light has only a direction. A point light has a place, and fades with the
// square of the distance. A spot is a point light within a cone. Light adds up: the last panel is the others' sum.
#include "examples/harness/harness.hpp"

using namespace glassbox;
using namespace glassbox::props;

void draw(Shot& shot) {
    const Light moon{.type = LightType::directional,
                     .direction = {-1, -0.8F, -0.2F},
                     .color = {0.4F, 0.55F, 1},
                     .intensity = 0.7F,
                     .name = "moon"};
    const Light lamp{.type = LightType::point,
                     .position = around(-1.0F * shot.time, 2.1F, 1.3F),
                     .color = {1, 0.55F, 0.25F},
                     .intensity = 3.5F,
                     .range = 7,
                     .name = "lamp"};
    const Light torch{.type = LightType::spot,
                      .position = {2.5F, 4, 2.5F},
                      .direction = {-1.8F, -4, -2.2F},
                      .color = {0.8F, 1, 0.9F},
                      .intensity = 42,
                      .inner_angle = radians(14),
                      .outer_angle = radians(19),
                      .name = "torch"};

    Scene scene = at_night();
    scene.environment.intensity = shot.knob("ambient", 1);
    scene.fog.color *= scene.environment.intensity;
    add_still_life(scene, shot.time);
    if (shot.panel == "directional" || shot.panel == "all") scene.lights.push_back(moon);
    if (shot.panel == "spot" || shot.panel == "all") scene.lights.push_back(torch);
    if (shot.panel == "point" || shot.panel == "all") {
        scene.lights.push_back(lamp);
        scene.add(ball(), glow({1, 0.9F, 0.7F}), place(lamp.position, 0.12F)).casts_shadows = ShadowCasting::off;
    }
    shot.add_scene(scene);
}

int main(int argc, char** argv) {
    return run_example(argc, argv,
                       {.summary = "Directional, point and spot lights.",
                        .panels = {"directional", "point", "spot", "all"},
                        .draw = draw});
}
