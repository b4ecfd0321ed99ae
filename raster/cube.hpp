// Cube maps: from a direction to a face and a place on it, and back.
#pragma once

#include "raster/vector.hpp"

namespace glassbox {

/// The face that a direction points at. Ties go to z, then y.
template <class Real>
struct CubeFace {
    MaskOf<Real> on_z, on_y, negative;

    explicit CubeFace(const Vec3<Real>& direction) {
        const Vec3<Real> size = abs(direction);
        on_z = size.z() >= size.x() && size.z() >= size.y();
        on_y = !on_z && size.y() >= size.x();
        negative = select(on_z, direction.z(), select(on_y, direction.y(), direction.x())) < 0.0F;
    }

    /// +X -X +Y -Y +Z -Z.
    IntOf<Real> layer() const { return select(on_z, 4, select(on_y, 2, 0)) + select(negative, 1, 0); }

    /// A vector in the face's own axes: along its rows, down its columns, and out through it.
    Vec3<Real> to_face(const Vec3<Real>& v) const {
        return {select(on_z, signed_as_face(v.x()), select(on_y, v.x(), -signed_as_face(v.z()))),
                select(on_y, signed_as_face(v.z()), -v.y()),
                signed_as_face(select(on_z, v.z(), select(on_y, v.y(), v.x())))};
    }
    Vec3<Real> from_face(const Vec3<Real>& v) const {
        return {select(on_z, signed_as_face(v.x()), select(on_y, v.x(), signed_as_face(v.z()))),
                select(on_y, signed_as_face(v.z()), -v.y()),
                select(on_z, signed_as_face(v.z()), select(on_y, signed_as_face(v.y()), -signed_as_face(v.x())))};
    }

    Vec2<Real> coordinate(const Vec3<Real>& direction) const {
        const Vec3<Real> p = to_face(direction);
        return {0.5F * p.x() / p.z() + 0.5F, 0.5F * p.y() / p.z() + 0.5F};
    }
    /// How coordinate() changes with the direction, by the quotient rule.
    Vec2<Real> gradient(const Vec3<Real>& direction, const Vec3<Real>& change) const {
        const Vec3<Real> p = to_face(direction), d = to_face(change);
        const Real scale = 0.5F / p.z(), outwards = d.z() / p.z();
        return {(d.x() - p.x() * outwards) * scale, (d.y() - p.y() * outwards) * scale};
    }

private:
    Real signed_as_face(const Real& x) const { return select(negative, -x, x); }
};

template <class Real>
struct CubeTexel {
    IntOf<Real> x, y, face;
};

/// Filtering is seamless: a texel one step off the side of a face is the nearest one on the next face.
template <class Real>
CubeTexel<Real> wrap_around_cube(const CubeFace<Real>& face, const IntOf<Real>& x, const IntOf<Real>& y,
                                 const IntOf<Real>& size) {
    // In half texels from the cube's centre, where every texel's centre has whole coordinates.
    const Vec3<Real> direction =
        face.from_face({to_float(2 * x + 1 - size), to_float(2 * y + 1 - size), to_float(size)});
    const CubeFace<Real> next(direction);
    const Vec3<Real> p = next.to_face(direction);
    const auto index = [&](const Real& half_texels) {
        return clamp((truncate_to_int(half_texels) + size) >> 1, 0, size - 1);
    };
    return {index(p.x()), index(p.y()), next.layer()};
}

}  // namespace glassbox
