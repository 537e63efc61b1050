// Makes the three faces of a box that can face the eye, four vertices each.

#include "frame.glsl"
#include "instance.glsl"

#if !DEPTH_ONLY
#include "light.glsl"
#include "surface.glsl"

out vec2 on_face; // From -1 to 1 each way.
flat out vec3 normal;
#endif

void main() {
    int face = gl_VertexID >> 2;
    vec3 axis = vec3(face == 0, face == 1, face == 2);
    vec3 outward = rotate(instance_rotation, axis);
#if ORTHOGRAPHIC
    float height = -dot(forward, outward);
    bool hidden = false;
#else
    float height = -dot(instance_centre, outward);
    bool hidden = abs(height) < dot(axis, instance_size);
#endif
    float side = height < 0.0 ? -1.0 : 1.0;
    vec2 corner = hidden ? vec2(0.0) : square_corner(gl_VertexID);
    vec3 local = side * axis + corner.x * axis.zxy + corner.y * axis.yzx;
    vec3 position = instance_centre + rotate(instance_rotation, local * instance_size);
    gl_Position = to_clip * vec4(position, 1.0);
#if !DEPTH_ONLY
    on_face = corner;
    normal = side * outward;
    hand_on(position, normal, instance_colour);
#endif
}
