// The part of the viewport that the ground leaves free, as far away as can be.

#include "frame.glsl"

uniform vec3 above_horizon; // Positive at those places (x, y, 1) of the screen.

noperspective out vec2 place; // From 0 to 1 each way.
noperspective out vec4 ray;   // Of any length, and then its part along `up`.

void main() {
    vec3 corner = vec3(square_corner(gl_VertexID), 1.0);
    place = 0.5 + 0.5 * corner.xy;
#if ORTHOGRAPHIC
    ray = vec4(forward, dot(forward, up) + 0.2 * corner.y);
#else
    ray.xyz = pixel_offset(place * screen.xy);
    ray.w = dot(ray.xyz, up);
#endif
    gl_Position = vec4(corner, 1.0);
    gl_ClipDistance[0] = dot(above_horizon, corner);
}
