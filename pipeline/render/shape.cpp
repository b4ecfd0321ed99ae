#include "pipeline/render/shape.hpp"

#include <numeric>

#include "raster/error.hpp"

namespace glassbox {
namespace {

/// Calls visit(member, location, value where it is missing) for each array of vertex data.
template <class Visit>
void for_each_array(const Visit& visit) {
    visit(&Shape::positions, position_location, Vector3f(0, 0, 0));
    visit(&Shape::normals, normal_location, Vector3f(0, 0, 1));
    visit(&Shape::uvs, uv_location, Vector2f(0, 0));
    visit(&Shape::tangents, tangent_location, Vector4f(1, 0, 0, 1));
    visit(&Shape::colors, color_location, Vector4f(1, 1, 1, 1));
    visit(&Shape::uvs1, uv1_location, Vector2f(0, 0));
}

void check_sizes(const Shape& shape) {
    const std::size_t count = shape.positions.size();
    for_each_array([&](auto array, int location, const auto& /*missing*/) {
        if (const std::size_t size = (shape.*array).size(); size != 0 && size != count)
            fail("shape '", shape.name, "' has ", count, " positions, but ", size, " values of attribute ", location);
    });
    for (const std::uint32_t index : shape.indices)
        if (index >= count) fail("shape '", shape.name, "' has the index ", index, ", but only ", count, " vertices");
}

/// Writes out the indices that a shape without any implies.
Shape indexed(Shape shape) {
    if (!shape.indices.empty()) return shape;
    shape.indices.resize(shape.positions.size());
    std::iota(shape.indices.begin(), shape.indices.end(), 0U);
    return shape;
}

/// Vertex i of the result is vertex sources[i] of the shape.
void pick_vertices(Shape& shape, const std::vector<std::uint32_t>& sources) {
    for_each_array([&]<class T>(auto array, int /*location*/, const T& /*missing*/) {
        if ((shape.*array).empty()) return;
        std::vector<T> picked;
        picked.reserve(sources.size());
        for (const std::uint32_t source : sources) picked.push_back((shape.*array)[source]);
        shape.*array = std::move(picked);
    });
}

/// One corner of a triangle: where its index is, its vertex, and the next two vertices round the triangle.
struct Corner {
    std::size_t place;
    std::uint32_t vertex, next, last;
    /// Unit vectors along the two edges that leave it.
    Vector3f to_next, to_last;

    Vector3f face_normal() const { return normalize_or(to_next.cross(to_last), Vector3f::Zero()); }
    float angle() const { return math::acos(clamp(to_next.dot(to_last), -1.0F, 1.0F)); }
};

template <class Visit>
void for_each_corner(const Shape& shape, const Visit& visit) {
    check_sizes(shape);
    if (shape.topology != Topology::triangle_list) fail("shape '", shape.name, "' is not a list of triangles");
    for (std::size_t first = 0; first + 2 < shape.indices.size(); first += 3) {
        const std::uint32_t* triangle = &shape.indices[first];
        std::array<Vector3f, 3> edges;
        for (int i = 0; i < 3; ++i)
            edges[i] =
                normalize_or(shape.positions[triangle[(i + 1) % 3]] - shape.positions[triangle[i]], Vector3f::Zero());
        for (int i = 0; i < 3; ++i)
            visit(Corner{first + i, triangle[i], triangle[(i + 1) % 3], triangle[(i + 2) % 3], edges[i],
                         -edges[(i + 2) % 3]});
    }
}

/// For each vertex, the first that has the same key.
template <class KeyOf>
std::vector<std::uint32_t> weld(std::size_t count, const KeyOf& key_of) {
    std::vector<std::uint32_t> order(count), first(count);
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, {}, key_of);
    for (std::size_t i = 0; i < count; ++i)
        first[order[i]] = i > 0 && key_of(order[i]) == key_of(order[i - 1]) ? first[order[i - 1]] : order[i];
    return first;
}

/// Bits sort even where numbers are NaN. Adding 0 makes -0 the same as 0.
template <int size>
std::array<std::uint32_t, size> sortable(const Vec<float, size>& v) {
    std::array<std::uint32_t, size> bits;
    for (int i = 0; i < size; ++i) bits[i] = as_word(v(i) + 0.0F);
    return bits;
}

}  // namespace

Shape::operator Mesh() const {
    check_sizes(*this);
    MeshInfo info{.topology = topology, .name = name};
    if (!indices.empty()) info.indices = indices;
    for_each_array([&]<class T>(auto array, int location, const T& missing) {
        const bool given = !(this->*array).empty() || location == position_location;
        info.attributes.push_back(given ? make_attribute(location, this->*array)
                                        : make_attribute(location, std::vector<T>{missing}, StepMode::instance));
    });
    return Mesh(std::move(info));
}

Shape transformed(Shape shape, const Matrix4f& transform) {
    shape = indexed(std::move(shape));
    const Matrix3f for_normals = normal_matrix(transform);
    const bool mirrored = mirrors(transform);
    for (Vector3f& position : shape.positions) position = transform_point(transform, position);
    for (Vector3f& normal : shape.normals) normal = normalize_or(for_normals * normal, normal);
    for (Vector4f& tangent : shape.tangents) {
        const Vector3f along = tangent.head<3>();
        tangent =
            vec4(normalize_or(transform_direction(transform, along), along), mirrored ? -tangent.w() : tangent.w());
    }
    if (mirrored && shape.topology == Topology::triangle_list)
        for (std::size_t i = 0; i + 2 < shape.indices.size(); i += 3)
            std::swap(shape.indices[i + 1], shape.indices[i + 2]);
    return shape;
}

void append(Shape& whole, Shape part) {
    whole = indexed(std::move(whole));
    part = indexed(std::move(part));
    const std::size_t before = whole.positions.size(), after = before + part.positions.size();
    if (before == 0) whole.topology = part.topology;
    if (whole.topology != part.topology)
        fail("shape '", part.name, "' has another topology than the one that it joins");
    for_each_array([&](auto array, int /*location*/, const auto& missing) {
        auto& values = whole.*array;
        if (values.empty() && (part.*array).empty()) return;
        values.resize(before, missing);
        values.insert(values.end(), (part.*array).begin(), (part.*array).end());
        values.resize(after, missing);
    });
    for (const std::uint32_t index : part.indices) whole.indices.push_back(static_cast<std::uint32_t>(before) + index);
}

Shape with_flat_normals(Shape shape) {
    shape = indexed(std::move(shape));
    std::vector<Vector3f> normals(shape.indices.size(), Vector3f::UnitZ());
    for_each_corner(shape, [&](const Corner& corner) {
        normals[corner.place] = normalize_or(corner.face_normal(), Vector3f::UnitZ());
    });
    shape.normals = {};
    shape.tangents = {};
    pick_vertices(shape, shape.indices);
    std::iota(shape.indices.begin(), shape.indices.end(), 0U);
    shape.normals = std::move(normals);
    return shape;
}

Shape with_smooth_normals(Shape shape) {
    shape = indexed(std::move(shape));
    const std::size_t count = shape.positions.size();
    const std::vector<std::uint32_t> first = weld(count, [&](std::uint32_t i) { return sortable(shape.positions[i]); });
    std::vector<Vector3f> sums(count, Vector3f::Zero());
    for_each_corner(shape,
                    [&](const Corner& corner) { sums[first[corner.vertex]] += corner.face_normal() * corner.angle(); });
    shape.normals.resize(count);
    for (std::size_t i = 0; i < count; ++i) shape.normals[i] = normalize_or(sums[first[i]], Vector3f::UnitZ());
    shape.tangents = {};
    return shape;
}

Shape with_tangents(Shape shape, int uv_set) {
    shape = indexed(std::move(shape));
    const std::vector<Vector2f>& uvs = uv_set == 0 ? shape.uvs : shape.uvs1;
    const std::size_t count = shape.positions.size();
    if (uvs.size() != count || shape.normals.size() != count)
        fail("shape '", shape.name, "' needs normals and texture coordinates before it can have tangents");
    const std::vector<std::uint32_t> first = weld(count, [&](std::uint32_t i) {
        return std::tuple(sortable(shape.positions[i]), sortable(shape.normals[i]), sortable(uvs[i]));
    });

    // Each vertex keeps two sums: one for triangles whose texture is mirrored, and one for the others.
    std::vector<std::array<Vector3f, 2>> sums(count, {Vector3f::Zero(), Vector3f::Zero()});
    std::vector<bool> mirrored(shape.indices.size());
    for_each_corner(shape, [&](const Corner& corner) {
        const Vector3f& here = shape.positions[corner.vertex];
        const Vector2f step1 = uvs[corner.next] - uvs[corner.vertex], step2 = uvs[corner.last] - uvs[corner.vertex];
        const float area = step1.x() * step2.y() - step2.x() * step1.y();  // negative as a rule, since v runs down
        const Vector3f along_u =
            ((shape.positions[corner.next] - here) * step2.y() - (shape.positions[corner.last] - here) * step1.y()) /
            area;
        const Vector3f& normal = shape.normals[corner.vertex];
        mirrored[corner.place] = area > 0;
        if (!along_u.allFinite()) return;
        sums[first[corner.vertex]][area > 0 ? 1 : 0] +=
            normalize_or(along_u - normal * normal.dot(along_u), Vector3f::Zero()) * corner.angle();
    });

    std::vector<std::array<std::uint32_t, 2>> renumbered(count, {restart_index, restart_index});
    std::vector<std::uint32_t> sources;
    std::vector<Vector4f> tangents;
    for (std::size_t place = 0; place < shape.indices.size(); ++place) {
        const std::uint32_t vertex = shape.indices[place];
        const int side = mirrored[place] ? 1 : 0;
        if (renumbered[vertex][side] == restart_index) {
            renumbered[vertex][side] = static_cast<std::uint32_t>(sources.size());
            sources.push_back(vertex);
            tangents.push_back(vec4(normalize_or(sums[first[vertex]][side], Vector3f::Zero()), side == 1 ? -1 : 1));
        }
        shape.indices[place] = renumbered[vertex][side];
    }
    pick_vertices(shape, sources);
    shape.tangents = std::move(tangents);
    return shape;
}

Eigen::AlignedBox3f bounds_of(const Mesh& mesh) {
    Eigen::AlignedBox3f box;
    for_each_position(mesh, [&](const Vector3f& position) { box.extend(position); });
    return box;
}

Eigen::AlignedBox3f transformed(const Eigen::AlignedBox3f& box, const Matrix4f& transform) {
    if (box.isEmpty()) return box;
    const Vector3f center = transform_point(transform, box.center());
    const Vector3f reach = transform.topLeftCorner<3, 3>().cwiseAbs() * (box.sizes() / 2);
    return {center - reach, center + reach};
}

}  // namespace glassbox
