#version 330 core
layout(location = 0) in ivec2 corner;
layout(location = 1) in uint code;
layout(std140, row_major) uniform Placement {
  mat2 turn;
  float weights[2];
};
out vec2 uv;
void main() {
  uv = vec2(corner) / 4.0 + 0.5;
  gl_Position = vec4(turn * vec2(corner) * weights[code > 3000000000u ? 1 : 0] * 0.4, 0.5, 1.0);
}
