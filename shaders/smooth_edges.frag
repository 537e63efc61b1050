// Blurs each pixel along the edge that it lies on, and never across it. edge_smoothing.cpp is the same filter for
// the fast quality.

uniform sampler2D picture;

noperspective in vec2 place;
out vec4 fragment;

void main() {
    ivec2 size = textureSize(picture, 0), at = ivec2(place * vec2(size)), last = size - 1;
    ivec2 before = max(at - 1, 0), after = min(at + 1, last);
    vec3 here = texelFetch(picture, at, 0).rgb;
    vec3 west = texelFetch(picture, ivec2(before.x, at.y), 0).rgb, east = texelFetch(picture, ivec2(after.x, at.y), 0).rgb;
    vec3 south = texelFetch(picture, ivec2(at.x, before.y), 0).rgb, north = texelFetch(picture, ivec2(at.x, after.y), 0).rgb;
    float level = dot(abs(north - south), vec3(1.0)), upright = dot(abs(east - west), vec3(1.0));
    vec3 change = level * (east + west - 2.0 * here) + upright * (north + south - 2.0 * here);
    fragment = vec4(here + 0.3 * change / (level + upright + 0.06), 1.0);
}
