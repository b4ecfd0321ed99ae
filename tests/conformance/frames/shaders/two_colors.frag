#version 330 core
in vec4 color;
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;
void main() {
  first = color;
  second = 1.0 - color.gbar;
}
