#include "frame.glsl"

layout(location = 0) in vec3 vertex_screen; // Pixels, and the depth.
layout(location = 1) in vec2 vertex_local;
layout(location = 2) in vec4 vertex_shape;
layout(location = 3) in vec4 vertex_colour;

noperspective out vec2 local;
flat out vec4 shape;
flat out vec4 colour;

void main() {
    local = vertex_local;
    shape = vertex_shape;
    colour = vertex_colour;
    gl_Position = vec4(2.0 * vertex_screen.xy / screen.xy - 1.0, vertex_screen.z, 1.0);
}
