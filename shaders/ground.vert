// An endless plane as the whole viewport, tilted in depth. What lies above its horizon is too deep, and is clipped.

#include "frame.glsl"

uniform mat3 to_plane;
uniform vec3 to_depth;
uniform vec3 origin;         // The point of the plane below the camera's target.
uniform mat3 axes;           // Two along the plane, then its normal.
uniform vec4 grid;           // The origin in cells, cells to a unit of length, and how far the finest lines have faded.
uniform float inverse_scale; // One over the size of the view.
uniform vec4 colour;

// These are all to be divided by `weight`.
noperspective out float weight;
noperspective out vec2 in_haze; // From the origin, in units of the distance at which the ground is half hidden.
noperspective out vec2 in_cells;
#if SHADOWED && FINE
noperspective out vec3 in_space;
flat out vec3 normal;
#elif SHADOWED
noperspective out vec2 in_shadow_map;
#endif
flat out vec3 paint;
flat out vec2 strengths; // Of the fine lines and of the coarse ones.

void main() {
    vec3 corner = vec3(square_corner(gl_VertexID), 1.0), on_plane = to_plane * corner;
    gl_Position = vec4(corner.xy, dot(to_depth, corner), 1.0);
    weight = on_plane.z;
    in_haze = 0.3 * inverse_scale * on_plane.xy;
    in_cells = weight * grid.xy + grid.z * on_plane.xy;
    vec3 point = weight * origin + axes * vec3(on_plane.xy, 0.0);
#if SHADOWED && FINE
    in_space = point;
    normal = axes[2];
#elif SHADOWED
    in_shadow_map = (to_shadow * vec4(point, weight)).xy;
#endif
    paint = colour.rgb;
    strengths = vec2(0.2 * (1.0 - grid.w), 0.32 - 0.12 * grid.w);
}
