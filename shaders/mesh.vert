#include "frame.glsl"
#include "light.glsl"

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 vertex_colour;

uniform vec3 centre;
uniform vec3 scale;
uniform mat3 rotation;
uniform vec4 body_colour;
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
    hand_on(position, normalize(smooth_normal), body_colour);
#endif
#if VERTEX_COLOURS
    paint = vec4(vertex_colour.rgb * vertex_colour.a, vertex_colour.a);
#endif
}
