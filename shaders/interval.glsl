// Interval arithmetic. An interval is (lowest, highest, doubt): the range of the values that are defined, and
// whether that is all of them (0), some (0.5) or none (1). Every result is kept finite, so that no NaN can arise.

const float endless = 1e30;
const float pi = 3.14159265;

vec3 interval(float low, float high, float doubt) { return vec3(clamp(vec2(low, high), -endless, endless), doubt); }
vec3 interval_constant(float value) { return vec3(value, value, 0.0); }
vec3 hull(float a, float b, float doubt) { return interval(min(a, b), max(a, b), doubt); }

// The part of `a` between two limits, outside which an operation is undefined.
vec3 within(vec3 a, float low, float high) {
    float doubt = a.y < low || a.x > high ? 1.0 : a.x < low || a.y > high ? 0.5 : 0.0;
    return vec3(clamp(a.xy, low, high), max(a.z, doubt));
}

vec3 op_negate(vec3 a) { return vec3(-a.yx, a.z); }
vec3 op_abs(vec3 a) { return vec3(max(max(a.x, -a.y), 0.0), max(-a.x, a.y), a.z); }
vec3 op_floor(vec3 a) { return vec3(floor(a.xy), a.z); }
vec3 op_exp(vec3 a) { return vec3(exp(clamp(a.xy, -80.0, 69.0)), a.z); }
vec3 op_atan(vec3 a) { return vec3(atan(a.xy), a.z); }
vec3 op_add(vec3 a, vec3 b) { return interval(a.x + b.x, a.y + b.y, max(a.z, b.z)); }
vec3 op_subtract(vec3 a, vec3 b) { return op_add(a, op_negate(b)); }
vec3 op_max(vec3 a, vec3 b) { return max(a, b); }

vec3 op_square(vec3 a) {
    a = op_abs(a);
    return vec3(min(a.xy * a.xy, endless), a.z);
}

vec3 op_sqrt(vec3 a) {
    a = within(a, 0.0, endless);
    return vec3(sqrt(a.xy), a.z);
}

vec3 op_log(vec3 a) {
    a = within(a, 0.0, endless);
    return vec3(a.x > 1e-37 ? log(a.x) : -endless, log(max(a.y, 1e-37)), a.z);
}

vec3 op_asin(vec3 a) {
    a = within(a, -1.0, 1.0);
    return vec3(asin(a.xy), a.z);
}

vec3 op_acos(vec3 a) { return op_subtract(interval_constant(0.5 * pi), op_asin(a)); }

// Whether the interval holds `phase` plus some whole number of periods.
bool passes(vec3 a, float phase, float period) { return ceil((a.x - phase) / period) * period + phase <= a.y; }

vec3 op_cos(vec3 a) {
    vec2 ends = cos(clamp(a.xy, -1e6, 1e6));
    return vec3(passes(a, pi, 2.0 * pi) ? -1.0 : min(ends.x, ends.y),
                passes(a, 0.0, 2.0 * pi) ? 1.0 : max(ends.x, ends.y), a.z);
}

vec3 op_sin(vec3 a) { return op_cos(vec3(a.xy - 0.5 * pi, a.z)); }
vec3 op_tan(vec3 a) { return passes(a, 0.5 * pi, pi) ? vec3(-endless, endless, a.z) : hull(tan(a.x), tan(a.y), a.z); }

vec3 op_multiply(vec3 a, vec3 b) {
    vec4 p = a.xxyy * b.xyxy;
    return interval(min(min(p.x, p.y), min(p.z, p.w)), max(max(p.x, p.y), max(p.z, p.w)), max(a.z, b.z));
}

vec3 op_divide(vec3 a, vec3 b) {
    if (b.x <= 0.0 && b.y >= 0.0)
        return vec3(-endless, endless, max(a.z, b.z));
    return op_multiply(a, hull(1.0 / b.x, 1.0 / b.y, b.z));
}

vec3 op_whole_power(vec3 a, float n) {
    a = mod(n, 2.0) < 0.5 ? op_abs(a) : a;
    vec2 ends = sign(a.xy) * exp2(clamp(n * log2(max(abs(a.xy), 1e-37)), -126.0, 99.0));
    return vec3(ends, a.z);
}

vec3 op_power(vec3 a, vec3 b) {
    // A negative base gives a value only where the exponent is whole, and then of either sign.
    bool negative_too = a.x < 0.0 && floor(b.y) >= b.x;
    vec3 size = op_exp(op_multiply(op_log(negative_too ? op_abs(a) : a), b));
    return negative_too ? vec3(-size.y, size.y, max(size.z, 0.5)) : size;
}

// An undefined operand is passed over.
vec3 op_min(vec3 a, vec3 b) {
    a = a.z == 1.0 ? vec3(b.xy, 1.0) : a;
    b = b.z == 1.0 ? vec3(a.xy, 1.0) : b;
    float widest = max(a.y, b.y);
    return vec3(min(a.x, b.x), min(a.z > 0.0 ? widest : a.y, b.z > 0.0 ? widest : b.y), min(a.z, b.z));
}

vec3 op_atan2(vec3 a, vec3 b) {
    float doubt = max(a.z, b.z);
    if (b.x <= 0.0 && a.x <= 0.0 && a.y >= 0.0) // Across the cut, or round the origin.
        return vec3(-pi, pi, doubt);
    vec4 p = atan(a.xxyy, b.xyxy);
    return vec3(min(min(p.x, p.y), min(p.z, p.w)), max(max(p.x, p.y), max(p.z, p.w)), doubt);
}

vec3 op_mod(vec3 a, vec3 b) {
    vec3 turns = op_floor(op_divide(a, b));
    return turns.x == turns.y ? op_subtract(a, op_multiply(b, turns)) : vec3(min(b.x, 0.0), max(b.y, 0.0), turns.z);
}
