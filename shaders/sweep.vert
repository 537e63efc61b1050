// Places a part in an orthographic view along the direction in which it slides.

layout(location = 0) in vec3 position;

uniform mat4 to_clip;

void main() {
    gl_Position = to_clip * vec4(position, 1.0);
}
