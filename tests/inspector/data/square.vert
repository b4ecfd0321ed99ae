#version 330 core
layout(location = 0) in vec2 position;
uniform float size;
uniform float depth;
out vec2 uv;

void main() {
    uv = position * 0.5 + 0.5;
    gl_Position = vec4(position * size, depth * 2.0 - 1.0, 1.0);
}
