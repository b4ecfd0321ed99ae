// Simple shapes, centred on the origin with +Y up. Each has normals, texture coordinates and tangents.
#pragma once

#include <functional>

#include "pipeline/render/shape.hpp"

namespace glassbox::shapes {

/// A grid of columns x rows cells, bent by a function of uv. Seen from the front, u runs right and v down.
struct SurfacePoint {
    Vector3f position, normal;
};
Shape parametric(int columns, int rows, const std::function<SurfacePoint(const Vector2f& uv)>& point_at);

/// Upright, facing +Z.
Shape quad(float width = 1, float height = 1);
/// Level, facing +Y, with `cells` squares along each side.
Shape plane(float size = 1, int cells = 1);
/// Each face shows the whole texture.
Shape box(const Vector3f& size = Vector3f::Ones());
/// `segments` is the number of steps round the Y axis.
Shape sphere(float radius = 0.5F, int segments = 48);
Shape torus(float radius = 0.5F, float tube_radius = 0.2F, int segments = 48);
Shape cylinder(float radius = 0.5F, float height = 1, int segments = 48);
Shape cone(float radius = 0.5F, float height = 1, int segments = 48);

/// One triangle that covers the screen, its positions already in clip space. In that convention, uv is the
/// coordinate at which a texture of the target's size has the same pixel.
Shape screen_triangle(Convention convention = Convention::opengl);

}  // namespace glassbox::shapes
