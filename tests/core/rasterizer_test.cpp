// Coverage, clipping, culling and the conventions.
#include "pipeline/rasterizer_stage.hpp"
#include "tests/core/support.hpp"

namespace glassbox::test {
namespace {

Rows filled_with(char digit, int width, int height) {
    return {static_cast<std::size_t>(height), std::string(width, digit)};
}

/// A closed, bumpy surface around the eye, seen through a turned perspective camera: every ray meets it once.
Mesh surface_around_the_eye(Random& random, float scale) {
    constexpr int cells = 5;
    const Vector4f turn = random.vector(-1, 1);
    const Matrix3f rotation = Eigen::Quaternionf(Vector4f(normalize(turn))).toRotationMatrix();
    std::map<std::array<int, 3>, Vector4f> known;
    const auto corner = [&](int face, int u, int v) {
        std::array<int, 3> key{};
        key[face % 3] = face < 3 ? cells : -cells, key[(face + 1) % 3] = 2 * u - cells,
                   key[(face + 2) % 3] = 2 * v - cells;
        const Vector3f p = rotation * Eigen::Vector3i(key.data()).cast<float>() * random.between(0.2F, 3) * scale;
        return known.try_emplace(key, p.x() * 40, p.y(), 0, p.z()).first->second;
    };
    std::vector<Vector4f> positions;
    for (int face = 0; face < 6; ++face)
        for (int cell = 0; cell < cells * cells; ++cell)
            for (const int step : {0, 1, 3, 0, 3, 2})
                positions.push_back(corner(face, cell % cells + step % 2, cell / cells + step / 2));
    return white_mesh(positions);
}

struct ClippedVertex {
    Vector4f position, color;
    float clip_distance, cull_distance, point_size;
};

/// Green, blue and alpha are the clip distance, the cull distance and the point size.
Program distance_painter() {
    return {[](const PaintedVertex& in) {
                return ClippedVertex{in.position, Vector4f::Ones(), in.color.y(), in.color.z(), in.color.w()};
            },
            painter().fragment()};
}

}  // namespace

TEST_CASE("a sample on an edge belongs to the top or left one") {
    const auto inside = [](SubpixelPoint<> a, SubpixelPoint<> b) {
        return Edge::between(a, b).side(0, 0, {128, 128}) >= 0;
    };
    CHECK(inside({0, 128}, {256, 128}));
    CHECK_FALSE(inside({256, 128}, {0, 128}));
    CHECK(inside({128, 256}, {128, 0}));
    CHECK_FALSE(inside({128, 0}, {128, 256}));

    const Mesh square =
        white_mesh({at_pixel(0.5, 0.5, 4), at_pixel(2.5, 0.5, 4), at_pixel(0.5, 2.5, 4), at_pixel(2.5, 2.5, 4)},
                   Topology::triangle_strip);
    CHECK(count_fragments(4, 4, square) == Rows{"1100", "1100", "0000", "0000"});
}

TEST_CASE("a fan around any point covers each pixel once") {
    std::vector<Vector4f> fan = {at_pixel(7.3F, 8.6F, 16)};
    for (const auto& [x, y] : {std::pair{0, 0}, {8, 0}, {16, 0}, {16, 8}, {16, 16}, {8, 16}, {0, 16}, {0, 8}, {0, 0}})
        fan.push_back(at_pixel(to_float(x), to_float(y), 16));
    CHECK(count_fragments(16, 16, white_mesh(fan, Topology::triangle_fan)) == filled_with('1', 16, 16));
}

TEST_CASE("a mesh stays watertight when it is clipped") {
    const int seed = GENERATE(range(0, 60));
    CAPTURE(seed);
    Random random(seed);
    const int width = 1 + random.below(90), height = 1 + random.below(70);
    const float scale = std::array{1.0F, 1e-30F, 1e34F}[seed % 3];
    CHECK(count_fragments(width, height, surface_around_the_eye(random, scale)) == filled_with('1', width, height));
}

TEST_CASE("the near plane cuts a triangle exactly") {
    const Mesh mesh = white_mesh({{-1, -1, 1, 1}, {3, -1, 1, 1}, {-1, 3, -7, 1}});
    Rows expected = filled_with('0', 8, 8);
    std::fill_n(expected.begin(), 4, "11111111");
    CHECK(count_fragments(8, 8, mesh) == expected);
    CHECK(count_fragments(8, 8, mesh, {.depth_clamp = true}) == filled_with('1', 8, 8));
}

TEST_CASE("coordinates up to the largest float clip to the right pixels") {
    const float far = GENERATE(1e4F, 1e10F, 1e30F, std::numeric_limits<float>::max());
    CAPTURE(far);
    CHECK(count_fragments(4, 4, white_mesh({{-far, -far, 0, 1}, {far, -far, 0, 1}, {far, far, 0, 1}})) ==
          Rows{"1111", "0111", "0011", "0001"});
    CHECK(count_fragments(4, 4, white_mesh({{0, 0, 0, 1}, {far, 0, 0, 1}, {0, far, 0, 1}})) ==
          Rows{"0000", "0000", "0011", "0011"});
    CHECK(count_fragments(4, 4, white_mesh({{-far, -far, 0, far}, {far, -far, 0, far}, {far, far, 0, far}})) ==
          Rows{"1111", "0111", "0011", "0001"});
    CHECK(count_fragments(4, 2, white_mesh({{-far, 0.5, 0, 1}, {far, 0.5, 0, 1}}, Topology::line_list)) ==
          Rows{"0000", "1111"});
}

TEST_CASE("a primitive with a vertex that is not finite is dropped, and the others are drawn") {
    const float bad = GENERATE(as<float>{}, not_a_number, infinity, -infinity);
    const int component = GENERATE(0, 1, 2, 3);
    std::vector<Vector4f> positions = {{-1, -1, 0, 1}, {3, -1, 0, 1}, {-1, 3, 0, 1}};
    positions.insert(positions.end(), {positions[0], positions[1], positions[2]});
    positions[1](component) = bad;
    CHECK(count_fragments(3, 3, white_mesh(positions)) == filled_with('1', 3, 3));
}

TEST_CASE("drawing stops at the viewport, the scissor and the target") {
    const Mesh mesh = full_screen(Vector4f::Ones());
    CHECK(count_fragments(1, 1, mesh) == Rows{"1"});
    CHECK(count_fragments(67, 129, mesh) == filled_with('1', 67, 129));
    CHECK(count_fragments(5, 3, mesh, {.viewport = Viewport{1, 1, 2, 1}}) == Rows{"00000", "01100", "00000"});
    CHECK(count_fragments(5, 3, mesh, {.viewport = Viewport{3, -20, 100, 22}}) == Rows{"00011", "00011", "00000"});
    CHECK(count_fragments(5, 3, mesh, {.viewport = Viewport{-60000, -60000, 120000, 120000}}) ==
          filled_with('1', 5, 3));
    CHECK(count_fragments(5, 3, mesh, {.viewport = Viewport{40000, 0, 5, 3}}) == filled_with('0', 5, 3));
    CHECK(count_fragments(5, 3, mesh, {.scissor = Rect{-2, 1, 5, std::numeric_limits<int>::max()}}) ==
          Rows{"00000", "11100", "11100"});
}

TEST_CASE("each convention has its own up, near plane, winding and provoking vertex") {
    using enum Convention;
    const Mesh upper_half =
        white_mesh({{-3, 0, 0.5, 1}, {3, 0, 0.5, 1}, {0, 9, 0.5, 1}});  // counter-clockwise with y up
    CHECK(count_fragments(1, 2, upper_half, {}, opengl) == Rows{"0", "1"});
    CHECK(count_fragments(1, 2, upper_half, {}, vulkan) == Rows{"0", "1"});
    CHECK(count_fragments(1, 2, upper_half, {}, direct3d) == Rows{"1", "0"});
    CHECK(count_fragments(1, 2, upper_half, {.viewport = Viewport{0, 2, 1, -2}}, vulkan) == Rows{"1", "0"});

    const State cull_back{.cull_mode = CullMode::back};
    CHECK(count_fragments(1, 2, upper_half, cull_back, opengl) == Rows{"0", "1"});
    CHECK(count_fragments(1, 2, upper_half, cull_back, vulkan) == Rows{"0", "0"});
    CHECK(count_fragments(1, 2, upper_half, cull_back, direct3d) == Rows{"1", "0"});
    CHECK(count_fragments(1, 2, upper_half, {.cull_mode = CullMode::front, .front_face = FrontFace::cw}, opengl) ==
          Rows{"0", "1"});

    CHECK(count_fragments(1, 1, full_screen(Vector4f::Ones(), -0.5), {}, opengl) == Rows{"1"});
    CHECK(count_fragments(1, 1, full_screen(Vector4f::Ones(), -0.5), {}, vulkan) == Rows{"0"});

    // The second is clipped, which cuts its provoking vertices off.
    for (const float size : {3.0F, 1e6F}) {
        const Mesh numbered = std::vector<PaintedVertex>{
            {{-size, -size, 0, 1}, {1, 0, 0, 0}}, {{size, -size, 0, 1}, {2, 0, 0, 0}}, {{0, size, 0, 1}, {3, 0, 0, 0}}};
        CHECK(digits_of(draw_floats(1, 1, {{numbered, flat_painter()}}, opengl)) == Rows{"3"});
        CHECK(digits_of(draw_floats(1, 1, {{numbered, flat_painter()}}, direct3d)) == Rows{"1"});
    }
}

TEST_CASE("a line leaves out the pixel in whose diamond it ends") {
    const Vector4f start(-0.875, 0.125, 0, 1), end(0.375, 0.125, 0, 1);
    CHECK(count_fragments(8, 8, white_mesh({start, end}, Topology::line_list))[4] == "11111000");
    CHECK(count_fragments(8, 8, white_mesh({end, start}, Topology::line_list))[4] == "01111100");
}

TEST_CASE("lines draw exactly the diamonds that they leave") {
    const int seed = GENERATE(range(0, 300));
    CAPTURE(seed);
    Random random(seed);
    // Odd x and even y, in 1/256 pixel, keep the ends off the diamonds' rims.
    const auto point = [&] { return Eigen::Vector2d{random.below(1024) * 2 + 1, random.below(1024) * 2}; };
    const Eigen::Vector2d a = point(), b = point();
    const auto clip_position = [](const Eigen::Vector2d& p) {
        return at_pixel(static_cast<float>(p.x() / 256), static_cast<float>(p.y() / 256), 8);
    };
    const Rows drawn = count_fragments(8, 8, white_mesh({clip_position(a), clip_position(b)}, Topology::line_list));

    for (int y = 0; y < 8; ++y) {
        for (int x = 0; x < 8; ++x) {
            // The distance to the centre is least at an end, or where the line passes the centre's row or column.
            const Eigen::Vector2d centre(x * 256 + 128, y * 256 + 128), passing = (centre - a).cwiseQuotient(b - a);
            const auto distance = [&](double t) { return (a + (b - a) * clamp(t, 0.0, 1.0) - centre).lpNorm<1>(); };
            const double nearest = std::min({distance(0), distance(1), distance(passing.x()), distance(passing.y())});
            if (abs(nearest - 128) < 1e-6) continue;
            CAPTURE(x, y);
            REQUIRE((drawn[y][x] == '1') == (nearest < 128 && distance(1) > 128));
        }
    }
}

TEST_CASE("points are squares of the shader's size") {
    const Mesh points(
        std::vector<PaintedVertex>{{at_pixel(1.5, 1.5, 4), {0, 1, 1, 3}}, {at_pixel(4.4F, 4, 4), {0, 1, 1, 2}}},
        Topology::point_list);
    CHECK(digits_of(draw_floats(4, 4, {{points, distance_painter(), {.blend = blend_add}}})) ==
          Rows{"1110", "1110", "1110", "0001"});
}

TEST_CASE("clip distances cut, and cull distances drop") {
    const auto drawn = [](const Vector3f& clip, const Vector3f& cull) {
        const Mesh mesh = std::vector<PaintedVertex>{{{-1, -1, 0, 1}, {0, clip(0), cull(0), 1}},
                                                     {{3, -1, 0, 1}, {0, clip(1), cull(1), 1}},
                                                     {{-1, 3, 0, 1}, {0, clip(2), cull(2), 1}}};
        return digits_of(draw_floats(4, 1, {{mesh, distance_painter()}}))[0];
    };
    CHECK(drawn({-1, 3, -1}, {1, 1, 1}) == "0011");
    CHECK(drawn({1, 1, 1}, {-1, -1, 1}) == "1111");
    CHECK(drawn({1, 1, 1}, {-1, -1, -1}) == "0000");
    CHECK(drawn({1, not_a_number, 1}, {1, 1, 1}) == "0000");
}

TEST_CASE("a wireframe draws each pixel of the outline once") {
    const Mesh triangle = white_mesh({at_pixel(0.5, 0.5, 4), at_pixel(3.5, 0.5, 4), at_pixel(0.5, 3.5, 4)});
    CHECK(count_fragments(4, 4, triangle, {.polygon_mode = PolygonMode::line}) == Rows{"1111", "1010", "1100", "1000"});
    CHECK(count_fragments(4, 4, triangle, {.polygon_mode = PolygonMode::point}) ==
          Rows{"1001", "0000", "0000", "1000"});
    CHECK(count_fragments(4, 4, triangle, {.cull_mode = CullMode::front, .polygon_mode = PolygonMode::line}) ==
          filled_with('0', 4, 4));
}

TEST_CASE("depth bias counts in steps of the format and in slopes") {
    const auto depth_with = [](Format format, float constant, float slope_scale, float limit = 0) {
        const Image depth(format, 4, 4);
        const Mesh ramp =
            white_mesh({{-1, -1, 0.25, 1}, {3, -1, 0.75, 1}, {-1, 3, 0.25, 1}});  // 1/16 deeper each pixel
        const State state{.depth_bias = constant, .depth_bias_slope_scale = slope_scale, .depth_bias_clamp = limit};
        render_both_ways(
            {.convention = Convention::vulkan, .depth_stencil = {depth, 1}, .draws = {{ramp, painter(), state}}});
        return depth.read({0, 0}).x();
    };
    const float plain = 0.25F + 1.0F / 32;
    CHECK(depth_with(Format::depth32float, 0, 0) == plain);
    CHECK(depth_with(Format::depth32float, 0, 2) == plain + 0.125F);
    CHECK(depth_with(Format::depth32float, 0, 2, 0.0625F) == plain + 0.0625F);
    CHECK(depth_with(Format::depth32float, 8, 0) == plain + 8 * 0x1p-24F);
    CHECK(round_to_int((depth_with(Format::depth16unorm, 10, 0) - depth_with(Format::depth16unorm, 0, 0)) * 65535) ==
          10);
}

TEST_CASE("samples lie at the standard positions") {
    const int samples = GENERATE(2, 4, 8);
    const std::map<int, std::string> left_of_centre = {{2, "01"}, {4, "1010"}, {8, "01011100"}};
    const Mesh left_half = white_mesh({{0, -9, 0, 1}, {0, 9, 0, 1}, {-9, 0, 0, 1}});
    const Image image = draw_floats(1, 1, {{left_half, painter()}}, Convention::vulkan, samples);
    std::string covered;
    for (int sample = 0; sample < samples; ++sample) covered += image.read({.sample = sample}).x() == 1 ? '1' : '0';
    CHECK(covered == left_of_centre.at(samples));
}

}  // namespace glassbox::test
