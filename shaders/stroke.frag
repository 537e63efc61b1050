// The hull of two discs on the screen.

noperspective in vec2 local; // Pixels along and across the stroke.
flat in vec4 shape;          // The length, the radius at each end, and 1 if it starts square.
flat in vec4 colour;
out vec4 fragment;

void main() {
    float along = clamp(local.x, 0.0, shape.x);
    float outside = length(local - vec2(along, 0.0)) - mix(shape.y, shape.z, along / shape.x);
    outside = max(outside, shape.w > 0.0 ? -local.x : outside);
    fragment = vec4(colour.rgb, colour.a * clamp(0.5 - outside, 0.0, 1.0));
}
