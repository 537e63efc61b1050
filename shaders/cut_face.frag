// The face that a section plane lays open, hatched as in a drawing.

uniform vec4 colour;

out vec4 fragment;

void main() {
    // Neighbouring parts differ in colour, so that is what picks the way their hatching leans.
    float lean = fract(dot(colour.rgb, vec3(37.0, 59.0, 83.0))) < 0.5 ? 1.0 : -1.0;
    float gap = abs(fract((gl_FragCoord.x + lean * gl_FragCoord.y) / 10.0) - 0.5) * 10.0;
    fragment = vec4(mix(colour.rgb, vec3(1.0), 0.2) * mix(0.68, 1.0, clamp(gap - 0.3, 0.0, 1.0)), 1.0);
}
