#if DEPTH_ONLY
void main() {}
#elif CROWD
in vec3 shaded;
out vec4 fragment;

void main() {
    fragment = vec4(shaded, 1.0);
}
#else
#include "frame.glsl"
#include "light.glsl"
#include "surface.glsl"

in vec3 smooth_normal;
#if VERTEX_COLOURS
in vec4 paint; // Already multiplied by its opacity.
#endif
#if SEE_THROUGH
uniform bool relief; // The second of two passes; see draw_glass.
#endif
out vec4 fragment;

void main() {
    vec3 normal = normalize(gl_FrontFacing ? smooth_normal : -smooth_normal), view = direction_to(point);
    vec4 surface = colour;
#if VERTEX_COLOURS
    surface = surface * (1.0 - paint.a) + paint;
#endif
#if SEE_THROUGH
    float opacity = glass_opacity(surface.a, normal, view);
    vec3 tint = 0.92 * surface.rgb + 0.02;
    fragment = vec4(tint, opacity);
    if (relief)
        fragment.rgb = 0.5 * mix(vec3(1.0), shade_surface(surface.rgb, normal, view, 0.45) / tint, opacity);
#else
    fragment = vec4(shade_surface(surface.rgb, normal, view, 0.45), 1.0);
#endif
}
#endif
