#include "pipeline/render/shapes.hpp"

#include "raster/error.hpp"

namespace glassbox::shapes {
namespace {

/// (cos, sin) of a number of turns. Exact at each half turn, so that seams and poles close.
Vector2f on_circle(float turns) {
    const float part = fract(turns);
    if (part == 0 || part == 0.5F) return {part == 0 ? 1.0F : -1.0F, 0};
    return {math::cos(2 * pi * part), math::sin(2 * pi * part)};
}

/// A point of an outline, as (distance from the Y axis, height), and its normal likewise.
struct OutlinePoint {
    Vector2f position, normal;
};

/// Spins an outline, which runs from top to bottom, round the Y axis. The seam is at the back.
Shape lathe(int segments, int rows, const std::function<OutlinePoint(float v)>& outline) {
    return parametric(segments, rows, [&](const Vector2f& uv) {
        const Vector2f turn = -on_circle(uv.x());
        const auto spun = [&](const Vector2f& flat) {
            return Vector3f(flat.x() * turn.y(), flat.y(), flat.x() * turn.x());
        };
        const OutlinePoint point = outline(uv.y());
        return SurfacePoint{spun(point.position), spun(point.normal)};
    });
}

/// Spins each straight piece between the corners, so that the edges stay sharp.
Shape lathe_corners(int segments, const std::vector<Vector2f>& corners) {
    Shape shape;
    for (std::size_t i = 1; i < corners.size(); ++i) {
        const Vector2f along = normalize(corners[i] - corners[i - 1]);
        append(shape, lathe(segments, 1, [&](float v) {
                   return OutlinePoint{mix(corners[i - 1], corners[i], v), {-along.y(), along.x()}};
               }));
    }
    return shape;
}

/// `right` and `up` are its sides, seen from the front.
Shape rectangle(const Vector3f& center, const Vector3f& right, const Vector3f& up, int cells = 1) {
    const Vector3f normal = normalize(normalize(right).cross(normalize(up)));
    return parametric(cells, cells, [&](const Vector2f& uv) {
        return SurfacePoint{center + right * (uv.x() - 0.5F) + up * (0.5F - uv.y()), normal};
    });
}

}  // namespace

Shape parametric(int columns, int rows, const std::function<SurfacePoint(const Vector2f& uv)>& point_at) {
    constexpr int most = 8192;
    if (min(columns, rows) < 1 || max(columns, rows) > most)
        fail("a shape of ", columns, " x ", rows, " cells is out of range: each side may have 1 to ", most);
    Shape shape;
    for (int row = 0; row <= rows; ++row) {
        for (int column = 0; column <= columns; ++column) {
            const Vector2f uv(to_float(column) / to_float(columns), to_float(row) / to_float(rows));
            const SurfacePoint point = point_at(uv);
            shape.positions.push_back(point.position);
            shape.normals.push_back(point.normal);
            shape.uvs.push_back(uv);
        }
    }
    // At a pole two corners of a cell are one point, and one of its triangles is left out.
    const auto add_triangle = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        const auto& at = shape.positions;
        if (at[a] != at[b] && at[b] != at[c] && at[c] != at[a]) shape.indices.insert(shape.indices.end(), {a, b, c});
    };
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const std::uint32_t upper = row * (columns + 1) + column, lower = upper + columns + 1;
            add_triangle(upper, lower, lower + 1);
            add_triangle(upper, lower + 1, upper + 1);
        }
    }
    return with_tangents(std::move(shape));
}

Shape quad(float width, float height) { return rectangle(Vector3f::Zero(), {width, 0, 0}, {0, height, 0}); }

Shape plane(float size, int cells) { return rectangle(Vector3f::Zero(), {size, 0, 0}, {0, 0, -size}, cells); }

Shape box(const Vector3f& size) {
    const Vector3f x(size.x(), 0, 0), y(0, size.y(), 0), z(0, 0, size.z());
    Shape shape;
    for (const float side : {1.0F, -1.0F}) {
        append(shape, rectangle(x * side / 2, -z * side, y));
        append(shape, rectangle(y * side / 2, x, -z * side));
        append(shape, rectangle(z * side / 2, x * side, y));
    }
    return shape;
}

Shape sphere(float radius, int segments) {
    return lathe(segments, max(segments / 2, 2), [&](float v) {
        const Vector2f normal = on_circle(v / 2).reverse();
        return OutlinePoint{normal * radius, normal};
    });
}

Shape torus(float radius, float tube_radius, int segments) {
    return lathe(segments, max(segments / 2, 3), [&](float v) {
        const Vector2f normal = on_circle(v).reverse();
        return OutlinePoint{Vector2f(radius, 0) + normal * tube_radius, normal};
    });
}

Shape cylinder(float radius, float height, int segments) {
    return lathe_corners(segments, {{0, height / 2}, {radius, height / 2}, {radius, -height / 2}, {0, -height / 2}});
}

Shape cone(float radius, float height, int segments) {
    return lathe_corners(segments, {{0, height / 2}, {radius, -height / 2}, {0, -height / 2}});
}

Shape screen_triangle(Convention convention) {
    Shape shape{.positions = {{-1, -1, 0}, {3, -1, 0}, {-1, 3, 0}}, .indices = {0, 1, 2}, .name = "screen"};
    if (convention == Convention::vulkan) shape.indices = {0, 2, 1};
    const float down = convention == Convention::direct3d ? -0.5F : 0.5F;
    for (const Vector3f& position : shape.positions)
        shape.uvs.emplace_back(0.5F + 0.5F * position.x(), 0.5F + down * position.y());
    return shape;
}

}  // namespace glassbox::shapes
