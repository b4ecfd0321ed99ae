#include "tests/bench/room.hpp"

#include "pipeline/render/shapes.hpp"

namespace glassbox::bench {
namespace {

TextureMap painted(int size, const Vector2f& tiling, Vector4f (*color_at)(const Vector2f& uv)) {
    const Image image(
        {.format = Format::rgba8unorm_srgb, .width = size, .height = size, .levels = full_mip_chain(size, size)});
    for (int y = 0; y < size; ++y)
        for (int x = 0; x < size; ++x) image.write({x, y}, color_at(Vector2f(x, y) / to_float(size)));
    generate_mipmaps(image);
    return {Texture{image, {.mipmap_filter = MipmapFilter::linear}}, tiling};
}

Vector4f planks(const Vector2f& uv) {
    const float plank = floor(uv.y() * 16), grain = math::sin(uv.y() * 700 + 4 * math::sin(uv.x() * 4 * pi + plank));
    return vec4(Vector3f(0.42F, 0.2F, 0.08F) * (0.7F + 0.08F * grain + 0.5F * fract(plank * 0.618F)), 1);
}

Vector4f leaf(const Vector2f& uv) {
    return {0.1F, 0.25F + 0.2F * uv.y(), 0.04F, abs(uv.x() - 0.5F) < uv.y() * (1 - uv.y()) * 1.6F ? 1.0F : 0.0F};
}

Material paint(const Vector3f& color, float roughness = 0.8F, float metallic = 0) {
    return {{.base_color = vec4(color, 1), .metallic = metallic, .roughness = roughness}};
}

void add_walls(Scene& scene) {
    const Mesh cube = shapes::box();
    const auto add_box = [&](const Vector3f& from, const Vector3f& to, float grey) {
        scene.add(cube, paint(Vector3f::Constant(grey)), translation((from + to) / 2) * scaling(to - from));
    };
    scene.add(shapes::plane(6), {{.base_color_map = painted(1024, {2, 2}, planks), .roughness = 0.3F}});
    add_box({-3, 3, -3}, {3, 3.1F, 3}, 0.8F);
    add_box({-3, 0, -3.1F}, {3, 3, -3}, 0.3F);
    add_box({-3, 0, 3}, {3, 3, 3.1F}, 0.3F);
    add_box({3, 0, -3}, {3.1F, 3, 3}, 0.3F);
    // The fourth wall is a row of windows.
    add_box({-3.1F, 0, -3}, {-3, 0.7F, 3}, 0.8F);
    add_box({-3.1F, 2.6F, -3}, {-3, 3, 3}, 0.8F);
    add_box({-3.08F, 1.62F, -3}, {-3.02F, 1.68F, 3}, 0.8F);
    for (int bar = 0; bar <= 12; ++bar) {
        const float z = to_float(bar) / 2 - 3, half = bar % 4 == 0 ? 0.35F : 0.02F;
        add_box({-3.1F, 0.7F, z - half}, {-2.98F, 2.6F, z + half}, 0.8F);
    }
}

void add_furniture(Scene& scene) {
    const Mesh cushion = shapes::sphere(0.5F, 80), ring = shapes::torus(0.5F, 0.12F, 56), rod = shapes::cylinder();
    for (int seat = 0; seat < 4; ++seat) {
        const float z = to_float(seat) * 0.75F - 2.2F;
        scene.add(cushion, paint({0.7F, 0.68F, 0.6F}), translation({2.3F, 0.25F, z}) * scaling({1.1F, 0.5F, 0.9F}));
        scene.add(cushion, paint({0.6F, 0.2F, 0.15F}), translation({2.75F, 0.7F, z}) * scaling({0.4F, 0.9F, 0.85F}));
    }
    for (int i = 0; i < 12; ++i) {
        const float width = 0.25F + 0.1F * math::sin(to_float(i));
        scene.add(ring, paint({0.9F, 0.7F, 0.3F}, 0.25F, 1),
                  translation({0, 0.03F + 0.055F * to_float(i), -0.8F}) * scaling(width));
    }
    scene.add(rod, paint({0.25F, 0.08F, 0.03F}, 0.3F), translation({0, 0.7F, -0.8F}) * scaling({1.2F, 0.05F, 1.2F}));
    const Material glass = {{.base_color = {0.1F, 0.5F, 0.3F, 0.5F}, .roughness = 0.1F, .alpha_mode = AlphaMode::blend},
                            {}};
    for (const float x : {-0.2F, 0.2F}) scene.add(cushion, glass, translation({x, 0.87F, -0.8F}) * scaling(0.28F));

    Shape bush;
    const Shape blade = shapes::quad(0.12F, 0.22F);
    for (int i = 0; i < 800; ++i) {
        const float share = to_float(i) / 800;
        append(bush, transformed(blade, rotation(2.4F * to_float(i), {0, 1, 0}) * rotation(1.5F * share, {1, 0, 0}) *
                                            translation({0, 0.2F + 0.45F * fract(share * 37), 0})));
    }
    const Material leaves = {{.base_color_map = painted(256, {1, 1}, leaf), .alpha_mode = AlphaMode::mask}, {}};
    for (const float z : {-2.3F, 0.2F}) {
        scene.add(rod, paint({0.02F, 0.02F, 0.02F}, 0.2F), translation({-2.3F, 0.15F, z}) * scaling(0.3F));
        scene.add(bush, leaves, translation({-2.3F, 0.25F, z}));
    }
}

}  // namespace

Model make_room() {
    Model model;
    add_walls(model.scene);
    add_furniture(model.scene);
    model.scene.lights = {{.direction = {1, -0.6F, -0.3F}, .color = {1, 0.85F, 0.7F}, .intensity = 8}};
    model.cameras = {{{.world_to_view = look_at({0.8F, 1.3F, 2.6F}, {-0.3F, 0.9F, -1}), .vertical_fov = radians(65)}}};
    return model;
}

}  // namespace glassbox::bench
