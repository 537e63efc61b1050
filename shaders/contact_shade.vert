// A patch of ground under a ball or a box, where less of the sky reaches.

#include "frame.glsl"
#include "instance.glsl"

uniform mat3 axes;   // Two along the ground, then its normal.
uniform float level; // The ground's height along its normal.

out vec3 local;      // The point of the ground, in the body's frame.
flat out vec4 shape; // A box's half size, then a ball's radius.
flat out float reach;

void main() {
    bool is_ball = instance_size.y == 0.0;
    shape = is_ball ? vec4(0.0, 0.0, 0.0, instance_size.x) : vec4(instance_size, 0.0);
    vec3 half_size = vec3(dot(abs(unrotate(instance_rotation, axes[0])), shape.xyz),
                          dot(abs(unrotate(instance_rotation, axes[1])), shape.xyz),
                          dot(abs(unrotate(instance_rotation, axes[2])), shape.xyz));
    reach = is_ball ? 1.1 * shape.w : 0.5 * min(half_size.z, max(half_size.x, half_size.y));
    vec2 corner = (half_size.xy + 0.75 * shape.w + reach) * square_corner(gl_VertexID);
    vec3 offset = axes * vec3(corner, level - dot(instance_centre, axes[2]));
    local = unrotate(instance_rotation, offset);
    gl_Position = to_clip * vec4(instance_centre + offset, 1.0);
}
