#version 300 es
precision highp float;
centroid in vec4 color;
uniform vec4 tint;
out vec4 result;
void main() { result = color * tint; }
