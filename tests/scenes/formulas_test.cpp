// Expected values were worked out in double precision from the formulas of Unity's shaders and of glTF.
#include "tests/scenes/helpers.hpp"

namespace glassbox::test {

TEST_CASE("every projection stores 0 to 1 between its planes, upright, and its depth can be undone") {
    const Convention convention = GENERATE(Convention::opengl, Convention::vulkan, Convention::direct3d);
    const ZOrder order = GENERATE(ZOrder::ordinary, ZOrder::reversed);
    const bool flat = GENERATE(false, true);
    const Matrix4f projection = flat ? orthographic(-1, 3, -2, 4, 2, 50, convention, order)
                                     : perspective(radians(90), 2, 2, 50, convention, order);
    const auto raw_at = [&](float distance) {
        const float z = (projection * Vector4f(0, 0, -distance, 1)).hnormalized().z();
        return convention == Convention::opengl ? (z + 1) / 2 : z;
    };
    CHECK(raw_at(2) == Approx(order == ZOrder::reversed ? 1 : 0).margin(1e-6));
    CHECK(raw_at(50) == Approx(order == ZOrder::reversed ? 0 : 1).margin(1e-6));
    const Vector4f top_right = flat ? Vector4f(3, 4, -5, 1) : Vector4f(10, 5, -5, 1);
    CHECK(gap((projection * top_right).hnormalized().head<2>(),
              Vector2f(1, convention == Convention::vulkan ? -1 : 1)) < 1e-6);

    const DepthPlanes planes{2, 50, order, flat};
    CHECK(linear_eye_depth(raw_at(7), planes) == Approx(7));
    CHECK(raw_depth(7.0F, planes) == Approx(raw_at(7)));
    const Vector3f point(0.5F, 1.5F, -7);
    const Vector2f uv = uv_from_clip<float>(projection * vec4(point, 1), convention);
    CHECK(gap(world_position_from_depth(uv, raw_at(7), projection.inverse(), convention), point) < 1e-4);
    CHECK(gap(view_position_from_depth(uv, 7, projection, convention), point) < 1e-5);
}

TEST_CASE("a projection without a far plane is glTF's") {
    const Matrix4f opengl = perspective(1, 1, 0.5F, infinity);
    CHECK(opengl.row(2) == Vector4f(0, 0, -1, -1).transpose());
    CHECK(perspective(1, 1, 0.5F, infinity, Convention::direct3d, ZOrder::reversed).row(2) ==
          Vector4f(0, 0, 0, 0.5F).transpose());
}

TEST_CASE("the usual mistakes with a camera are named") {
    CHECK_THROWS_WITH(perspective(45, 1, 0.1F, 10), Catch::Contains("radians(45)"));
    CHECK_THROWS_WITH(perspective(1, 0, 0.1F, 10), Catch::Contains("aspect"));
    CHECK_THROWS_WITH(perspective(1, 1, -0.1F, -50), Catch::Contains("0 < near < far"));
    CHECK_THROWS_WITH(perspective(1, 1, 0, 10), Catch::Contains("0 < near < far"));
    CHECK_THROWS_WITH(orthographic(1, 1, 0, 1, 0, 1), Catch::Contains("no box"));
    CHECK_THROWS_WITH(look_at({1, 2, 3}, {1, 2, 3}), Catch::Contains("no direction"));
}

TEST_CASE("transforms are right-handed") {
    CHECK(gap(transform_point(rotation(radians(90), {0, 0, 2}), Vector3f(1, 0, 5)), Vector3f(0, 1, 5)) < 1e-6);
    CHECK(gap(transform_point(look_at({5, 0, 0}, {0, 0, 0}), Vector3f(0, 1, -2)), Vector3f(2, 1, -5)) < 1e-6);
    CHECK(gap(transform_point(look_at({0, 5, 0}, {0, 0, 0}), Vector3f(1, 0, -2)), Vector3f(1, 2, -5)) < 1e-6);
    const Matrix4f skewed = rotation(1, {1, 2, 3}) * scaling({-2, 3, 0.1F});
    CHECK(mirrors(skewed));
    const Vector3f normal(1, 2, 3), expected = normalize(skewed.topLeftCorner<3, 3>().inverse().transpose() * normal);
    CHECK(gap(normalize(normal_matrix(skewed) * normal), expected) < 1e-5);
}

TEST_CASE("depth is linearised as in Unity") {
    CHECK(linear_eye_depth(0.98829649F, {0.3F, 1000}) == Approx(25));
    CHECK(linear_01_depth(0.01170351F, {0.3F, 1000, ZOrder::reversed}) == Approx(0.025));
}

TEST_CASE("depth-normals have Unity's encoding") {
    struct Row {
        float depth;
        Vector3f normal;
        Vector4f encoded, bytes;
        float decoded_depth;
        Vector3f decoded_normal;
    };
    const Row rows[] = {
        {0.25F,
         {0, 0, 1},
         {0.5F, 0.5F, 0.247059F, 0.75F},
         {128, 128, 63, 191},
         0.2499962F,
         {0.01394F, 0.01394F, 0.99981F}},
        {0.123456F,
         {0.48F, 0.6F, 0.64F},
         {0.582321F, 0.602901F, 0.121569F, 0.48128F},
         {148, 154, 31, 123},
         0.1234602F,
         {0.46925F, 0.6066F, 0.64175F}},
        {0.75F,
         {-0.8F, 0.6F, 0},
         {0.27499F, 0.668757F, 0.74902F, 0.25F},
         {70, 171, 191, 64},
         0.7500038F,
         {-0.79749F, 0.60332F, -0.00527F}},
        {1, {0.8F, 0, -0.6F}, {1.062525F, 0.5F, 0, 0}, {255, 128, 0, 0}, 0, {0.85461F, 0.00335F, -0.51926F}},
    };
    for (const Row& row : rows) {
        CAPTURE(row.depth);
        const Image image(Format::rgba8unorm, 1, 1);
        image.write({}, encode_depth_normal(row.depth, row.normal));
        CHECK(gap(encode_depth_normal(row.depth, row.normal), row.encoded) < 3e-6);
        CHECK(gap(image.read({}) * 255, row.bytes) < 1e-3);
        const DepthNormal<float> decoded = decode_depth_normal(image.read({}));
        CHECK(decoded.depth01 == Approx(row.decoded_depth).margin(2e-7));
        CHECK(gap(decoded.normal, row.decoded_normal) < 1e-5);
    }
}

TEST_CASE("the three fogs") {
    const auto [distance, linear, exp, exp2] =
        GENERATE(table<float, double, double, double>({{5, 1, 0.904837, 0.990050},
                                                       {25, 0.833333, 0.606531, 0.778801},
                                                       {50, 0.555556, 0.367879, 0.367879},
                                                       {120, 0, 0.090718, 0.003151}}));
    CHECK(fog_factor({.mode = FogMode::linear, .start = 10, .end = 100}, distance) == Approx(linear).margin(1e-6));
    CHECK(fog_factor({.mode = FogMode::exponential, .density = 0.02F}, distance) == Approx(exp).margin(1e-6));
    CHECK(fog_factor({.mode = FogMode::exponential_squared, .density = 0.02F}, distance) == Approx(exp2).margin(1e-6));
}

TEST_CASE("height fog is the integral of its density") {
    const float height = GENERATE(-2.0F, 1.0F, 1.01F, 1.1F, 30.0F);
    double sum = 0;
    for (int step = 0; step < 4000; ++step) sum += std::exp(-0.5 * mix(1.0, height, (step + 0.5) / 4000)) / 4000;
    CHECK(mean_fog_density(1, height, 0.5F) == Approx(sum).epsilon(1e-4));
}

TEST_CASE("the BRDF has the values of glTF's formulas") {
    const Vector3f up(0, 0, 1), grey = Vector3f::Constant(0.5F);
    CHECK(metallic_roughness_brdf(up, up, up, grey, 0, 0.5F).x() == Approx(0.203718));
    CHECK(metallic_roughness_brdf(up, up, up, grey, 1, 0.5F).x() == Approx(0.636620));
    // Mirrored 60 degrees from the normal: D = 5.092958, Vis = 0.917663, and Schlick's weight is 1/32.
    const Vector3f L(0.8660254F, 0, 0.5F), V(-0.8660254F, 0, 0.5F);
    CHECK(metallic_roughness_brdf(up, L, V, grey, 1, 0.5F).x() == Approx(5.092958 * 0.917663 * 0.515625));
    CHECK(half_lambert(up, L) == Approx(0.5625));
    CHECK(lambert(up, -L) == 0);
    CHECK(blinn_phong(up, L, up, 2) == Approx(0.75));
}

TEST_CASE("lights fade as in glTF and Unity") {
    CHECK(gltf_attenuation(4.0F) == Approx(0.25));
    CHECK(gltf_attenuation(4.0F, 4) == Approx(0.9375 / 4));
    CHECK(urp_attenuation(4.0F, 4) == Approx(0.9375 * 0.9375 / 4));
    CHECK(built_in_attenuation(4.0F, 4) == Approx(1 / 7.25));
    CHECK(built_in_attenuation(0.82F, 1) == Approx(0.5 / 21.5));
    CHECK(spot_attenuation(0.8F, 0.9F, 0.7F) == Approx(0.25));
}

TEST_CASE("texture coordinates and directions") {
    CHECK(gap(transform_uv(Vector2f(1, 0), {0.5F, 0.5F}, {0, 1}, pi / 2), Vector2f(0, 0.5F)) < 1e-6);
    for (const Vector3f& direction : shapes::sphere(1, 12).normals) {
        CHECK(gap(decode_octahedral(encode_octahedral(direction)), direction) < 1e-6);
        CHECK(gap(equirectangular_direction(equirectangular_uv(direction)), direction) < 1e-5);
    }
}

TEST_CASE("tone mapping keeps what fits and bounds what does not") {
    const Vector3f mid(0.7F, 0.3F, 0.1F);
    CHECK(compress_highlights(mid) == mid);
    CHECK(gap(pbr_neutral<float>(mid + Vector3f::Constant(0.04F)), mid) < 1e-6);
    CHECK(compress_highlights(Vector3f(1, 1, 1)).x() == Approx(0.88));
    for (const ToneMapping curve :
         {ToneMapping::highlights, ToneMapping::neutral, ToneMapping::reinhard, ToneMapping::aces})
        CHECK(gap(tone_map(Vector3f(60000, 60000, 60000), curve), Vector3f::Ones()) < 1e-4);
}

TEST_CASE("shapes are closed, face outwards, and have tangents along u") {
    const auto [shape, volume] = GENERATE(table<Shape, double>({{shapes::box({1, 2, 3}), 6},
                                                                {shapes::sphere(1), 4.18879},
                                                                {shapes::torus(2, 0.5F), 9.8696},
                                                                {shapes::cylinder(1, 2), 6.28319},
                                                                {shapes::cone(1, 3), 3.14159}}));
    const Shape moved = transformed(shape, translation({5, 6, 7}) * scaling({-1, 1, 1}));
    double enclosed = 0;
    int wrong = 0;
    for (std::size_t i = 0; i < moved.indices.size(); i += 3) {
        const std::uint32_t a = moved.indices[i], b = moved.indices[i + 1], c = moved.indices[i + 2];
        const Vector3f side = moved.positions[b] - moved.positions[a],
                       area = side.cross(moved.positions[c] - moved.positions[a]);
        enclosed += area.dot(moved.positions[a]) / 6;
        const Vector3f right = moved.tangents[a].head<3>(), up = moved.normals[a].cross(right) * moved.tangents[a].w();
        const Vector2f step = moved.uvs[b] - moved.uvs[a];
        wrong +=
            normalize(area).dot(moved.normals[a]) > 0.98F && side.dot(right * step.x() - up * step.y()) > 0 ? 0 : 1;
    }
    CHECK(enclosed == Approx(volume).epsilon(0.02));  // flat facets cut a little off
    CHECK(wrong == 0);
}

TEST_CASE("shapes without indices can be joined and given normals") {
    const Shape triangle = {.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
    Shape both = triangle;
    append(both, transformed(triangle, scaling({1, 1, -1})));
    const std::vector<Vector3f> normals = with_flat_normals(both).normals;
    CHECK(normals.at(0) == Vector3f(0, 0, 1));
    CHECK(normals.at(5) == Vector3f(0, 0, -1));
}

TEST_CASE("a vertex on the seam of a mirrored texture gets a tangent for each side") {
    const Shape shape = with_tangents({.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-1, 0, 0}},
                                       .normals = std::vector<Vector3f>(4, {0, 0, 1}),
                                       .uvs = {{0, 1}, {1, 1}, {0, 0}, {1, 1}},
                                       .indices = {0, 1, 2, 0, 2, 3}});
    REQUIRE(shape.positions.size() == 6);
    CHECK(gap(shape.tangents[shape.indices[0]], Vector4f(1, 0, 0, 1)) < 1e-6);
    CHECK(gap(shape.tangents[shape.indices[3]], Vector4f(-1, 0, 0, -1)) < 1e-6);
}

}  // namespace glassbox::test
