#include "tests/scenes/helpers.hpp"

namespace glassbox::test {
namespace {

/// Looks down on a floor of side 4 * scale.
Camera overhead_camera(float scale = 1) {
    return {.target = float_target(),
            .world_to_view = look_at({0, 5 * scale, 0}, {0, 0, 0}),
            .projection = Projection::orthographic,
            .half_height = 2 * scale,
            .near = scale,
            .far = 9 * scale};
}

/// At a height of 3 * scale, off to one side.
Light slanted_light(LightType type, float scale = 1) {
    return {.type = type,
            .position = Vector3f(-0.9F, 3, 0.3F) * scale,
            .direction = {0.3F, -1, -0.1F},
            .intensity = type == LightType::directional ? pi : 30 * scale * scale,
            .outer_angle = 1,
            .shadows = {.resolution = 512}};
}

/// A floor, and a square of side `scale` at that height, which the camera does not see.
Scene floor_and_square(const Light& light, float scale = 1, const Material& square = matt()) {
    Scene scene{.lights = {light}};
    scene.add(shapes::plane(8 * scale), matt());
    scene.add(shapes::plane(scale), square, translation({0, scale, 0})).casts_shadows = ShadowCasting::shadows_only;
    return scene;
}

/// The light at each pixel as a share of what it is without shadows; 1 where there is none.
Image share_lit(Scene scene, Camera camera, const PipelineSettings& settings = {}) {
    Image shares = camera.target;
    draw(scene, camera, settings);
    scene.lights[0].shadows.filter = ShadowFilter::none;
    camera.target = shares.clone();
    draw(scene, camera, settings);
    for (int y = 0; y < shares.height(); ++y) {
        for (int x = 0; x < shares.width(); ++x) {
            const Vector3f full = rgb_at(camera.target, x, y);
            shares.write(
                {x, y},
                vec4(full.x() > 1e-6F ? Vector3f(rgb_at(shares, x, y).cwiseQuotient(full)) : Vector3f::Ones(), 1));
        }
    }
    return shares;
}

}  // namespace

TEST_CASE("a square's shadow falls where geometry puts it, at any scale, on any path") {
    const LightType type = GENERATE(LightType::directional, LightType::point, LightType::spot);
    const auto [scale, filter, path, screen_space] = GENERATE(table<float, ShadowFilter, RenderPath, bool>({
        {1, ShadowFilter::hard, RenderPath::forward, false},
        {1e-4F, ShadowFilter::soft, RenderPath::forward, false},
        {1e5F, ShadowFilter::soft, RenderPath::deferred, false},
        {1, ShadowFilter::soft, RenderPath::forward, true},
    }));
    CAPTURE(type, scale, filter, path, screen_space);
    Light light = slanted_light(type, scale);
    light.shadows.filter = filter;
    const Image lit = share_lit(floor_and_square(light, scale), overhead_camera(scale),
                                {.path = path, .screen_space_shadows = screen_space});

    int wrong = 0, shadowed = 0;
    for (int y = 0; y < 64; ++y) {
        for (int x = 0; x < 64; ++x) {
            const Vector3f floor((x + 0.5F) / 16 - 2, 0, (y + 0.5F) / 16 - 2);
            const Vector3f to_light =
                type == LightType::directional ? Vector3f(-light.direction) : light.position / scale - floor;
            const Vector3f crossing = floor + to_light / to_light.y();
            const float outside = max(abs(crossing.x()), abs(crossing.z())) - 0.5F;
            if (abs(outside) < 0.06F) continue;  // the filter's width, and the bias
            wrong += abs(lit.read({x, y}).x() - (outside > 0 ? 1.0F : 0.0F)) < 1e-4F ? 0 : 1;
            shadowed += outside < 0 ? 1 : 0;
        }
    }
    CHECK(wrong == 0);
    CHECK(shadowed > 150);
}

TEST_CASE("a point light casts shadows through every face of its cube") {
    const int face = GENERATE(range(0, 6));
    const Matrix4f turn =
        face < 4 ? rotation(to_float(face) * pi / 2, {0, 0, 1}) : rotation(face == 4 ? pi / 2 : -pi / 2, {1, 0, 0});
    Scene scene{.lights = {{.type = LightType::point, .shadows = {.resolution = 128}}}};
    scene.add(shapes::plane(6), matt(), turn * translation({0, -2, 0}));
    scene.add(shapes::plane(0.4F), matt(), turn * translation({0.6F, -1, 0.3F})).casts_shadows =
        ShadowCasting::shadows_only;
    Camera camera = overhead_camera();
    camera.world_to_view *= turn.inverse();
    CHECK(draw(scene, camera).shadow_maps[0].projection == ShadowProjection::cube);
    CHECK(color_at(camera, transform_point(turn, Vector3f(1.2F, -2, 0.6F))).x() == 0);
    for (const Vector3f& mirrored : {Vector3f(-1.2F, -2, 0.6F), Vector3f(1.2F, -2, -0.6F), Vector3f(0.6F, -2, 1.2F)})
        CHECK(color_at(camera, transform_point(turn, mirrored)).x() > 0.1F);
}

TEST_CASE("by default nothing shadows itself, and shadows touch their casters") {
    const float scale = GENERATE(1e-3F, 1e3F), slant = GENERATE(0.5F, 8.0F);
    Scene scene{.lights = {{.direction = {slant, -1, 0}}}};
    scene.add(shapes::plane(4 * scale), matt());
    scene.add(shapes::box(Vector3f::Constant(scale)), matt(), translation({0, scale / 2, 0}));
    const Image lit = share_lit(scene, overhead_camera(scale));
    int acne = 0;
    for (int y = 0; y < 64; ++y)
        for (int x = 0; x < 40; ++x) acne += lit.read({x, y}).x() < 0.999F ? 1 : 0;
    CHECK(acne == 0);
    CHECK(lit.read({40, 32}).x() == 0);  // the first pixel behind the box

    scene.lights[0].shadows.depth_bias = scene.lights[0].shadows.normal_bias = 0;
    CHECK(share_lit(scene, overhead_camera(scale)).read({8, 8}).x() < 0.9F);
}

TEST_CASE("a small thing on a vast floor keeps a crisp shadow, by cascades") {
    Scene scene{.lights = {{.shadows = {.resolution = 256}}}};
    scene.add(shapes::plane(2000), matt());
    const std::vector<float> distances = {3, 20, 100};
    for (const float distance : distances)
        scene.add(shapes::plane(distance / 2), matt(), translation({0, distance / 2, -distance})).casts_shadows =
            ShadowCasting::shadows_only;
    scene.add(shapes::sphere(0.1F, 8), matt(), translation({-0.9F, 0.1F, -3}));
    const Camera wide{.target = float_target(256, 256),
                      .world_to_view = look_at({0, 1.5F, 0}, {0, 1.5F, -1}),
                      .vertical_fov = radians(60),
                      .far = 2000};
    CHECK(draw(scene, wide).shadow_maps[0].texture->image.info().layers == 4);
    for (const float distance : distances) {
        CAPTURE(distance);
        CHECK(color_at(wide, {0, 0, -distance}).x() == 0);
        CHECK(color_at(wide, {distance / 2, 0, -distance}).x() == Approx(1));
    }
}

TEST_CASE("what casts a shadow, and how dark it is") {
    Light light{.shadows = {.resolution = 256}};
    const Camera camera = overhead_camera();
    const auto shadow_at = [&](const Scene& scene, float x = 0) {
        draw(scene, camera);
        return color_at(camera, {x, 0, 0});
    };
    SECTION("strength and tint") {
        light.shadows.strength = 0.5F;
        light.shadows.tint = {0, 0.5F, 1};
        CHECK(gap(shadow_at(floor_and_square(light)), Vector3f(0.5F, 0.75F, 1)) < 1e-5);
    }
    SECTION("a cutout casts only what it keeps") {
        const Material half = {
            {.base_color_map = {row_texture({{1, 1, 1, 0}, {1, 1, 1, 1}})}, .alpha_mode = AlphaMode::mask}};
        CHECK(shadow_at(floor_and_square(light, 1, half), -0.25F).x() == Approx(1));
        CHECK(shadow_at(floor_and_square(light, 1, half), 0.25F).x() == 0);
    }
    SECTION("what is blended casts none") {
        CHECK(shadow_at(floor_and_square(light, 1, {{.alpha_mode = AlphaMode::blend}})).x() == Approx(1));
    }
    SECTION("a back face casts one only if two-sided") {
        Scene scene = floor_and_square(light);
        scene.nodes[1].transform *= rotation(pi, {1, 0, 0});
        scene.nodes[1].casts_shadows = ShadowCasting::two_sided;
        CHECK(shadow_at(scene).x() == 0);
        scene.nodes[1].casts_shadows = ShadowCasting::one_sided;
        CHECK(shadow_at(scene).x() == Approx(1));
    }
    SECTION("a node may decline to receive") {
        Scene scene = floor_and_square(light);
        scene.nodes[0].receives_shadows = false;
        CHECK(shadow_at(scene).x() == Approx(1));
    }
    SECTION("shadows end at their distance") {
        light.shadows.distance = 4.9F;
        CHECK(shadow_at(floor_and_square(light)).x() == Approx(1));
    }
}

}  // namespace glassbox::test
