#if DEPTH_ONLY
void main() {}
#else
#include "frame.glsl"
#include "light.glsl"
#include "surface.glsl"

in vec2 on_face;
flat in vec3 normal;
out vec4 fragment;

void main() {
    // A darker line along the edges keeps stacked boxes of one colour apart. It fades on faces of a few pixels.
    vec2 pixel = fwidth(on_face) + 1e-7;
    vec2 nearness = clamp(1.5 - (1.0 - abs(on_face)) / pixel, 0.0, 1.0) * clamp(1.2 - 2.0 * pixel, 0.3, 1.0);
    float edge = max(nearness.x, nearness.y);
    vec3 view = direction_to(point);
    fragment = vec4(shade_surface(colour.rgb * (1.0 - 0.24 * edge), normal, view, 0.12), 1.0);
#if SEE_THROUGH
    fragment.a = mix(glass_opacity(colour.a, normal, view), 0.45 + 0.55 * colour.a, edge);
#endif
}
#endif
