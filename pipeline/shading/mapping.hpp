// Laying textures on surfaces and on directions.
#pragma once

#include "pipeline/shading/transforms.hpp"

namespace glassbox {

/// Unity's TRANSFORM_TEX.
template <class Real>
GLASSBOX_INLINE Vec2<Real> tile_and_offset(const Vec2<Real>& uv, const Vector2f& tiling, const Vector2f& offset) {
    return uv.cwiseProduct(tiling) + offset;
}

/// KHR_texture_transform: tiling, then rotation, then offset. Without rotation it is tile_and_offset().
template <class Real>
GLASSBOX_INLINE Vec2<Real> transform_uv(const Vec2<Real>& uv, const Vector2f& tiling, const Vector2f& offset,
                                        float angle) {
    if (angle == 0) return tile_and_offset(uv, tiling, offset);
    const float sine = math::sin(angle), cosine = math::cos(angle);
    const Vec2<Real> tiled = uv.cwiseProduct(tiling);
    return {tiled.x() * cosine + tiled.y() * sine + offset.x(), tiled.y() * cosine - tiled.x() * sine + offset.y()};
}

/// A normal map's texel as a direction: +X is right in the texture, +Y up, and +Z out of the surface.
template <class Real>
GLASSBOX_INLINE Vec3<Real> unpack_normal(const Vec4<Real>& texel, float bumpiness = 1) {
    return {(texel.x() * 2.0F - 1.0F) * bumpiness, (texel.y() * 2.0F - 1.0F) * bumpiness, texel.z() * 2.0F - 1.0F};
}

/// Takes that direction to the space of `normal` and `tangent`. The tangent's w is -1 where the texture is mirrored.
template <class Real>
GLASSBOX_INLINE Vec3<Real> apply_normal_map(const Vec3<Real>& mapped, const Given<Vec3<Real>>& normal,
                                            const Given<Vec4<Real>>& tangent) {
    const Vec3<Real> right = tangent.template head<3>();
    const Vec3<Real> up = normal.cross(right) * tangent.w();
    return normalize_or(right * mapped.x() + up * mapped.y() + normal * mapped.z(), normal);
}

/// The lower half of an octahedron, folded out over the corners of the square that the upper half leaves free.
template <class Real>
GLASSBOX_INLINE Vec2<Real> fold_octahedron(const Real& x, const Real& y, const MaskOf<Real>& lower) {
    const Vec2<Real> folded((1.0F - abs(y)) * select(x < 0.0F, -1.0F, 1.0F),
                            (1.0F - abs(x)) * select(y < 0.0F, -1.0F, 1.0F));
    return select(lower, folded, Vec2<Real>(x, y));
}

/// Any direction as two numbers from -1 to 1, and back (Cigolle et al. 2014). G-buffers keep normals so.
template <class Real>
GLASSBOX_INLINE Vec2<Real> encode_octahedral(const Vec3<Real>& direction) {
    const Real scale = 1.0F / (abs(direction.x()) + abs(direction.y()) + abs(direction.z()));
    return fold_octahedron<Real>(direction.x() * scale, direction.y() * scale, direction.z() < 0.0F);
}
template <class Real>
GLASSBOX_INLINE Vec3<Real> decode_octahedral(const Vec2<Real>& encoded) {
    const Real z = 1.0F - abs(encoded.x()) - abs(encoded.y());
    const Vec2<Real> flat = fold_octahedron<Real>(encoded.x(), encoded.y(), z < 0.0F);
    return normalize(Vec3<Real>(flat.x(), flat.y(), z));
}

/// Between directions and a panorama whose first row is straight up and whose middle lies along -Z.
template <class Real>
GLASSBOX_INLINE Vec2<Real> equirectangular_uv(const Vec3<Real>& direction) {
    const Real level = sqrt(direction.x() * direction.x() + direction.z() * direction.z());
    return {math::atan2(direction.x(), -direction.z()) * (0.5F / pi) + 0.5F,
            math::atan2(level, direction.y()) * (1 / pi)};
}
template <class Real>
GLASSBOX_INLINE Vec3<Real> equirectangular_direction(const Vec2<Real>& uv) {
    const Real around = (uv.x() - 0.5F) * (2 * pi), down = uv.y() * pi, level = math::sin(down);
    return {math::sin(around) * level, math::cos(down), -math::cos(around) * level};
}

/// Takes a direction to the view of a camera that faces +X, -X, +Y, -Y, +Z or -Z, turned as a cube map's face is:
/// x grows with the face's u, and y against its v. These are mirror images, since a cube map is seen from outside.
inline Matrix3f cube_face_view(int face) {
    const float sign = face % 2 == 0 ? 1.0F : -1.0F;
    if (face < 2) return Matrix3f{{0, 0, -sign}, {0, 1, 0}, {-sign, 0, 0}};
    if (face < 4) return Matrix3f{{1, 0, 0}, {0, 0, -sign}, {0, -sign, 0}};
    return Matrix3f{{sign, 0, 0}, {0, 1, 0}, {0, 0, -sign}};
}

}  // namespace glassbox
