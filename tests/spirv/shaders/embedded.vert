#version 300 es
layout(location = 0) in vec4 position;
layout(location = 1) in lowp vec4 paint;
uniform highp mat4 transform;
centroid out vec4 color;
void main() {
    color = paint;
    gl_Position = transform * position;
}
