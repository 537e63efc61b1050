#include "frame.glsl"
#include "light.glsl"

noperspective in vec2 place;
out vec4 fragment;

void main() {
    const vec3 zenith = vec3(0.44, 0.65, 0.90), depths = vec3(0.70, 0.74, 0.80);
#if ORTHOGRAPHIC
    float height = dot(forward, up) + 0.4 * (place.y - 0.5);
#else
    float height = dot(ray_direction(gl_FragCoord.xy), up);
#endif
    float far_from_horizon = abs(height) / (abs(height) + 0.28);
    fragment = vec4(mix(haze, height > 0.0 ? zenith : depths, far_from_horizon), 1.0);
}
