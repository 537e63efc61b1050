// A rectangle in the scene, as a strip of four vertices.

#include "frame.glsl"

uniform vec3 centre;
uniform vec3 across; // From the centre to the middle of one side,
uniform vec3 along;  // and of the next.

out vec2 on_square; // From -1 to 1 each way.

void main() {
    on_square = square_corner(gl_VertexID);
    gl_Position = to_clip * vec4(centre + on_square.x * across + on_square.y * along, 1.0);
}
