// The matrices that take a vertex from its object to the world, to the camera's view, and to clip space.
// Spaces are right-handed with +Y up, a camera looks down -Z, and vectors are columns:
//     object_to_clip = perspective(...) * look_at(...) * translation(...) * rotation(...) * scaling(...)
// Angles are in radians. No C library maths is used, so the matrices have the same bits on every machine.
#pragma once

#include "pipeline/state.hpp"

namespace glassbox {

Matrix4f translation(const Vector3f& offset);
Matrix4f scaling(const Vector3f& factors);
Matrix4f scaling(float factor);
/// Counter-clockwise, seen from the tip of the axis.
Matrix4f rotation(float angle, const Vector3f& axis);

/// World to view, for a camera at `eye`. If it looks along `up`, some other direction is up in the picture.
Matrix4f look_at(const Vector3f& eye, const Vector3f& target, const Vector3f& up = Vector3f::UnitY());

/// Floats are densest near 0, and perspective crowds distant things together. Reversed Z lets the two cancel: depth
/// is 1 at the near plane and 0 at the far one, so clear to 0 and compare with `greater`.
enum class ZOrder : std::uint8_t { ordinary, reversed };

/// View to clip. The picture comes out upright in every convention. `far` may be infinite.
Matrix4f perspective(float vertical_fov, float aspect, float near, float far,
                     Convention convention = Convention::opengl, ZOrder order = ZOrder::ordinary);
/// `near` and `far` are distances along -Z here too, but may be negative.
Matrix4f orthographic(float left, float right, float bottom, float top, float near, float far,
                      Convention convention = Convention::opengl, ZOrder order = ZOrder::ordinary);

/// The inverse transpose, which keeps normals square to their surface under any scale. Normalize what it gives.
Matrix3f normal_matrix(const Matrix4f& transform);
/// Does it turn a right hand into a left one, and so reverse each triangle's winding?
bool mirrors(const Matrix4f& transform);

/// For a matrix whose bottom row is (0, 0, 0, 1).
template <Vector V>
GLASSBOX_INLINE Vec3<typename V::Scalar> transform_direction(const Matrix4f& matrix, const V& direction) {
    return matrix.topLeftCorner<3, 3>() * Vec3<typename V::Scalar>(direction);
}
template <Vector V>
GLASSBOX_INLINE Vec3<typename V::Scalar> transform_point(const Matrix4f& matrix, const V& point) {
    return transform_direction(matrix, point) + matrix.topRightCorner<3, 1>();
}

/// A uniform vector as a per-pixel one, for a function that wants Vec<Real>.
template <class Real, int size>
GLASSBOX_INLINE Vec<Real, size> broadcast(const Vec<float, size>& uniform) {
    return make_vector<size>([&](int i) { return Real(uniform(i)); });
}

/// A parameter of this type takes no part in deducing `Real`, so it accepts a float or an Eigen expression.
template <class T>
using Given = std::type_identity_t<T>;

/// Like normalize(), but a vector too short to have a direction gives `fallback`.
template <Vector V, Vector Fallback>
GLASSBOX_INLINE Vec3<typename V::Scalar> normalize_or(const V& expression, const Fallback& fallback) {
    using Real = typename V::Scalar;
    const Vec3<Real>& v = expression;
    const Real squared = v.dot(v);
    return select(squared > 1e-36F, Vec3<Real>(v * (1.0F / sqrt(squared))), fallback);
}

}  // namespace glassbox
