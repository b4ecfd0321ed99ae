#version 330 core
in vec2 uv;
uniform vec4 tint;
uniform int rounds;
uniform sampler2D paper;
out vec4 color;

void main() {
    vec4 dyed = texture(paper, uv) * tint;
    for (int i = 0; i < rounds; ++i) dyed.a = 1.0 + 0.001 * sin(dyed.a + uv.x);
    color = dyed;
}
