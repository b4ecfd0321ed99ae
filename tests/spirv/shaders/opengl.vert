#version 450 core
in vec4 position;
in vec4 paint;
uniform mat4 transform;
uniform float gains[3];
out Surface { vec4 paint; noperspective vec2 screen; flat int id; } surface;
out mat2 turn;
out float shades[2];
void main() {
    surface.id = gl_VertexID + gl_InstanceID;
    surface.screen = paint.zw;
    surface.paint = paint * gains[gl_VertexID % 3];
    turn = mat2(paint);
    shades = float[](paint.y, paint.x);
    // Clear of the sides: llvmpipe gets `noperspective` wrong on an edge that it has clipped twice.
    gl_Position = transform * position * vec4(0.6, 0.6, 1, 1);
    gl_CullDistance[0] = paint.y - 0.4;
    gl_ClipDistance[0] = paint.x - 0.15;
}
