// Covers a ball with a point or with a square that faces the eye.

#include "frame.glsl"
#include "instance.glsl"
#include "light.glsl"

flat out vec4 ball; // The centre and the radius.
#if !DEPTH_ONLY
flat out float nearness;
flat out vec4 rotation;
flat out vec4 colour;
flat out vec3 finish; // A pixel as a share of the radius, the pattern's strength, and a crowd ball's sunlight.
#endif

void main() {
    vec3 centre = instance_centre, view = direction_to(centre);
    float radius = instance_size.x, pixel = abs(pixel_size(centre));
    // A ball smaller than a pixel is drawn a little larger, so that it does not twinkle.
    radius = max(radius, 0.6 * pixel);
#if ORTHOGRAPHIC
    float reach = radius;
#else
    float reach = radius * inversesqrt(max(1.0 - radius * radius / dot(centre, centre), 1e-6));
#endif

#if POINTS
    gl_Position = to_clip * vec4(centre, 1.0);
    gl_PointSize = 2.0 * reach / (pixel * dot(view, forward)) + 1.0;
#else
    vec3 across = normalize(cross(view, abs(dot(view, normalize(ray_up))) < 0.9 ? ray_up : ray_right));
    vec2 corner = (reach + pixel) * square_corner(gl_VertexID);
    gl_Position = to_clip * vec4(centre + corner.x * across + corner.y * cross(across, view), 1.0);
#endif

    ball = vec4(centre, radius);
#if !DEPTH_ONLY
#if !CROWD
    nearness = instance_size.z;
    if (nearness > 0.0) { // It may fill half of all that is around.
        gl_Position = vec4(square_corner(gl_VertexID), 0.0, 1.0);
        pixel = pixel_size(forward * (instance_size.x * sqrt(nearness)));
    }
#endif
    rotation = instance_rotation;
    colour = instance_colour;
    float detail = pixel / radius;
    finish = vec3(detail, instance_size.y * clamp(1.6 - 4.0 * detail, 0.0, 1.0), 1.0);
#if CROWD
    finish.z = sunlight(centre + radius * sun, sun);
#endif
#endif
}
