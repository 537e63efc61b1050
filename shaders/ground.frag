#include "frame.glsl"
#include "light.glsl"

uniform vec3 origin;         // The point of the plane below the camera's target.
uniform mat3 axes;           // Two along the plane, then its normal.
uniform vec4 grid;           // The origin in cells, cells to a unit of length, and how far the finest lines have faded.
uniform float inverse_scale; // One over the size of the view.
uniform vec4 colour;
uniform sampler2D ground_shadow;

noperspective in vec3 on_plane;
out vec4 fragment;

// How much of a pixel, `pixel` wide, is covered by lines at the whole numbers (`sharpness` is its inverse).
// They fade before they crowd.
float lines(vec2 at, vec2 pixel, vec2 sharpness) {
    vec2 cover = max(1.0 - abs(at - roundEven(at)) * sharpness, 0.0) * (1.0 - 3.5 * pixel);
    return max(cover.x, cover.y);
}

void main() {
    vec2 at = on_plane.xy / on_plane.z;
    float away = dot(at, at) * inverse_scale * inverse_scale;
    float ink = 0.0, clearness = 1.0 / (1.0 + 0.09 * away);
#if GRID
    vec2 cells = grid.xy + grid.z * at, pixel = fwidth(cells) + 1e-6, sharpness = 1.0 / pixel;
    float fine = lines(cells, pixel, sharpness), coarse = lines(0.1 * cells, 0.1 * pixel, 10.0 * sharpness);
    ink = max(max(0.2 * (1.0 - grid.w) * fine, (0.32 - 0.12 * grid.w) * coarse), 0.0);
    ink *= (clearness * clearness) * (clearness * clearness);
#endif
    const vec3 ink_colour = vec3(0.33, 0.40, 0.52);
#if SEE_THROUGH
    fragment = vec4(ink_colour, ink);
#else
    const vec3 shadow_tint = vec3(0.70, 0.73, 0.80);
#if SHADOWED && !FINE
    float lit = textureLod(ground_shadow, (to_shadow * vec4(origin + axes * vec3(at, 0.0), 1.0)).xy, 0.0).r;
#else
    float lit = sunlight(origin + axes * vec3(at, 0.0), axes[2]);
#endif
    vec3 near_colour = mix(colour.rgb, ink_colour, ink) * mix(shadow_tint, vec3(1.0), lit);
    fragment = vec4(mix(haze, near_colour, clearness), 1.0);
#endif
}
