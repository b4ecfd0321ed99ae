// All three stages in one file, with varyings in different orders.
cbuffer Constants : register(b0) { float4x4 transform; float3x2 skew; float gains[3]; };
float4 tint;
Texture2D picture : register(t0);
SamplerState smooth_sampler : register(s0);

struct Corner { float4 position : SV_Position; float4 paint : COLOR; };
struct Grown { float2 uv : TEXCOORD0; float4 position : SV_Position; nointerpolation uint id : ID; float4 paint : COLOR; };
struct Pixel { float4 paint : COLOR0; nointerpolation uint id : ID; float2 uv : TEXCOORD; float4 position : SV_Position; };

Corner VSMain(float4 position : POSITION, float4 paint : COLOR, uint id : SV_VertexID) {
    Corner corner;
    corner.position = mul(transform, position);
    corner.paint = paint * gains[id % 3];
    return corner;
}

[maxvertexcount(3)]
void GSMain(triangle Corner corners[3], uint id : SV_PrimitiveID, inout TriangleStream<Grown> stream) {
    for (int i = 0; i < 3; ++i) {
        Grown grown;
        grown.position = corners[i].position;
        grown.paint = corners[2 - i].paint;
        grown.uv = mul(corners[i].paint.rgb, skew);
        grown.id = id;
        stream.Append(grown);
    }
    stream.RestartStrip();
}

float4 PSMain(Pixel pixel, bool front : SV_IsFrontFace) : SV_Target {
    clip(pixel.paint.a - 0.2);
    uint width, height;
    picture.GetDimensions(width, height);
    float4 texel = picture.SampleLevel(smooth_sampler, pixel.uv, 0) + picture.Load(int3(pixel.id % width, 1, 0));
    return saturate(lerp(pixel.paint * tint, texel * 0.5, front ? 0.3 : 0.6) + 0.1 * pixel.position.w);
}
