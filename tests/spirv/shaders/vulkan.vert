#version 450
layout(location = 1) in vec4 colour;
layout(location = 0) in vec4 place;
layout(push_constant) uniform Push { mat4 transform; float gains[3]; } push;
layout(location = 3) out vec4 from_vertex;
void main() {
    from_vertex = colour * push.gains[gl_VertexIndex % 3];
    gl_Position = push.transform * place + vec4(0.1 * gl_InstanceIndex, 0, 0, 0);
}
