#include "frame.glsl"
#include "light.glsl"

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 vertex_colour;

uniform vec3 centre;
uniform vec3 scale;
uniform mat3 rotation;
uniform vec4 body_colour;
uniform bool two_sided; // Shadows are then looked up on whichever side the sun is.
uniform vec4 kept_side; // A plane; what lies behind it is cut away.

#if CROWD
out vec3 shaded;
#elif !DEPTH_ONLY
#include "surface.glsl"
out vec3 smooth_normal;
#endif
#if VERTEX_COLOURS
out vec4 paint;
#endif

void main() {
    vec3 position = centre + rotation * (scale * vertex_position);
    gl_Position = to_clip * vec4(position, 1.0);
#if SECTION
    gl_ClipDistance[0] = dot(kept_side, vec4(position, 1.0));
#endif
#if CROWD
    vec3 normal = normalize(rotation * (vertex_normal / scale));
    shaded = shade(body_colour.rgb, normal, direction_to(position), sunlight(position, normal), 0.25);
#elif !DEPTH_ONLY
    smooth_normal = rotation * (vertex_normal / scale);
    vec3 normal = normalize(smooth_normal);
    hand_on(position, two_sided && dot(normal, sun) < 0.0 ? -normal : normal, body_colour);
#endif
#if VERTEX_COLOURS
    paint = vec4(vertex_colour.rgb * vertex_colour.a, vertex_colour.a);
#endif
}
