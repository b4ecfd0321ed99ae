// Answers to the exercises, written from the lessons' formulas and not from the real stages. Each can make one slip.
#pragma once

#include "examples/exercises/stages.hpp"

namespace glassbox::test {

struct Solutions {
    std::string slip;

    bool coverage(exercises::CoverageCase in) const {
        using exercises::GridPoint;
        const auto side = [&](GridPoint a, GridPoint b, GridPoint p) -> std::int64_t {
            const std::int64_t exact = std::int64_t{b.x - a.x} * (p.y - a.y) - std::int64_t{b.y - a.y} * (p.x - a.x);
            return slip == "32 bits" ? static_cast<std::int32_t>(exact) : exact;
        };
        const auto inside = [&](GridPoint a, GridPoint b) {
            const bool top_or_left = (slip == "y up" ? b.y > a.y : b.y < a.y) || (b.y == a.y && b.x > a.x);
            const bool owns_ties = slip == "all ties" || (top_or_left && slip != "no ties");
            return side(a, b, in.sample) >= (owns_ties ? 0 : 1);
        };
        if (side(in.a, in.b, in.c) < 0 && slip != "one winding") std::swap(in.b, in.c);
        return side(in.a, in.b, in.c) > 0 && inside(in.a, in.b) && inside(in.b, in.c) && inside(in.c, in.a);
    }

    std::vector<Vector4f> clipping(const exercises::ClippingCase& in) const {
        const auto distance = [&](const Vector4f& p) { return slip == "z = 0" ? p.z() : p.z() + p.w(); };
        std::vector<Vector4f> polygon;
        for (int i = 0; i < 3; ++i) {
            const Vector4f &a = in.corners[i], &b = in.corners[(i + 1) % 3];
            if (distance(a) >= 0) polygon.push_back(a);
            if (distance(a) * distance(b) < 0 && slip != "no crossings")
                polygon.emplace_back(a + (b - a) * (distance(a) / (distance(a) - distance(b))));
        }
        return polygon;
    }

    float interpolation(const exercises::InterpolationCase& in) const {
        float values = 0, weights = 0;
        for (int i = 0; i < 3; ++i) {
            const Vector2f p = in.corners[(i + 1) % 3].on_screen - in.point,
                           q = in.corners[(i + 2) % 3].on_screen - in.point;
            const float w = slip == "affine" ? 1 : slip == "times w" ? 1 / in.corners[i].w : in.corners[i].w;
            const float weight = (p.x() * q.y() - p.y() * q.x()) / w;
            values += weight * in.corners[i].value;
            weights += weight;
        }
        return values / weights;
    }

    float filtering(const exercises::FilteringCase& in) const {
        const float half = slip == "corners" ? 0 : 0.5F, u = in.uv.x() * 4 - half, v = in.uv.y() * 3 - half;
        const auto index = [&](float at, int size) {
            const int i = static_cast<int>(std::floor(at));
            return slip == "clamp"     ? std::clamp(i, 0, size - 1)
                   : slip == "plain %" ? i % size
                                       : (i % size + size) % size;
        };
        const auto row = [&](float y) {
            return std::lerp(in.texel(index(u, 4), index(y, 3)), in.texel(index(u + 1, 4), index(y, 3)),
                             u - std::floor(u));
        };
        return std::lerp(row(v), row(v + 1), v - std::floor(v));
    }

    bool holds(Compare compare, float left, float right) const {
        if (slip == "sides") std::swap(left, right);
        return std::array{false, left<right, left == right, left <= right, left> right, left != right, left >= right,
                          true}[static_cast<int>(compare)];
    }

    exercises::StencilAnswer stencil(const exercises::StencilCase& in) const {
        const int read = slip == "read mask" ? 255 : in.read_mask, write = slip == "write mask" ? 255 : in.write_mask,
                  old = in.stored;
        const bool passed = holds(in.face.compare, to_float(in.reference & read), to_float(old & read));
        const StencilOp op = !passed                                   ? in.face.fail_op
                             : in.depth_passes || slip == "depth fail" ? in.face.pass_op
                                                                       : in.face.depth_fail_op;
        const int value = std::array{
            old, 0, +in.reference, ~old, min(old + 1, 255), max(old - 1, 0), old + 1, old - 1}[static_cast<int>(op)];
        return {passed, static_cast<std::uint8_t>((old & ~write) | (value & write))};
    }

    exercises::DepthAnswer depth(const exercises::DepthCase& in) const {
        const bool passed = holds(in.compare, in.incoming, in.stored);
        return {passed, (passed || slip == "failures write") && in.write ? in.incoming : in.stored};
    }

    Vector4f blending(const exercises::BlendingCase& in) const {
        return make_vector<4>([&](int i) {
            const BlendEquation equation = i < 3 || slip == "one equation" ? in.blend.color : in.blend.alpha;
            const float s = in.source(i), d = in.destination(i), sa = in.source.w(), da = in.destination.w();
            const std::array factors = {0.0F, 1.0F, s, 1 - s, sa, 1 - sa, d, 1 - d, da, 1 - da};
            const float a = s * factors[static_cast<int>(equation.src_factor)],
                        b = d * factors[static_cast<int>(equation.dst_factor)];
            const float least = slip == "scaled min" ? min(a, b) : min(s, d);
            return std::array{a + b, a - b, b - a, least, max(s, d)}[static_cast<int>(equation.operation)];
        });
    }

    exercises::Stages stages() const {
        return {std::bind_front(&Solutions::coverage, this),      std::bind_front(&Solutions::clipping, this),
                std::bind_front(&Solutions::interpolation, this), std::bind_front(&Solutions::filtering, this),
                std::bind_front(&Solutions::stencil, this),       std::bind_front(&Solutions::depth, this),
                std::bind_front(&Solutions::blending, this)};
    }
};

}  // namespace glassbox::test
