// Blending keeps the least of each channel, so one pass finds both the nearest and the farthest depth.

out vec2 depths;

void main() {
    depths = vec2(gl_FragCoord.z, 1.0 - gl_FragCoord.z);
}
