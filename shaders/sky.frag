#include "frame.glsl"
#include "light.glsl"

noperspective in vec4 ray;
out vec4 fragment;

void main() {
    const vec3 zenith = vec3(0.44, 0.65, 0.90), depths = vec3(0.70, 0.74, 0.80);
    float height = ray.w * inversesqrt(dot(ray.xyz, ray.xyz));
    float far_from_horizon = abs(height) / (abs(height) + 0.28);
    fragment = vec4(mix(haze, height > 0.0 ? zenith : depths, far_from_horizon), 1.0);
}
