#version 330 core
in vec4 color;
uniform sampler2DShadow map;
out vec4 result;
void main() { result = vec4(texture(map, color.xyz), color.xy, 1.0); }
