cbuffer Paint : register(b0) { float4 tint; };

float4 corner(uint id : SV_VertexID) : SV_Position {
    return float4(id == 1 ? 3.0 : -1.0, id == 2 ? 3.0 : -1.0, 0.5, 1.0);
}

#ifdef GAIN
float4 paint() : SV_Target { return tint * GAIN; }
#endif
