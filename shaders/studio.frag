// A plain backdrop, brightest behind the middle of the picture.

noperspective in vec2 place;
out vec4 fragment;

void main() {
    vec2 from_middle = place - vec2(0.5, 0.62);
    fragment = vec4(mix(vec3(0.945, 0.953, 0.965), vec3(0.76, 0.79, 0.84), 1.3 * dot(from_middle, from_middle)), 1.0);
}
