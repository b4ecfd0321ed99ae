#pragma once

#include "pipeline/shading/transforms.hpp"

namespace glassbox::inspector {

/// A camera that the mouse moves around a point, with +Y up. A `drag` is in heights of the picture, y down.
struct OrbitCamera {
    Vector3f eye = {0, 0, 5}, target = Vector3f::Zero();

    Matrix4f world_to_view() const { return look_at(eye, target); }

    /// Stops short of straight above and straight below.
    void orbit(const Vector2f& drag);
    void pan(const Vector2f& drag);
    /// In notches of the wheel; forwards is closer.
    void zoom(float notches);

    bool operator==(const OrbitCamera&) const = default;
};

}  // namespace glassbox::inspector
