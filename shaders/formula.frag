// Casts the pixel's ray at the solid where FORMULA is at most zero. The ray is halved again and again, nearest half
// first, and every stretch that intervals prove empty is passed over. Only the formula's sign is trusted.

#include "frame.glsl"
#include "light.glsl"
#include "interval.glsl"
#include "dual.glsl"

uniform vec4 constants[CONSTANT_COUNT];
uniform vec3 centre; // Of the box that the solid is clipped to.
uniform mat3 rotation;
uniform vec3 scale;
uniform vec3 box_centre; // The same box in the formula's own frame.
uniform vec3 box_half_size;
uniform vec4 body_colour;

out vec4 fragment;

const int max_tests = 1500;

vec3 range_over(vec3 x, vec3 y, vec3 z) { FORMULA(vec3, interval_constant) }
vec4 value_of(vec4 x, vec4 y, vec4 z) { FORMULA(vec4, dual_constant) }

vec4 value_at(vec3 p) {
    return value_of(vec4(1.0, 0.0, 0.0, p.x), vec4(0.0, 1.0, 0.0, p.y), vec4(0.0, 0.0, 1.0, p.z));
}

bool is_inside(vec3 p) {
    float value = value_at(p).w;
    return !isnan(value) && value <= 0.0;
}

bool is_proved_empty(vec3 from, vec3 to) {
    vec3 low = min(from, to), high = max(from, to);
    vec3 range = range_over(vec3(low.x, high.x, 0.0), vec3(low.y, high.y, 0.0), vec3(low.z, high.z, 0.0));
    return range.x > 0.0 || range.z == 1.0;
}

// The first of start + n stride, for n from 1 to `count` (a power of two), that is inside; zero if none is.
// No stack is needed: the stretch that follows a finished one is as long as the lowest set bit of its start.
int first_inside(vec3 start, vec3 stride, int count) {
    int at = 0, size = count, tests = 0;
    while (at < count && tests < max_tests) {
        bool in_doubt = false;
        while (!in_doubt && at < count && ++tests < max_tests) {
            bool empty = is_proved_empty(start + float(at) * stride, start + float(at + size) * stride);
            in_doubt = !empty && size == 1;
            at += empty || in_doubt ? size : 0;
            size = empty || in_doubt ? at & -at : size / 2;
        }
        if (in_doubt && is_inside(start + float(at) * stride))
            return at;
    }
    return 0;
}

void main() {
    vec3 view = ray_direction(gl_FragCoord.xy), origin = ray_origin(gl_FragCoord.xy);
    vec3 from = (origin - centre) * rotation / scale, along = view * rotation / scale;
    vec3 heading = mix(vec3(-1.0), vec3(1.0), greaterThanEqual(along, vec3(0.0)));
    vec3 pace = 1.0 / max(abs(along), 1e-20);
    vec3 entries = (-box_half_size - heading * from) * pace, exits = (box_half_size - heading * from) * pace;
    float near = max(max(entries.x, entries.y), max(entries.z, screen.w / dot(view, forward)));
    float far = min(min(exits.x, exits.y), exits.z);

    vec3 start = box_centre + from + near * along;
    bool on_box = is_inside(start);
    float pixels = (far - near) / pixel_size(origin + 0.5 * (near + far) * view);
    int count = far > near && !on_box ? 1 << int(clamp(ceil(log2(pixels)), 4.0, 12.0)) : 0;
    float stride = (far - near) / float(max(count, 1));
    int hit = first_inside(start, stride * along, count);
    if (far <= near || (hit == 0 && !on_box))
        discard;

    float outside = stride * float(max(hit - 1, 0)), inside = stride * float(hit);
    for (int i = 0; i < 4 && hit > 0; ++i) {
        float middle = 0.5 * (outside + inside);
        if (is_inside(start + middle * along))
            inside = middle;
        else
            outside = middle;
    }
    // A gradient may be of any size, or vanish on the surface itself, so it is taken a little way in.
    vec3 gradient = on_box ? -heading * step(near, entries) : value_at(start + (inside + 0.05 * stride) * along).xyz;
    float steepness = max(max(abs(gradient.x), abs(gradient.y)), abs(gradient.z));
    vec3 normal = steepness > 0.0 && steepness < endless ? normalize(rotation * (gradient / steepness / scale)) : -view;
    vec3 point = origin + (near + inside) * view;
    gl_FragDepth = buffer_depth(point);
    fragment = vec4(shade(body_colour.rgb, normal, view, sunlight(point, normal), 0.45), 1.0);
}
