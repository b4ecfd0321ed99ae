#include "pipeline/io/obj.hpp"
#include "raster/error.hpp"

namespace glassbox::obj {
namespace {

using Point = Eigen::Vector2d;

constexpr std::size_t max_concave_corners = 4096;

/// Positive if the way from a through b to c turns left.
double turn(const Point& a, const Point& b, const Point& c) {
    return (b.x() - a.x()) * (c.y() - a.y()) - (b.y() - a.y()) * (c.x() - a.x());
}

/// Drops the axis that the polygon faces most, and leaves it counter-clockwise.
std::vector<Point> flattened(std::span<const Vector3f> corners) {
    const auto from_first = [&](std::size_t i) { return Eigen::Vector3d((corners[i] - corners[0]).cast<double>()); };
    Eigen::Vector3d area = Eigen::Vector3d::Zero();
    for (std::size_t i = 2; i < corners.size(); ++i) area += from_first(i - 1).cross(from_first(i));
    int axis = 0;
    area.cwiseAbs().maxCoeff(&axis);
    std::vector<Point> points;
    for (const Vector3f& corner : corners)
        points.emplace_back(corner((axis + 1) % 3), corner((axis + 2) % 3) * (area(axis) < 0 ? -1.0F : 1.0F));
    return points;
}

}  // namespace

std::vector<std::uint32_t> triangulate(std::span<const Vector3f> corners) {
    const std::vector<Point> points = flattened(corners);
    const auto count = static_cast<std::uint32_t>(points.size());
    std::vector<std::uint32_t> next(count), previous(count), dents, triangles;
    for (std::uint32_t i = 0; i < count; ++i) {
        next[i] = (i + 1) % count;
        previous[i] = (i + count - 1) % count;
        if (turn(points[previous[i]], points[i], points[next[i]]) < 0) dents.push_back(i);
    }
    if (!dents.empty() && count > max_concave_corners)
        fail("a concave face has ", count, " corners; the limit is ", max_concave_corners);

    // Ear clipping (Meisters 1975): a corner can be cut off if it bulges, and no dent reaches into its triangle.
    const auto is_ear = [&](std::uint32_t tip) {
        const Point &a = points[previous[tip]], &b = points[tip], &c = points[next[tip]];
        return turn(a, b, c) >= 0 && std::ranges::none_of(dents, [&](std::uint32_t dent) {
                   const Point& p = points[dent];
                   return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
               });
    };
    // A polygon that crosses itself can run out of ears. What is left of it then becomes a fan.
    bool stuck = dents.empty();
    for (std::uint32_t tip = 1, left = count, misses = 0; left >= 3; tip = next[tip]) {
        if (!stuck && !is_ear(tip)) {
            stuck = ++misses > left;
            continue;
        }
        triangles.insert(triangles.end(), {previous[tip], tip, next[tip]});
        next[previous[tip]] = next[tip];
        previous[next[tip]] = previous[tip];
        std::erase(dents, tip);
        misses = 0;
        --left;
    }
    return triangles;
}

}  // namespace glassbox::obj
