uniform sampler2D letters;
uniform vec4 colour;

in vec2 on_square;
out vec4 fragment;

void main() {
    // The bias keeps text that is seen at a slant sharp.
    fragment = vec4(colour.rgb, colour.a * texture(letters, 0.5 + vec2(0.5, -0.5) * on_square, -0.7).r);
}
