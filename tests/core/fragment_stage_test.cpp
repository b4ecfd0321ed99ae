#include "pipeline/fragment_stage.hpp"
#include "tests/core/support.hpp"

namespace glassbox::test {
namespace {

struct ThreeWays {
    Vector4f position;
    float perspective;
    NoPerspective<float> linear;
    Centroid<float> centroid;
};

Program three_ways() {
    return {[](const PaintedVertex& in) {
                return ThreeWays{in.position, in.color.x(), in.color.x(), in.color.x()};
            },
            [](const ThreeWays& in) { return Vector4f(in.perspective, in.linear, in.centroid, in.position.w()); }};
}

struct Derivatives {
    template <class Real>
    Vec4<Real> operator()(const PaintedVertexOf<Real>& in, Quad<Real>& quad) const {
        const Real product = in.position.x() * in.position.y();
        const Real fine = quad.ddx_fine(product);
        return {quad.ddx(product), fine, quad.ddy(product), quad.ddy(fine)};
    }
};

struct Sided {
    Vector4f position;
    bool front_facing;
    int primitive_id;
    Vector2f point_coord;
};
struct SampleCount {
    int sample_count;
};
struct Verdict {
    Vector4f color;
    float depth;
    bool discard;
};
struct EightColors {
    Vector4f a, b, c, d, e, f, g;
    float h;
};

}  // namespace

TEST_CASE("barycentric weights are areas, corrected by 1/w") {
    const std::array<WindowVertex<>, 3> vertex{{{{0, 0}, 0, 1}, {{1024, 0}, 1, 0.5F}, {{0, 1024}, 0.5F, 0.25F}}};
    const Planes<> planes = triangle_planes(vertex, signed_area<std::int64_t>(corners_of(vertex)));
    const Barycentrics<> at = barycentrics_at(planes, 1.0F, 2.0F);
    CHECK(at.screen.of1 == 0.25F);
    CHECK(at.screen.of2 == 0.5F);
    CHECK(at.inverse_w == 0.5F);
    CHECK(at.perspective.mix({0, 4, 40}) == 11);
    CHECK(depth_at(planes, 1.0F, 2.0F, 0, 1) == 0.5F);
}

TEST_CASE("varyings are perspective-correct unless they ask not to be, clipped or not") {
    const float height = GENERATE(1.0F, 1e5F);
    const Vector4f left = Vector4f::Zero(), right = Vector4f::Ones();
    const Mesh quad(std::vector<PaintedVertex>{{{-1, -height, 0, 1}, left},
                                               {{3, -3 * height, 0, 3}, right},
                                               {{-1, height, 0, 1}, left},
                                               {{3, 3 * height, 0, 3}, right}},
                    Topology::triangle_strip);
    const Image image = draw_floats(4, 1, {{quad, three_ways()}});
    const std::array expected = {1 / 22.0, 1 / 6.0, 5 / 14.0, 7 / 10.0};
    // A corner that clipping makes is snapped, which moves it by up to 1/512 of these four pixels.
    const double margin = height == 1 ? 1e-6 : 1e-3;
    for (int x = 0; x < 4; ++x) {
        const double along = (x + 0.5) / 4;
        CHECK(image.read({x, 0}).x() == Approx(expected[x]).margin(margin));
        CHECK(image.read({x, 0}).y() == Approx(along).margin(margin));
        CHECK(image.read({x, 0}).w() == Approx(1 - along + along / 3).margin(margin));
    }
}

TEST_CASE("a centroid varying stays inside a primitive that misses the pixel's centre") {
    // Red is the window's x, and the triangle ends at x = 1/4. Of four samples it covers the one at 1/8.
    const Mesh sliver = std::vector<PaintedVertex>{
        {{-0.5, -9, 0, 1}, {0.25, 0, 0, 0}}, {{-0.5, 9, 0, 1}, {0.25, 0, 0, 0}}, {{-9, 0, 0, 1}, {-4, 0, 0, 0}}};
    const Vector4f seen = draw_floats(1, 1, {{sliver, three_ways()}}, Convention::vulkan, 4).read({.sample = 2});
    CHECK(seen.x() == Approx(0.5));
    CHECK(seen.z() == Approx(0.125));
}

TEST_CASE("derivatives are differences within a quad, even where only one pixel of it is covered") {
    const auto plain = [](const PaintedVertex& in, Quad<float>& quad) { return Derivatives{}(in, quad); };
    const Program program =
        GENERATE_COPY(Program(painter().vertex(), Derivatives{}), Program(painter().vertex(), plain));
    const Mesh one_pixel = white_mesh({at_pixel(3.2F, 3.2F, 4), at_pixel(4, 3.2F, 4), at_pixel(3.2F, 4, 4)});
    const Image image = draw_floats(4, 4, {{one_pixel, program}});
    CHECK(image.read({3, 3}) == Vector4f(2.5, 3.5, 2.5, 1));
    CHECK(image.read({2, 3}) == Vector4f::Zero());
}

TEST_CASE("a fragment shader sees its side, its primitive and its place in a point") {
    const Program program(painter().vertex(), [](const Sided& in) {
        return Vector4f(in.front_facing ? 1 : 0, to_float(in.primitive_id), in.point_coord.x(), in.point_coord.y());
    });
    const Mesh both_sides =
        white_mesh({{-1, -1, 0, 1}, {0, -1, 0, 1}, {-1, 9, 0, 1}, {0, -1, 0, 1}, {0, 9, 0, 1}, {1, -1, 0, 1}});
    const Image sides = draw_floats(2, 1, {{both_sides, program}});
    CHECK(sides.read({0, 0}).head<2>() == Vector2f(1, 0));
    CHECK(sides.read({1, 0}).head<2>() == Vector2f(0, 1));

    const Mesh point = white_mesh({at_pixel(0.75, 0.75, 1)}, Topology::point_list);
    CHECK(draw_floats(1, 1, {{point, program}}, Convention::vulkan).read({}) == Vector4f(1, 0, 0.25, 0.25));
    CHECK(draw_floats(1, 1, {{point, program}}, Convention::opengl).read({}) == Vector4f(1, 0, 0.25, 0.75));
}

TEST_CASE("a fragment shader sees how many samples there are") {
    const Program program(painter().vertex(), [](const SampleCount& in) { return to_float(in.sample_count); });
    CHECK(digits_of(draw_floats(1, 1, {{full_screen(Vector4f::Ones()), program}}, Convention::opengl, 4)) == Rows{"4"});
}

TEST_CASE("a fragment shader can discard, and can give the depth") {
    const Program program(painter().vertex(), [](const PaintedVertex& in) {
        return Verdict{in.color, in.position.x() / 4, in.position.x() < 1};
    });
    const Image color(Format::rgba32float, 4, 1), depth(Format::depth32float, 4, 1);
    render_both_ways({.color = {{color}},
                      .depth_stencil = {depth, 0.75F},
                      .draws = {{full_screen(Vector4f::Ones(), 0.9F), program}}});
    CHECK(digits_of(color) == Rows{"0110"});
    CHECK(depth.read({0, 0}).x() == 0.75F);
    CHECK(depth.read({1, 0}).x() == 0.375F);
}

TEST_CASE("a fragment shader writes up to eight targets") {
    const Program program(painter().vertex(), [](const PaintedVertex& in) {
        const Vector4f c = in.color;
        return EightColors{c, c * 2, c * 3, c * 4, c * 5, c * 6, c * 7, 8};
    });
    Pass pass{.draws = {{full_screen(Vector4f::Ones()), program}}};
    for (int i = 0; i < 8; ++i) pass.color.push_back({Image(Format::rgba16float, 2, 2)});
    render_both_ways(pass);
    for (int i = 0; i < 7; ++i) CHECK(pass.color[i].image.read({1, 1}) == Vector4f::Constant(to_float(i + 1)));
    CHECK(pass.color[7].image.read({1, 1}) == Vector4f(8, 0, 0, 1));
}

}  // namespace glassbox::test
