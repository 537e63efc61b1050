// An endless plane as the whole viewport, tilted in depth. What lies above its horizon is too deep, and is clipped.

#include "frame.glsl"

uniform mat3 to_plane;
uniform vec3 to_depth;

noperspective out vec3 on_plane; // Homogeneous.

void main() {
    vec3 corner = vec3(square_corner(gl_VertexID), 1.0);
    on_plane = to_plane * corner;
    gl_Position = vec4(corner.xy, dot(to_depth, corner), 1.0);
}
