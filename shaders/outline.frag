// Colours the pixels just outside the bodies that were drawn into a depth texture.

#include "frame.glsl"

uniform sampler2D depths;
uniform vec4 colour;
uniform float width; // Pixels.

noperspective in vec2 place;
out vec4 fragment;

float covered(vec2 offset) {
    return float(textureLod(depths, place + offset / screen.xy, 0.0).r < 1.0);
}

void main() {
    const int taps = FINE == 1 ? 16 : 8;
    float around = 0.0;
    for (int i = 0; i < taps; ++i) {
        float angle = 6.2831853 * (float(i) + 0.5) / float(taps);
        around += covered(width * vec2(cos(angle), sin(angle))) / float(taps);
    }
    // The share of the ring that is covered tells the distance to the edge, which smooths both sides of the line.
    // Its inner side is white, so that it shows on a body of its own colour too.
    vec4 inner = vec4(1.0, 1.0, 1.0, clamp(4.0 * (0.8 - around), 0.0, 0.9));
    vec4 outer = vec4(colour.rgb, min(3.6 * around, 1.0));
    fragment = (covered(vec2(0.0)) > 0.0 ? inner : outer) * vec4(1.0, 1.0, 1.0, colour.a);
}
