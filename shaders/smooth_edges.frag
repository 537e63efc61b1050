// Blurs each pixel along the edge that it lies on, in the manner of Lottes's FXAA.

#include "frame.glsl"

uniform sampler2D picture;

noperspective in vec2 place;
out vec4 fragment;

vec3 colour_at(vec2 offset) {
    return textureLod(picture, place + offset / screen.xy, 0.0).rgb;
}

void main() {
    // Blue counts for much, since warm bodies differ from the ground more in that than in brightness.
    const vec3 weights = vec3(0.25, 0.45, 0.3);
    float north = dot(weights, colour_at(vec2(0.0, 0.6)));
    float south_west = dot(weights, colour_at(vec2(-0.55, -0.45)));
    float south_east = dot(weights, colour_at(vec2(0.55, -0.45)));
    vec2 along = vec2(0.5 * (south_west + south_east) - north, south_east - south_west);
    along *= 0.75 / (length(along) + 0.03);
    fragment = vec4(0.5 * (colour_at(along) + colour_at(-along)), 1.0);
}
