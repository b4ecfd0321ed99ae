// Burning away: discard wherever noise is below a rising threshold, and make what is about to go glow. The material
// has a second pass for the shadow map, which discards the same places.
#include "examples/harness/harness.hpp"

using namespace glassbox;
using namespace glassbox::props;

struct Varyings {
    Vector3f world_position, normal;
    bool front_facing;
};

// How far a point is from burning. Negative where it has gone.
float fuel_at(const Vector3f& point, float threshold) { return fractal_noise<float>(point * 3.5F) - threshold; }

struct Burning {
    Lighting lighting;
    float threshold;

    struct Output {
        Vector4f color;
        bool discard;
    };
    Output operator()(const Varyings& in) const {
        const float fuel = fuel_at(in.world_position, threshold);
        const float heat = saturate(1 - fuel / 0.05F);
        // The holes show the inside, whose normal points the other way.
        Surface<float> surface{in.world_position, normalize(in.normal) * (in.front_facing ? 1.0F : -1.0F)};
        surface.base_color = azure * (in.front_facing ? 1 : 0.25F) * smoothstep(0.02F, 0.09F, fuel);
        surface.emission = Vector3f(3 * heat, 1.1F * heat * heat, 0.25F * heat * heat * heat);
        return {vec4(lighting.shade(surface), 1), fuel < 0};
    }
};

struct BurningCaster {
    float threshold;

    struct Output {
        bool discard;
    };
    Output operator()(const Varyings& in) const { return {fuel_at(in.world_position, threshold) < 0}; }
};

void draw(Shot& shot) {
    const float threshold = shot.knob("threshold", 0.43F + 0.3F * math::sin(shot.time));
    const auto surface = [=](const DrawContext& context) {
        return Program(standard_vertex_shader(context), Burning{context.lighting, threshold});
    };
    const auto caster = [=](const DrawContext& context) {
        return Program(standard_vertex_shader(context), BurningCaster{threshold});
    };
    const State two_sided{.cull_mode = CullMode::none};
    const Material burning{.queue = queue::alpha_test,
                           .passes = {{surface, two_sided}, {caster, two_sided, LightMode::shadow_caster}}};

    Scene scene = outdoors(cream * 0.4F);
    scene.add(ball(), burning, place({0, 1.25F, 0}, 2.3F)).name = "globe";
    shot.add_scene(scene);
}

int main(int argc, char** argv) {
    return run_example(argc, argv,
                       {.summary = "Noise against a threshold, with a glowing rim.",
                        .eye = {0.5F, 2.6F, 4.6F},
                        .target = {0.5F, 1, 0},
                        .time = 0,
                        .draw = draw});
}
