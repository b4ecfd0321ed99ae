// Geometry while it can still be edited. A Shape converts to a Mesh, with the attributes of StandardVertex.
#pragma once

#include "pipeline/mesh.hpp"
#include "pipeline/shading/transforms.hpp"

namespace glassbox {

/// What a vertex shader can read from any Shape. Attributes go by their order, so a struct with only the first
/// few of these fields will do as well. uv (0, 0) is a picture's top left, and front faces are counter-clockwise.
template <class Real = float>
struct StandardVertex {
    Vec3<Real> position, normal;
    Vec2<Real> uv;
    /// Along +u. w is -1 where the texture is mirrored: see apply_normal_map().
    Vec4<Real> tangent;
    Vec4<Real> color;
    Vec2<Real> uv1;
};

enum StandardLocation : std::uint8_t {
    position_location,
    normal_location,
    uv_location,
    tangent_location,
    color_location,
    uv1_location,
};

struct Shape {
    std::vector<Vector3f> positions = {};
    /// Each of these has an element for every position, or none. One that is empty becomes an attribute of a single
    /// instance, which takes no memory: white for `colors`.
    std::vector<Vector3f> normals = {};
    std::vector<Vector2f> uvs = {};
    std::vector<Vector4f> tangents = {}, colors = {};
    std::vector<Vector2f> uvs1 = {};
    /// If there are none, the vertices are taken in order.
    std::vector<std::uint32_t> indices = {};
    /// A list of points, lines or triangles.
    Topology topology = Topology::triangle_list;
    std::string name = {};

    /// This copies the data, so keep the Mesh if it is drawn more than once.
    operator Mesh() const;
};

Shape transformed(Shape shape, const Matrix4f& transform);
/// Adds `part` to `whole`, which must have the same topology.
void append(Shape& whole, Shape part);

/// Gives each triangle vertices of its own, with its normal.
Shape with_flat_normals(Shape shape);
/// Gives each vertex the mean normal of the triangles that meet at its position, each weighted by its angle there.
Shape with_smooth_normals(Shape shape);
/// Tangents by MikkTSpace's rules, which the makers of normal maps assume, from `uvs` (set 0) or `uvs1`.
/// A vertex on the seam of a mirrored texture is split in two. The shape needs its normals.
Shape with_tangents(Shape shape, int uv_set = 0);

/// Calls visit(position) for each finite value of a mesh's attribute 0.
template <class Visit>
void for_each_position(const Mesh& mesh, const Visit& visit) {
    const Attribute* positions = mesh ? mesh.attribute(position_location) : nullptr;
    if (positions == nullptr) return;
    for (std::size_t vertex = 0, count = positions->count(); vertex < count; ++vertex) {
        const std::uint32_t* words = &positions->words[vertex * positions->components];
        const Vector3f position =
            make_vector<3>([&](int i) { return i < positions->components ? as_float(words[i]) : 0; });
        if (is_finite(position.sum())) visit(position);
    }
}
Eigen::AlignedBox3f bounds_of(const Mesh& mesh);
/// The box around a box that has been moved.
Eigen::AlignedBox3f transformed(const Eigen::AlignedBox3f& box, const Matrix4f& transform);

}  // namespace glassbox
