// The one pair of shaders with which glassbox draws the interface, and the meshes shown in it.
#pragma once

#include "pipeline/program.hpp"

namespace glassbox::inspector {

template <class Real = float>
struct TintedVertex {
    Vec3<Real> position;
    Vec4<Real> color;
    Vec2<Real> uv;
};

/// Gives each pixel the vertices' colour, times the texture's if there is one.
Program tint_program(const Matrix4f& to_clip, const Texture* texture = nullptr);

}  // namespace glassbox::inspector
