#version 450
layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 3) in vec4 into_geometry[];
layout(location = 2) out vec4 from_geometry;
void main() {
    for (int i = 0; i < 3; ++i) {
        int corner = (i + gl_PrimitiveIDIn) % 3;
        from_geometry = into_geometry[corner];
        gl_Position = gl_in[corner].gl_Position * vec4(1 - 2 * gl_InvocationID, 1, 1, 1);
        gl_PrimitiveID = 2 * gl_PrimitiveIDIn + gl_InvocationID;
        EmitVertex();
    }
}
