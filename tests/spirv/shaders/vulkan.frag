#version 450
layout(set = 1, binding = 0) uniform Block { vec4 tint; mat3x2 skew; } block;
layout(set = 0, binding = 0) uniform texture2D picture;
layout(set = 0, binding = 1) uniform sampler smooth_sampler;
layout(location = 2) in vec4 into_fragment;
layout(location = 0) out vec4 result;
void main() {
    result = 0.4 * textureLod(sampler2D(picture, smooth_sampler), block.skew * into_fragment.rgb, 0.0);
    result += 0.5 * into_fragment * block.tint + 0.03 * (gl_PrimitiveID % 4);
    gl_FragDepth = 0.5 * gl_FragCoord.z + 0.3 * into_fragment.r;
}
