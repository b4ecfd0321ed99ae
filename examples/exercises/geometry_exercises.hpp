// The exercises up to the fragment shader: their cases, the real stages' answers, and the usual slips.
#pragma once

#include "examples/exercises/exercise.hpp"
#include "pipeline/fragment_stage.hpp"

namespace glassbox::exercises {

inline std::array<SubpixelPoint<>, 3> grid_corners(const CoverageCase& in) {
    return {{{in.a.x, in.a.y}, {in.b.x, in.b.y}, {in.c.x, in.c.y}}};
}

/// With the real rule for a sample on an edge, unless `ties` says what all of those should be.
inline bool really_covers(const CoverageCase& in, std::optional<bool> ties = {}) {
    std::array corners = grid_corners(in);
    const float area = signed_area<std::int64_t>(corners);
    if (area < 0) std::swap(corners[1], corners[2]);
    return area != 0 && std::ranges::all_of(edges_of(corners, false), [&](Edge edge) {
               edge.owns_ties = ties.value_or(edge.owns_ties);
               return edge.side(0, 0, {in.sample.x, in.sample.y}) >= 0;
           });
}

inline Exercise<CoverageCase> coverage_exercise() {
    Exercise<CoverageCase> exercise{"Edge in raster/coverage.hpp"};
    // On a coarse grid, many samples lie exactly on an edge. One case in eight is huge.
    exercise.make_case = [](Dice& dice) {
        const int step = dice.seed % 8 == 7 ? 700001 : half_pixel;
        const auto point = [&](int from, int count) {
            return GridPoint{(from + dice.below(count)) * step, (from + dice.below(count)) * step};
        };
        return CoverageCase{point(0, 6), point(0, 6), point(0, 6), point(2, 2)};
    };
    exercise.real = [](const CoverageCase& in) { return Answer{really_covers(in) ? 1.0 : 0.0}; };
    exercise.spell = [](const Answer& answer) { return answer[0] != 0 ? "covered" : "not covered"; };
    exercise.describe = [](const CoverageCase& in) {
        const auto text = [](GridPoint point) { return join_text("(", point.x, ", ", point.y, ")"); };
        return join_text("triangle ", text(in.a), " ", text(in.b), " ", text(in.c), ", sample ", text(in.sample));
    };
    const auto area = [](const CoverageCase& in) { return signed_area<std::int64_t>(grid_corners(in)); };
    const auto is_tie = [](const CoverageCase& in) { return really_covers(in, true) != really_covers(in, false); };
    exercise.mistakes = {
        {"only huge triangles go wrong, so a product overflows or is rounded; use std::int64_t",
         [](const CoverageCase& in, const Answer&) { return in.sample.x > 1 << 16; }},
        {"a triangle with no area covers nothing",
         [=](const CoverageCase& in, const Answer&) { return area(in) == 0; }},
        {"only clockwise triangles are covered; swap two corners if the area is negative",
         [=](const CoverageCase& in, const Answer& given) { return area(in) < 0 && given[0] == 0; }},
        {"only counter-clockwise triangles are covered; swap two corners if the area has the other sign",
         [=](const CoverageCase& in, const Answer& given) { return area(in) > 0 && given[0] == 0; }},
        {"every sample on an edge is covered, so neighbours would draw it twice; only top and left edges own theirs",
         [=](const CoverageCase& in, const Answer& given) { return given[0] != 0 && (is_tie(in) || area(in) == 0); }},
        {"no sample on an edge is covered, which leaves cracks between neighbours; top and left edges own theirs",
         [=](const CoverageCase& in, const Answer& given) { return given[0] == 0 && is_tie(in); }},
        {"the wrong edges own their samples; y grows downwards, so on a clockwise triangle a left edge goes up",
         [=](const CoverageCase& in, const Answer&) { return is_tie(in); }},
    };
    return exercise;
}

/// From its leftmost corner, so that two lists of one polygon are alike.
inline Answer polygon_answer(std::vector<Vector4f> corners) {
    const auto leftmost = std::ranges::min_element(corners, {}, [](const Vector4f& corner) { return corner.x(); });
    std::rotate(corners.begin(), leftmost, corners.end());
    Answer numbers;
    for (const Vector4f& corner : corners) numbers.insert(numbers.end(), corner.begin(), corner.end());
    return numbers;
}

inline Answer really_clipped(const ClippingCase& in, float near_z) {
    ClipPolygon polygon{.count = 3};
    for (int i = 0; i < 3; ++i) std::ranges::copy(in.corners[i], polygon.corner[i].position.begin());
    polygon = clip(polygon, ClipVolume({Vector3f::Ones(), Vector3f::Zero()}, near_z, true), {});
    std::vector<Vector4f> corners;
    for (const ClipVertex& corner : std::span(polygon.corner.data(), polygon.count))
        corners.push_back(make_vector<4>([&](int i) { return static_cast<float>(corner.position[i]); }));
    return polygon_answer(corners);
}

inline Exercise<ClippingCase> clipping_exercise() {
    Exercise<ClippingCase> exercise{"cut_by in raster/clipping.cpp"};
    // As a camera with its near plane at 1 gives them. Some are behind the eye; none is near enough to the plane for
    // rounding to matter, and their x differ.
    exercise.make_case = [](Dice& dice) {
        const auto corner = [&](float x) {
            const float w = to_float(dice.below(10)) - 3.5F;
            return Vector4f{x + dice.between(0, 1), dice.between(-4, 4), w - 2, w};
        };
        return ClippingCase{{corner(-4), corner(0), corner(3)}};
    };
    exercise.real = [](const ClippingCase& in) { return really_clipped(in, -1); };
    exercise.spell = [](const Answer& answer) {
        std::string text = trace::counted(answer.size() / 4, "corner");
        for (std::size_t i = 0; i < answer.size(); i += 4)
            text += " " + trace::tuple_text(std::span(answer).subspan(i, 4));
        return text;
    };
    exercise.describe = [spell = exercise.spell](const ClippingCase& in) {
        return spell(polygon_answer({in.corners.begin(), in.corners.end()}));
    };
    exercise.mistakes = {
        {"a triangle that crosses the plane is dropped; its inner part must stay",
         [](const ClippingCase&, const Answer& given) { return given.empty(); }},
        {"it cuts at z = 0, as Direct3D and Vulkan do; here the plane is z = -w",
         [](const ClippingCase& in, const Answer& given) { return alike(given, really_clipped(in, 0)); }},
        {"corners are missing; an edge can give both its start and a crossing, and the last edge closes the loop",
         [](const ClippingCase& in, const Answer& given) { return given.size() < really_clipped(in, -1).size(); }},
        {"some corners lie outside the plane; with d = z + w, an edge from a to b crosses it at t = d_a / (d_a - d_b)",
         [](const ClippingCase&, const Answer& given) {
             for (std::size_t i = 0; i < given.size(); i += 4)
                 if (!(given[i + 2] + given[i + 3] > -0.01)) return true;
             return false;
         }},
    };
    exercise.add_misreading("the winding is reversed, which would turn front faces into back faces",
                            [](ClippingCase& in) { std::swap(in.corners[1], in.corners[2]); });
    return exercise;
}

inline Exercise<InterpolationCase> interpolation_exercise() {
    Exercise<InterpolationCase> exercise{"barycentrics_at in pipeline/fragment_stage.hpp"};
    exercise.make_case = [](Dice& dice) {
        const auto corner = [&](int x, int y) {
            return InterpolationCase::Corner{{to_float(x + dice.below(8)), to_float(y + dice.below(8))},
                                             to_float(1 + dice.below(8)),
                                             to_float(dice.below(10))};
        };
        InterpolationCase in{{corner(0, 0), corner(40, 0), corner(20, 40)},
                             {20.5F + to_float(dice.below(6)), 10.5F + to_float(dice.below(12))}};
        if (dice.below(2) == 0) std::swap(in.corners[1], in.corners[2]);
        return in;
    };
    const auto weights = [](const InterpolationCase& in) {
        std::array<WindowVertex<>, 3> vertex;
        for (int i = 0; const auto& corner : in.corners)
            vertex[i++] = {{snap(corner.on_screen.x()), snap(corner.on_screen.y())}, 0, 1 / corner.w};
        const Planes<> planes = triangle_planes(vertex, signed_area<std::int64_t>(corners_of(vertex)));
        return barycentrics_at(planes, in.point.x(), in.point.y());
    };
    const auto value = [=](const InterpolationCase& in) {
        return weights(in).perspective.mix({in.corners[0].value, in.corners[1].value, in.corners[2].value});
    };
    exercise.real = [=](const InterpolationCase& in) { return Answer{value(in)}; };
    exercise.describe = [](const InterpolationCase& in) {
        std::string text;
        for (const auto& corner : in.corners)
            text += join_text(corner.value, " at ", trace::tuple_text(corner.on_screen), " with w ", corner.w, "; ");
        return text + "point " + trace::tuple_text(in.point);
    };
    exercise.add_misreading("it is linear on the screen, which warps textures; value / w and 1 / w are what is linear",
                            [](InterpolationCase& in) {
                                for (auto& corner : in.corners) corner.w = 1;
                            });
    exercise.add_misreading("the weights are multiplied by w; divide them by it", [](InterpolationCase& in) {
        for (auto& corner : in.corners) corner.w = 1 / corner.w;
    });
    for (const int turn : {1, 2}) {
        exercise.add_misreading("the weights go to the wrong corners; each one's is the area at the opposite edge",
                                [=](InterpolationCase& in) {
                                    const auto before = in.corners;
                                    for (int i = 0; i < 3; ++i)
                                        in.corners[i].on_screen = before[(i + turn) % 3].on_screen;
                                });
    }
    exercise.mistakes.push_back({"that is value / w; divide it by the interpolated 1 / w",
                                 [=](const InterpolationCase& in, const Answer& given) {
                                     return alike(given, {value(in) * weights(in).inverse_w});
                                 }});
    return exercise;
}

}  // namespace glassbox::exercises
