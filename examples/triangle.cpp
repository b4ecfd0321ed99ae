// One triangle, from three vertices to a PNG.
#include <glassbox/glassbox.hpp>

#include "examples/harness/harness.hpp"

using namespace glassbox;

// What the mesh holds for each vertex.
struct Vertex {
    Vector3f position;
    Vector3f color;
};

// What the vertex shader hands on. The rasterizer places the triangle by `position`, and interpolates the rest.
struct Varyings {
    Vector4f position;
    Vector3f color;
};

// Runs once for each vertex. These positions are in clip space already: -1 to 1 spans the picture.
struct VertexShader {
    Varyings operator()(const Vertex& in) const {
        const Vector4f clip_position = in.position.homogeneous();
        return {clip_position, in.color};
    }
};

// Runs once for each pixel that the triangle covers.
struct FragmentShader {
    Vector4f operator()(const Varyings& in) const {
        const float alpha = 1;
        return vec4(in.color, alpha);
    }
};

int main(int argc, char** argv) {
    const std::vector<Vertex> vertices = {
        {.position = {-0.8, -0.7, 0}, .color = {1, 0, 0}},
        {.position = {0.8, -0.7, 0}, .color = {0, 1, 0}},
        {.position = {0, 0.8, 0}, .color = {0, 0, 1}},
    };
    const Draw triangle{.mesh = vertices, .program = {VertexShader{}, FragmentShader{}}};

    const Image picture(Format::rgba8unorm_srgb, 256, 256);
    const Vector4f background(0.01, 0.01, 0.02, 1);
    const Pass pass{.color = {{.image = picture, .clear = background}}, .draws = {triangle}};
    if (argc > 1) return run_example(argc, argv, pass);  // --explain X,Y and the other options

    render(pass);
    save_png(picture, "triangle.png");
    return 0;
}
