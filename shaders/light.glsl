// Sunlight, skylight and shadows. Light is added up as the squares of sRGB values, which is near enough to linear.

const vec3 sun_colour = vec3(0.56, 0.52, 0.44);
const vec3 sky_light = vec3(0.58, 0.61, 0.68);
const vec3 ground_light = vec3(0.44, 0.43, 0.44);
const vec3 haze = vec3(0.914, 0.929, 0.949); // The horizon, in sRGB.

#if SHADOWED
uniform sampler2DShadow shadow_map;

#if FINE
uniform sampler2D shadow_depths;

// Evenly spread over the unit disc, on Vogel's spiral.
vec2 disc_point(int index, int count) {
    float angle = 2.39996323 * float(index);
    return sqrt((float(index) + 0.5) / float(count)) * vec2(cos(angle), sin(angle));
}

// Percentage-closer soft shadows (Fernando): the farther the caster, the wider the filter.
float sunlight(vec3 point, vec3 normal) {
    const float widest = 9.0; // Texels.
    vec3 at = (to_shadow * vec4(point + 1.5 * shadow_scale.z * normal + shadow_scale.z * sun, 1.0)).xyz;
    // Each tap is compared with the depth of the surface's own plane there, so that it does not shade itself.
    vec3 tilt = mat3(to_shadow) * normal;
    vec2 slope = tilt.xy / shadow_scale.xy * shadow_scale.z * shadow_scale.z / shadow_scale.w;
    slope /= max(dot(normal, sun), 0.2);

    float gaps = 0.0, casters = 0.0;
    for (int i = 0; i < 10; ++i) {
        vec2 offset = i == 0 ? vec2(0.0) : widest * disc_point(i, 10);
        float depth = textureLod(shadow_depths, at.xy + offset * shadow_scale.xy, 0.0).r;
        float gap = at.z + dot(slope, offset) - depth, found = float(gap > 0.0 && depth < 1.0);
        gaps += found * gap;
        casters += found;
    }
    float radius = clamp(0.05 * gaps / max(casters, 1.0) * shadow_scale.w / shadow_scale.z, 1.6, widest);
    float lit = 0.0;
    for (int i = 0; i < 20; ++i) {
        vec2 offset = radius * disc_point(i, 20);
        lit += textureLod(shadow_map, vec3(at.xy + offset * shadow_scale.xy, min(at.z + dot(slope, offset), 1.0)), 0.0);
    }
    return lit / 20.0;
}
#else
// Where a surface's point is looked up in the shadow map: a little off the surface, so that it does not shade itself.
vec3 shadow_place(vec3 point, vec3 normal) {
    return (to_shadow * vec4(point + 1.4 * shadow_scale.z * normal + shadow_scale.z * sun, 1.0)).xyz;
}

float sunlight_at(vec3 place) {
    vec3 at = vec3(place.xy, min(place.z, 1.0)), offset = vec3(vec2(0.5, 0.3) / vec2(textureSize(shadow_map, 0)), 0.0);
    return 0.5 * (textureLod(shadow_map, at + offset, 0.0) + textureLod(shadow_map, at - offset, 0.0));
}

float sunlight(vec3 point, vec3 normal) { return sunlight_at(shadow_place(point, normal)); }
#endif
#else
float sunlight(vec3 point, vec3 normal) { return 1.0; }
#endif

// The sRGB colour of a surface seen along `view`, with the share `lit` of the sun on it.
vec3 shade_under(vec3 to_sun, vec3 to_zenith, vec3 colour, vec3 normal, vec3 view, float lit, float gloss) {
    float facing = max(-dot(normal, view), 0.0), sunward = max(dot(normal, to_sun), 0.0);
    float skyward = 0.5 + 0.5 * dot(normal, to_zenith);
    vec3 light = mix(ground_light, sky_light, skyward) * (0.72 + 0.36 * facing) + lit * sunward * sun_colour;

    // Schlick's rational stand-in for a power of the angle between the sun and the mirrored ray.
    float mirrored = max(dot(view, to_sun) + 2.0 * facing * dot(normal, to_sun), 0.0);
    float glint = mirrored / (36.0 - 35.0 * mirrored);
    float rim = (1.0 - facing) * (1.0 - facing);
    float shine = gloss * (0.75 * lit * glint * glint + 0.22 * rim * rim * skyward);
    return sqrt(colour * colour * light + shine);
}

vec3 shade(vec3 colour, vec3 normal, vec3 view, float lit, float gloss) {
    return shade_under(sun, up, colour, normal, view, lit, gloss);
}

// Glass is clearest face on.
float glass_opacity(float opacity, vec3 normal, vec3 view) {
    float grazing = 1.0 - abs(dot(normal, view));
    return opacity + min(opacity, 1.0 - opacity) * (1.1 * grazing * grazing - 0.15);
}
