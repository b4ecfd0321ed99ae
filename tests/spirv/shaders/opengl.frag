// What tutorials do and Vulkan forbids: a uniform bool, an initialiser, and a sampler in a struct.
#version 330 core
struct Material { sampler2D picture; float shine; bool dull; };
uniform Material material;
uniform bool tinted = true;
layout(std140) uniform Shared { vec4 tint; layout(row_major) mat3x2 skew; };
in float shades[2];
in mat2 turn;
in Surface { vec4 paint; noperspective vec2 screen; flat int id; } surface;
out vec4 result;
vec4 look(Material m, vec2 uv) { return m.dull ? vec4(0) : textureLod(m.picture, uv, 0.0) * m.shine; }
void main() {
    result = surface.paint * (tinted ? tint : vec4(1)) * 0.6 + look(material, skew * surface.paint.rgb);
    result.rg += 0.1 * turn * surface.screen;
    result.b += 0.2 * shades[surface.id & 1] + (gl_FrontFacing ? 0.1 * gl_FragCoord.z : 0.1 * gl_FragCoord.w);
}
