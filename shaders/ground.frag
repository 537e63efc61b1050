#include "frame.glsl"
#include "light.glsl"

uniform sampler2D ground_shadow;

noperspective in float weight;
noperspective in vec2 in_haze;
noperspective in vec2 in_cells;
#if SHADOWED && FINE
noperspective in vec3 in_space;
flat in vec3 normal;
#elif SHADOWED
noperspective in vec2 in_shadow_map;
#endif
flat in vec3 paint;
flat in vec2 strengths;
out vec4 fragment;

// How much of a pixel, `pixel` wide, is covered by lines at the whole numbers (`sharpness` is its inverse).
// They fade before they crowd.
float lines(vec2 at, vec2 pixel, vec2 sharpness) {
    vec2 cover = max(1.0 - abs(at - roundEven(at)) * sharpness, 0.0) * (1.0 - 3.5 * pixel);
    return max(cover.x, cover.y);
}

void main() {
    float scale = 1.0 / weight;
    float ink = 0.0, clearness = weight * weight / (weight * weight + dot(in_haze, in_haze));
#if GRID
    vec2 cells = scale * in_cells, pixel = fwidth(cells) + 1e-6, sharpness = 1.0 / pixel;
    float fine = lines(cells, pixel, sharpness), coarse = lines(0.1 * cells, 0.1 * pixel, 10.0 * sharpness);
    ink = max(max(strengths.x * fine, strengths.y * coarse), 0.0);
    ink *= (clearness * clearness) * (clearness * clearness);
#endif
    const vec3 ink_colour = vec3(0.33, 0.40, 0.52);
#if SEE_THROUGH
    fragment = vec4(ink_colour, ink);
#else
    const vec3 shadow_tint = vec3(0.70, 0.73, 0.80);
#if SHADOWED && FINE
    float lit = sunlight(scale * in_space, normal);
#elif SHADOWED
    float lit = textureLod(ground_shadow, scale * in_shadow_map, 0.0).r;
#else
    const float lit = 1.0;
#endif
    vec3 near_colour = mix(paint, ink_colour, ink) * mix(shadow_tint, vec3(1.0), lit);
    fragment = vec4(mix(haze, near_colour, clearness), 1.0);
#endif
}
