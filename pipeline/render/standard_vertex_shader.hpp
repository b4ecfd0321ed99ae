// The standard vertex shader for passes that are put together by hand, without a Scene.
#pragma once

#include "pipeline/render/draw_context.hpp"

namespace glassbox {

/// Takes a StandardVertex to StandardVaryings.
ShaderPointer standard_vertex_shader(const View& view, const Matrix4f& object_to_world);

}  // namespace glassbox
