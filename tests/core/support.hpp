// Small pieces that the core's tests share.
#pragma once

#include <catch2/catch.hpp>
#include <random>

#include "pipeline/schedule/renderer.hpp"
#include "raster/error.hpp"

namespace glassbox::test {

/// The same numbers with every standard library.
class Random {
public:
    explicit Random(int seed) : engine_(seed) {}

    std::uint32_t bits() { return static_cast<std::uint32_t>(engine_()); }
    int below(int count) { return as_int(bits() % as_word(count)); }
    bool one_in(int count) { return below(count) == 0; }
    float between(float low, float high) { return mix(low, high, to_float(as_int(bits() >> 8)) * 0x1p-24F); }
    Vector4f vector(float low, float high) {
        Vector4f result;
        for (float& component : result) component = between(low, high);
        return result;
    }
    template <class Enum>
    Enum up_to(Enum last) {
        return static_cast<Enum>(below(static_cast<int>(last) + 1));
    }

private:
    std::mt19937 engine_;
};

template <class Real>
struct PaintedVertexOf {
    Vec4<Real> position, color;
};
using PaintedVertex = PaintedVertexOf<float>;

/// Positions are in clip space already. The colour is interpolated, or flat.
Program painter();
Program flat_painter();

Mesh white_mesh(const std::vector<Vector4f>& positions, Topology topology = Topology::triangle_list);
/// A triangle that covers the viewport.
Mesh full_screen(const Vector4f& color, float z = 0);

/// The OpenGL clip position of a place in the window of a square target.
inline Vector4f at_pixel(float x, float y, int size) {
    return {2 * x / to_float(size) - 1, 2 * y / to_float(size) - 1, 0, 1};
}

/// Renders on both schedules, requires the same bits in every target, and leaves the result in them.
void render_both_ways(const Pass& pass, int threads = 2);

/// Draws into a cleared rgba32float image.
Image draw_floats(int width, int height, std::vector<Draw> draws, Convention convention = Convention::opengl,
                  int samples = 1);

/// How many fragments of a mesh reach each pixel: a digit for each, row 0 first.
using Rows = std::vector<std::string>;
Rows count_fragments(int width, int height, const Mesh& mesh, State state = {},
                     Convention convention = Convention::opengl);
Rows digits_of(const Image& image);

}  // namespace glassbox::test
