in vec3 local;
flat in vec4 shape;
flat in float reach;
out vec4 fragment;

void main() {
    float gap = length(max(abs(local) - shape.xyz, 0.0)) - shape.w;
    float nearness = clamp(1.0 - gap / reach, 0.0, 1.0);
    fragment = vec4(0.10, 0.13, 0.22, (shape.w > 0.0 ? 0.42 : 0.24) * nearness * nearness * nearness);
}
