#version 330 core
in vec2 uv;
uniform sampler2DArray layers;
uniform sampler2D ramp;
uniform bool lit;
out vec4 result;
void main() { result = vec4(texture(ramp, uv).rg, lit ? texture(layers, vec3(uv, 2.0)).b : 0.0, 1.0); }
