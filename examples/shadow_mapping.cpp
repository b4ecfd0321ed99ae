// Shadows in two passes. The first draws depth as the light sees it. In the second, a point is in shadow if the light
// saw something nearer. The map is coarse on purpose, to show what goes wrong and what mends it.
#include "examples/harness/harness.hpp"

using namespace glassbox;
using namespace glassbox::props;

constexpr int map_size = 256;
constexpr float map_width = 7, texel_width = map_width / map_size;

struct Varyings {
    Vector3f world_position, normal;
    Vector2f uv;
};

// The screen is a cut-out. Its caster must discard what its surface does, or it would cast a solid shadow.
bool is_hole(const Vector2f& uv) { return (fract(uv * 4) - Vector2f(0.5F, 0.5F)).norm() < 0.36F; }

struct Caster {
    bool cut_out;

    struct Output {
        bool discard;
    };
    Output operator()(const Varyings& in) const { return {cut_out && is_hole(in.uv)}; }
};

struct Receiver {
    Texture map;
    Matrix4f world_to_light_clip;
    Vector3f color;
    float bias;  // in texels
    bool filtered, cut_out;

    struct Output {
        Vector4f color;
        bool discard;
    };
    Output operator()(const Varyings& in) const {
        // A texel holds one depth for a whole patch of slanted surface, and half of the patch lies behind that: acne.
        const Vector3f normal = normalize(in.normal);
        const Vector3f lifted = in.world_position + normal * (bias * texel_width);

        const Vector4f from_light = world_to_light_clip * vec4(lifted, 1);
        const Vector2f uv = uv_from_clip(from_light, scene_convention);
        const float depth = from_light.z();
        const float lit =
            filtered ? soft_shadow<float>(map, {uv.x(), uv.y(), 0}, depth) : map.sample_compare(uv, depth);
        return {in_daylight(color, normal, lit), cut_out && is_hole(in.uv)};
    }
};

void draw(Shot& shot) {
    const float half = map_width / 2;
    const View light{look_at(to_sun * 5, {0, 0, 0}), orthographic(-half, half, -half, half, 1, 9, scene_convention)};
    const Image depth =
        shot.image({.format = Format::depth32float, .width = map_size, .height = map_size, .name = "shadow-map"});

    // A comparison sampler tests each texel first and filters the answers. Filtered depths would mean nothing.
    const bool filtered = shot.panel == "filtered";
    Texture map = screen_texture(depth, filtered ? Filter::linear : Filter::nearest);
    map.sampler.compare = Compare::less_equal;
    const float bias = shot.panel == "acne" ? 0 : shot.knob("bias", filtered ? 2.5F : 1);

    Pass casters{.name = "casters", .convention = scene_convention, .depth_stencil = {depth, 1.0F}};
    std::vector<Draw> receivers;
    const auto add = [&](const std::string& name, const Mesh& mesh, const Vector3f& color, const Matrix4f& to_world) {
        const bool cut_out = name == "screen";
        casters.draws.push_back(
            {mesh, {standard_vertex_shader(light, to_world), Caster{cut_out}}, {}, 1, name + " caster"});
        const Receiver receiver{map, light.world_to_clip, color, bias, filtered, cut_out};
        receivers.push_back({mesh, {shot.vertex_shader(to_world), receiver}, {}, 1, name});
    };
    add("table", pillar(), cream, translation({0, -0.05F, 0}) * scaling({6, 0.1F, 6}));
    add("screen", card(), mint, place({-1.4F, 0.9F, 0.5F}, 1.8F, -0.3F));
    add("ball", ball(), coral, place({1.1F, 0.75F + 0.2F * math::cos(2 * shot.time), 1.1F}, 1.1F));

    shot.passes.push_back(casters);
    shot.add_pass(receivers);
    if (shot.panel == "map") shot.passes.push_back(show_image(shot.picture(), depth));
}

int main(int argc, char** argv) {
    return run_example(argc, argv,
                       {.summary = "Shadow mapping: acne, bias, filtering and cut-out casters.",
                        .panels = {"map", "acne", "bias", "filtered"},
                        .eye = {0.6F, 3.6F, 4.8F},
                        .target = {0, 0.4F, 0},
                        .draw = draw});
}
