// The frame around each line of instructions.txt, which is put in the place of CASES.
#version 450
uniform sampler2D operands, plain;
uniform sampler2DArray layers;
uniform samplerCube cube;
uniform samplerCubeArray cubes;
uniform sampler2DMS samples;
uniform sampler2DShadow shadow;
uniform sampler2DArrayShadow shadow_layers;
uniform samplerCubeShadow shadow_cube;
in vec2 uv;
out vec4 r;

vec4 operand(int n) { return texelFetch(operands, ivec2(gl_FragCoord.x, int(gl_FragCoord.y) * 8 + n), 0); }
uvec4 random_bits(int n) { return floatBitsToUint(operand(n)) << 16 ^ floatBitsToUint(operand(n + 1)) >> 7 & 0xffffu; }
vec4 bits(uvec4 x) { return vec4(x % 65521u); }
vec4 bits(ivec4 x) { return bits(uvec4(x)); }
// Away from the edges between the footprints of a gather.
vec2 centred(vec2 at) { return (floor(at * 16.0) + 0.25) / 16.0; }

void main() {
    vec4 a = operand(0), b = operand(1), c = operand(2);
    uvec4 u = random_bits(3) ^ random_bits(0) << 9, v = random_bits(5) ^ random_bits(1) << 9;
    ivec4 i = ivec4(u), j = ivec4(v), k = ivec4(abs(operand(7)) * 31.99);
    vec3 direction = vec3(uv - 0.5, 0.7);
    r = vec4(0);
    CASES
}
