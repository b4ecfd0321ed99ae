// Seven pieces of the pipeline for you to write, in my_stages.cpp. Each struct is one question that a stage answers.
#pragma once

#include <array>
#include <functional>
#include <string>

#include "pipeline/state.hpp"

namespace glassbox::exercises {

/// In 1/256 pixel, with y downwards. Coordinates reach 2^22.
struct GridPoint {
    std::int32_t x, y;
};

/// Does the triangle cover the sample? It may wind either way, or have no area. A sample exactly on an edge is covered
/// only if that is a top edge or a left edge.
struct CoverageCase {
    GridPoint a, b, c, sample;
};

/// What is left of this clip-space triangle on the near plane's inner side, z >= -w? Give the polygon's corners in
/// the triangle's winding, starting at any of them.
struct ClippingCase {
    std::array<Vector4f, 3> corners;
};

/// What is a varying's value at a point of the screen? `w` is the corner's w in clip space.
struct InterpolationCase {
    struct Corner {
        Vector2f on_screen;
        float w, value;
    };
    std::array<Corner, 3> corners;
    Vector2f point;
};

/// What does bilinear filtering read at `uv`? The texture repeats, and 0..1 spans it from edge to edge.
struct FilteringCase {
    static constexpr int width = 4, height = 3;
    std::array<float, static_cast<std::size_t>(width) * height> texels;
    Vector2f uv;

    /// Throws if there is no such texel.
    float texel(int x, int y) const;
};

/// Does the fragment pass the stencil test, and what does the buffer hold afterwards?
struct StencilCase {
    StencilFace face;
    std::uint8_t reference, read_mask, write_mask, stored;
    /// What the depth test would say, if the fragment gets that far.
    bool depth_passes;
};
struct StencilAnswer {
    bool passed;
    std::uint8_t stored;
};

/// The same for the depth test.
struct DepthCase {
    Compare compare;
    bool write;
    float incoming, stored;
};
struct DepthAnswer {
    bool passed;
    float stored;
};

/// What does a float target hold afterwards? The factors are those from `zero` to `one_minus_dst_alpha`.
struct BlendingCase {
    Blend blend;
    Vector4f source, destination;
};

struct Stages {
    std::function<bool(const CoverageCase&)> coverage;
    std::function<std::vector<Vector4f>(const ClippingCase&)> clipping;
    std::function<float(const InterpolationCase&)> interpolation;
    std::function<float(const FilteringCase&)> filtering;
    std::function<StencilAnswer(const StencilCase&)> stencil;
    std::function<DepthAnswer(const DepthCase&)> depth;
    std::function<Vector4f(const BlendingCase&)> blending;
};
Stages my_stages();

struct NotWrittenYet {};

struct Report {
    enum Outcome : std::uint8_t { right, wrong, not_written } outcome;
    /// Whole lines: how many answers are wrong, the likely mistake, one case, and where the real stage is.
    std::string text;
};

inline const std::vector<std::string> stage_names = {"coverage", "clipping", "interpolation", "filtering",
                                                     "stencil",  "depth",    "blending"};

/// Asks one of `stages` and the real stage the same seeded questions.
Report check(const Stages& stages, const std::string& name);

}  // namespace glassbox::exercises
