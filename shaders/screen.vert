// The whole viewport, as far away as can be, as a strip of four vertices.

#include "frame.glsl"

noperspective out vec2 place; // From 0 to 1 each way.

void main() {
    vec2 corner = square_corner(gl_VertexID);
    place = 0.5 + 0.5 * corner;
    gl_Position = vec4(corner, 1.0, 1.0);
}
