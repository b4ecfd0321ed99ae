#include "pipeline/shading/transforms.hpp"

#include "raster/error.hpp"

namespace glassbox {
namespace {

/// The z of normalized device coordinates at the near and at the far plane.
DepthRange device_z_range(Convention convention, ZOrder order) {
    const float low = convention == Convention::opengl ? -1.0F : 0.0F;
    return order == ZOrder::reversed ? DepthRange{1, low} : DepthRange{low, 1};
}

/// Vulkan alone shows +y at the bottom of the picture.
float device_up(Convention convention) { return convention == Convention::vulkan ? -1.0F : 1.0F; }

}  // namespace

Matrix4f translation(const Vector3f& offset) {
    Matrix4f matrix = Matrix4f::Identity();
    matrix.topRightCorner<3, 1>() = offset;
    return matrix;
}

Matrix4f scaling(const Vector3f& factors) { return vec4(factors, 1).asDiagonal(); }
Matrix4f scaling(float factor) { return scaling(Vector3f::Constant(factor)); }

Matrix4f rotation(float angle, const Vector3f& axis) {
    if (!(axis.norm() > 0)) fail("rotation: the axis (", axis.transpose(), ") has no direction");
    // Rodrigues: the part of a vector along the axis stays, and the rest turns in its plane.
    const Vector3f k = normalize(axis);
    const float sine = math::sin(angle), cosine = math::cos(angle);
    Matrix4f matrix = Matrix4f::Identity();
    for (int i = 0; i < 3; ++i) {
        const Vector3f v = Vector3f::Unit(i), along = k * k.dot(v);
        matrix.col(i).head<3>() = along + (v - along) * cosine + k.cross(v) * sine;
    }
    return matrix;
}

Matrix4f look_at(const Vector3f& eye, const Vector3f& target, const Vector3f& up) {
    const Vector3f back = normalize(eye - target);
    if (!back.allFinite())
        fail("look_at: no direction leads from the eye (", eye.transpose(), ") to the target (", target.transpose(),
             ")");
    Vector3f right = up.cross(back);
    if (!(right.norm() > 1e-5F * up.norm()))
        right = Vector3f(abs(back.z()) < 0.9F ? -Vector3f::UnitZ() : Vector3f(Vector3f::UnitY())).cross(back);
    right = normalize(right);

    Matrix4f turn = Matrix4f::Identity();
    turn.topLeftCorner<3, 3>() << right.transpose(), back.cross(right).transpose(), back.transpose();
    return turn * translation(-eye);
}

Matrix4f perspective(float vertical_fov, float aspect, float near, float far, Convention convention, ZOrder order) {
    if (!(vertical_fov > 0 && vertical_fov < pi)) {
        fail("perspective: the field of view is ", vertical_fov, ", but must be in radians, between 0 and pi",
             vertical_fov > 0 && vertical_fov < 180 ? join_text("; for degrees, write radians(", vertical_fov, ")")
                                                    : "");
    }
    if (!(aspect > 0 && aspect < infinity))
        fail("perspective: the aspect is ", aspect, ", but must be width / height, divided as floats");
    if (!(near > 0 && far > near)) {
        fail("perspective: near is ", near, " and far is ", far,
             ", but they are distances in front of the camera, with 0 < near < far");
    }
    // Device z is a + b / distance, with a and b chosen to give the right values at both planes.
    const DepthRange z = device_z_range(convention, order);
    const float stretch = (z.near - z.far) / (1 - near / far);
    const float a = z.far - stretch * (near / far), b = stretch * near;
    const float zoom = 1 / math::tan(vertical_fov / 2);
    return Matrix4f{{zoom / aspect, 0, 0, 0}, {0, zoom * device_up(convention), 0, 0}, {0, 0, -a, b}, {0, 0, -1, 0}};
}

Matrix4f orthographic(float left, float right, float bottom, float top, float near, float far, Convention convention,
                      ZOrder order) {
    const DepthRange z = device_z_range(convention, order);
    const Vector3f scale(2 / (right - left), 2 / (top - bottom) * device_up(convention),
                         (z.near - z.far) / (far - near));
    Matrix4f matrix =
        translation({0, 0, z.near}) * scaling(scale) * translation({-(left + right) / 2, -(bottom + top) / 2, near});
    if (!matrix.allFinite() || !(far > near)) {
        fail("orthographic: x from ", left, " to ", right, ", y from ", bottom, " to ", top, " and distance from ",
             near, " to ", far, " is no box; each side needs a finite length, and near < far");
    }
    return matrix;
}

Matrix3f normal_matrix(const Matrix4f& transform) {
    // Cofactors are the inverse transpose times the determinant, and exist even for an object squashed flat.
    Matrix3f m = transform.topLeftCorner<3, 3>();
    if (const float largest = m.cwiseAbs().maxCoeff(); largest > 0) m /= largest;
    Matrix3f cofactors;
    cofactors << m.col(1).cross(m.col(2)), m.col(2).cross(m.col(0)), m.col(0).cross(m.col(1));
    return mirrors(transform) ? Matrix3f(-cofactors) : cofactors;
}

bool mirrors(const Matrix4f& transform) { return transform.topLeftCorner<3, 3>().cast<double>().determinant() < 0; }

}  // namespace glassbox
