// One small program and a 16x16 pass, in which the tests plant what they want to find.
#pragma once

#include <catch2/catch.hpp>

#include "pipeline/names.hpp"
#include "pipeline/schedule/renderer.hpp"
#include "pipeline/trace/history.hpp"

namespace glassbox::test {

struct Point {
    Vector4f position;
    Vector3f normal = Vector3f::UnitZ();
};

struct Transform {
    Matrix4f to_clip = Matrix4f::Identity();
    Point operator()(const Point& in) const { return {to_clip * in.position, in.normal}; }
};

struct Paint {
    Vector4f color = Vector4f::Ones();
    /// Of the normal's z.
    float exponent = 1;
    Vector4f operator()(const Point& in) const {
        return vec4(color.head<3>() * math::pow(in.normal.z(), exponent), color.w());
    }
};

struct Textured {
    Texture map;
    float texels_per_pixel = 1;
    Vector4f operator()(const Point& in, Quad<float>& quad) const {
        return quad.sample(map, Vector2f(in.position.head<2>() * texels_per_pixel / to_float(map.image.width())));
    }
};

/// Counter-clockwise. It covers the 120 pixels of the picture with x < y, and by the fill rule not the diagonal.
inline std::vector<Point> lower_left(float z = 0) { return {{{-1, -1, z, 1}}, {{1, -1, z, 1}}, {{-1, 1, z, 1}}}; }
inline std::vector<Point> everywhere(float z = 0) { return {{{-1, -1, z, 1}}, {{3, -1, z, 1}}, {{-1, 3, z, 1}}}; }
inline std::vector<Point> reversed(std::vector<Point> points) {
    std::ranges::reverse(points);
    return points;
}

inline Draw painted(const std::vector<Point>& points, const State& state = {}, const Paint& paint = {},
                    const Transform& transform = {}) {
    return {points, {transform, paint}, state};
}

inline Pass pass_of(std::vector<Draw> draws, Format format = Format::rgba8unorm, int samples = 1) {
    const auto image = [&](Format of) { return Image({.format = of, .width = 16, .height = 16, .samples = samples}); };
    return {.color = {{image(format), Vector4f(0, 0, 0.2F, 1)}},
            .depth_stencil = {image(Format::depth32float_stencil8), 1.0F, 0},
            .draws = std::move(draws)};
}

inline std::span<const Pass> just(const Pass& pass) { return {&pass, 1}; }

/// A draw for each fate at the pixel (2, 12), in the order of trace::Fate.
inline Pass every_fate() {
    struct Discard {
        struct Out {
            Vector4f color;
            bool discard;
        };
        Out operator()(const Point& /*in*/) const { return {Vector4f::Ones(), true}; }
    };
    // Each would also fail every later test, so that only the logical order gives the expected fate.
    State state{.depth_compare = Compare::never};
    std::vector<Draw> draws = {painted(lower_left()), painted(lower_left(), state)};
    state.stencil_front.compare = Compare::never;
    draws.push_back(painted(lower_left(), state));
    state.alpha_test = {Compare::less, 0.5F};
    draws.push_back(painted(lower_left(), state));
    draws.push_back({lower_left(), {Transform{}, Discard{}}, state});
    state.scissor = Rect{15, 15, 1, 1};
    draws.push_back({lower_left(), {Transform{}, Discard{}}, state});
    state.cull_mode = CullMode::front;
    draws.push_back(painted(lower_left(), state));
    draws.push_back(painted(lower_left(2), state));
    std::ranges::reverse(draws);
    return pass_of(draws);
}

}  // namespace glassbox::test
