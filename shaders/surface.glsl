// What the vertex stage of a lit surface hands to its fragment stage, which then reads no uniform in fast quality.
// Software OpenGL checks the bounds of each uniform for every few pixels, and that can cost more than the shading.

#if VERTEX_STAGE
#define HANDED out
#else
#define HANDED in
#endif

HANDED vec3 point;
flat HANDED vec4 colour;
flat HANDED vec3 to_sun;
flat HANDED vec3 to_zenith;
#if SHADOWED && !FINE
HANDED vec3 in_shadow_map;
#endif

#if VERTEX_STAGE
void hand_on(vec3 position, vec3 normal, vec4 paint) {
    point = position;
    colour = paint;
    to_sun = sun;
    to_zenith = up;
#if SHADOWED && !FINE
    in_shadow_map = shadow_place(position, normal);
#endif
}
#else
vec3 shade_surface(vec3 paint, vec3 normal, vec3 view, float gloss) {
#if SHADOWED && !FINE
    float lit = sunlight_at(in_shadow_map);
#else
    float lit = sunlight(point, normal);
#endif
    return shade_under(to_sun, to_zenith, paint, normal, view, lit, gloss);
}
#endif
