#include "tools/inspector/orbit_camera.hpp"

namespace glassbox::inspector {

void OrbitCamera::orbit(const Vector2f& drag) {
    constexpr float highest = radians(89);
    const Vector3f arm = eye - target, right = world_to_view().row(0).head<3>();
    const float elevation = math::asin(clamp(arm.y() / arm.norm(), -1.0F, 1.0F));
    const float rise = clamp(elevation + drag.y() * pi, -highest, highest) - elevation;
    eye = target + transform_direction(rotation(-drag.x() * pi, Vector3f::UnitY()) * rotation(-rise, right), arm);
}

void OrbitCamera::pan(const Vector2f& drag) {
    // With a lens of 45 degrees, what is as far away as the target then follows the pointer.
    const float height = (eye - target).norm() * 2 * math::tan(radians(22.5F));
    const Vector3f shift =
        world_to_view().topLeftCorner<3, 3>().transpose() * Vector3f(-drag.x(), drag.y(), 0) * height;
    eye += shift;
    target += shift;
}

void OrbitCamera::zoom(float notches) {
    const Vector3f arm = (eye - target) * math::pow(0.88F, notches);
    // Floats must still tell the eye from the target.
    if (arm.norm() > max(1e-5F * target.norm(), 1e-9F) && arm.norm() < 1e12F) eye = target + arm;
}

}  // namespace glassbox::inspector
