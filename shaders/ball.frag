// Meets the pixel's ray with the true sphere.

#include "frame.glsl"
#include "light.glsl"

flat in vec4 ball;
#if !DEPTH_ONLY
flat in float nearness;
flat in vec4 rotation;
flat in vec4 colour;
flat in vec3 finish;
out vec4 fragment;

// Two halves and the seam between them, as on a tennis ball: no turn about any axis leaves it looking the same.
vec3 patterned(vec3 local, float blur) {
    float side = local.y + 1.15 * (local.x * local.x - local.z * local.z);
    float seam = clamp((0.085 - abs(side)) / blur + 0.5, 0.0, 1.0) * min(1.0, 0.2 / blur);
    float paler = clamp(side / blur + 0.5, 0.0, 1.0);
    return mix(colour.rgb, vec3(0.98, 0.97, 0.94), finish.y * max(0.85 * seam, 0.24 * paler));
}
#endif

void main() {
    vec3 origin = ray_origin(gl_FragCoord.xy), view = ray_direction(gl_FragCoord.xy), to_centre = ball.xyz - origin;
    vec3 miss = (dot(to_centre, view) * view - to_centre) / ball.w; // From the centre to the ray, in radii.
    float inside = 1.0 - dot(miss, miss);
#if !DEPTH_ONLY && !CROWD
    // Close above the surface, the way to it is the lesser root of t^2 - 2 ahead t + above, in radii.
    float ahead = dot(to_centre, view) / ball.w, above = nearness - dot(origin / ball.w, (ball.xyz + to_centre) / ball.w);
    inside = nearness > 0.0 ? ahead * abs(ahead) - above : inside;
#endif
#if FINE || SEE_THROUGH
    float coverage = clamp(0.5 + 0.5 * inside / finish.x, 0.0, 1.0);
    if (coverage <= 0.0)
        discard;
#else
    const float coverage = 1.0;
    if (inside < 0.0)
        discard;
#endif

#if !DEPTH_ONLY
    float facing = sqrt(max(inside, 0.0));
    vec3 normal = miss - facing * view;
    vec3 paint = patterned(unrotate(rotation, normal), 1.8 * finish.x / max(facing, 0.3));
#if CROWD
    fragment = vec4(shade(paint, normal, view, finish.z, 0.8), coverage);
#else
    vec3 point = nearness > 0.0 ? origin + ball.w * above / (ahead + facing) * view : ball.xyz + ball.w * normal;
    gl_FragDepth = buffer_depth(point);
    fragment = vec4(shade(paint, normal, view, sunlight(point, normal), 0.8), coverage);
#endif
#if SEE_THROUGH
    fragment.a *= glass_opacity(colour.a, normal, view);
#endif
#endif
}
