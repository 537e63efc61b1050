// What every pass knows of the view and the light. Points are in world axes, measured from the camera's eye.

layout(std140) uniform Frame {
    mat4 to_clip;
    mat4 to_shadow;    // To the shadow map's texture coordinates and depth.
    vec3 ray_base;     // With the next two, gives a pixel's ray: its origin if ORTHOGRAPHIC, and else its direction.
    vec3 ray_right;
    vec3 ray_up;
    vec3 forward;
    vec3 sun;          // Towards the sun.
    vec3 up;           // Towards the top of the sky.
    vec4 screen;       // Width and height, the length of a pixel (at unit depth unless ORTHOGRAPHIC), the near depth.
    vec4 shadow_scale; // A texel in texture coordinates and as a length, and the length of the map's range of depths.
};

vec3 rotate(vec4 quaternion, vec3 v) {
    return v + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, v) + quaternion.w * v);
}

vec3 unrotate(vec4 quaternion, vec3 v) {
    return rotate(vec4(quaternion.xyz, -quaternion.w), v);
}

// From -1 to 1 each way, for the vertices of a strip.
vec2 square_corner(int vertex) {
    return vec2(vertex & 1, (vertex >> 1) & 1) * 2.0 - 1.0;
}

vec3 pixel_offset(vec2 pixel) {
    return ray_base + pixel.x * ray_right + pixel.y * ray_up;
}

#if ORTHOGRAPHIC
vec3 ray_origin(vec2 pixel) { return pixel_offset(pixel); }
vec3 ray_direction(vec2 pixel) { return forward; }
vec3 direction_to(vec3 point) { return forward; }
float pixel_size(vec3 point) { return screen.z; }
#else
vec3 ray_origin(vec2 pixel) { return vec3(0.0); }
vec3 ray_direction(vec2 pixel) { return normalize(pixel_offset(pixel)); }
vec3 direction_to(vec3 point) { return normalize(point); }
float pixel_size(vec3 point) { return screen.z * dot(point, forward); }
#endif

// What the depth buffer holds for a point.
float buffer_depth(vec3 point) {
    vec4 clip = to_clip * vec4(point, 1.0);
    return 0.5 + 0.5 * clip.z / clip.w;
}
