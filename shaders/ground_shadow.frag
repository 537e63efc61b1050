// How much of the sun reaches the ground, as the sun sees it: a small, blurred copy of the shadow map.

#include "frame.glsl"

uniform sampler2DShadow shadow_map;
uniform vec3 to_depth; // Takes a place (x, y, 1) of the map, from -1 to 1, to the ground's depth there.

noperspective in vec2 place;
out vec4 fragment;

void main() {
    float depth = min(0.5 + 0.5 * dot(to_depth, vec3(2.0 * place - 1.0, 1.0)), 1.0), lit = 0.0;
    for (int i = 0; i < 4; ++i)
        lit += textureLod(shadow_map, vec3(place + square_corner(i) * shadow_scale.xy, depth), 0.0);
    fragment = vec4(0.25 * lit);
}
