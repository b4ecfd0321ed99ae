#include "pipeline/render/standard_vertex_shader.hpp"

namespace glassbox {

ShaderPointer standard_vertex_shader(const View& view, const Matrix4f& object_to_world) {
    return standard_vertex_shader(DrawContext{{view}, {}, {}, object_to_world});
}

}  // namespace glassbox
