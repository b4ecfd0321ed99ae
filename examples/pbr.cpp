// Physically based shading, as in glTF. A surface is countless tiny mirrors, and roughness says how far they stray from
// the normal. It grows from left to right; the upper row is metal, and the lower is paint.
#include "examples/harness/harness.hpp"

using namespace glassbox;
using namespace glassbox::props;

struct Varyings {
    Vector3f world_position, normal;
};

struct MetallicRoughness {
    Vector3f base_color, eye;
    float metallic, roughness, sunlight;
    SkyGradient sky;

    Vector4f operator()(const Varyings& in) const {
        const Vector3f N = normalize(in.normal), V = normalize(eye - in.world_position), L = to_sun;
        const Vector3f H = normalize(L + V);  // only the mirrors that face this way send the sun to the eye
        const float NoL = max(N.dot(L), 0.0F), NoV = abs(N.dot(V)), alpha = roughness * roughness;

        const float facing = D_GGX(N.dot(H), alpha);          // how many do
        const float unblocked = V_SmithGGX(NoL, NoV, alpha);  // how many of those no other hides
        const Vector3f f0 = reflectance_at_normal(base_color, metallic);
        const Vector3f fresnel =
            make_vector<3>([&](int i) { return F_Schlick(V.dot(H), f0(i)); });  // how well each reflects

        // What is not reflected goes in. Paint scatters it back out; metal swallows it.
        const Vector3f diffuse = base_color * (1 - metallic) * (1 - F_Schlick(V.dot(H), dielectric_f0));
        const Vector3f from_sun = (diffuse / pi + fresnel * facing * unblocked) * NoL * sunlight;

        const Vector3f mirrored_sky = gradient_radiance<float>(sky, reflect(-V, N), roughness);
        const Vector3f from_sky = diffuse.cwiseProduct(gradient_radiance(sky, N, 1)) +
                                  environment_brdf(f0, NoV, roughness).cwiseProduct(mirrored_sky);
        return vec4(compress_highlights<float>(from_sun + from_sky), 1);
    }
};

void draw(Shot& shot) {
    const SkyGradient sky{{0.15F, 0.25F, 0.5F}, {0.7F, 0.7F, 0.75F}, {0.08F, 0.07F, 0.06F}};
    const float sunlight = shot.knob("sunlight", 3);
    std::vector<Draw> draws;
    for (const float metallic : {1.0F, 0.0F}) {
        for (const float column : {0.0F, 1.0F, 2.0F, 3.0F, 4.0F}) {
            const MetallicRoughness shader{metallic > 0 ? rgb(0xffd890) : coral,
                                           shot.view().position(),
                                           metallic,
                                           0.15F + 0.18F * column,
                                           sunlight,
                                           sky};
            const Matrix4f to_world = translation({1.15F * (column - 2), 1.3F * (metallic - 0.5F), 0});
            draws.push_back({ball(), {shot.vertex_shader(to_world), shader}, {.cull_mode = CullMode::back}});
        }
    }
    shot.add_pass(draws);
}

int main(int argc, char** argv) {
    return run_example(
        argc, argv, {.summary = "Metallic-roughness shading.", .eye = {0, 0, 5.6F}, .target = {0, 0, 0}, .draw = draw});
}
