// The operations of interval.glsl at one point, on (gradient, value). An undefined value is NaN, which GLSL does not
// promise to make by itself.

vec4 dual_constant(float value) { return vec4(0.0, 0.0, 0.0, value); }
vec4 chain(vec4 a, float value, float slope) { return vec4(slope * a.xyz, value); }
vec4 defined_if(bool condition, vec4 a) { return vec4(a.xyz, condition ? a.w : uintBitsToFloat(0x7fc00000u)); }

vec4 op_negate(vec4 a) { return -a; }
vec4 op_abs(vec4 a) { return a.w < 0.0 ? -a : a; }
vec4 op_floor(vec4 a) { return dual_constant(floor(a.w)); }
vec4 op_square(vec4 a) { return chain(a, a.w * a.w, 2.0 * a.w); }
vec4 op_sqrt(vec4 a) { return defined_if(a.w >= 0.0, chain(a, sqrt(a.w), 0.5 * inversesqrt(max(a.w, 1e-20)))); }
vec4 op_exp(vec4 a) { return defined_if(!isnan(a.w), exp(min(a.w, 69.0)) * vec4(a.xyz, 1.0)); }
vec4 op_log(vec4 a) { return defined_if(a.w >= 0.0, chain(a, log(a.w), 1.0 / max(a.w, 1e-20))); }
vec4 op_sin(vec4 a) { return defined_if(!isnan(a.w), chain(a, sin(a.w), cos(a.w))); }
vec4 op_cos(vec4 a) { return defined_if(!isnan(a.w), chain(a, cos(a.w), -sin(a.w))); }
vec4 op_atan(vec4 a) { return defined_if(!isnan(a.w), chain(a, atan(a.w), 1.0 / (1.0 + a.w * a.w))); }
vec4 op_add(vec4 a, vec4 b) { return a + b; }
vec4 op_subtract(vec4 a, vec4 b) { return a - b; }
vec4 op_multiply(vec4 a, vec4 b) { return vec4(a.xyz * b.w + a.w * b.xyz, a.w * b.w); }
vec4 op_divide(vec4 a, vec4 b) { return vec4(a.xyz - a.w / b.w * b.xyz, a.w) / b.w; }
vec4 op_tan(vec4 a) { return op_divide(op_sin(a), op_cos(a)); }
vec4 op_min(vec4 a, vec4 b) { return a.w < b.w || isnan(b.w) ? a : b; }
vec4 op_max(vec4 a, vec4 b) { return a.w > b.w || isnan(a.w) ? a : b; }
vec4 op_mod(vec4 a, vec4 b) { return a - floor(a.w / b.w) * b; }

vec4 op_asin(vec4 a) {
    return defined_if(abs(a.w) <= 1.0, chain(a, asin(a.w), inversesqrt(max(1.0 - a.w * a.w, 1e-20))));
}

vec4 op_acos(vec4 a) { return dual_constant(0.5 * pi) - op_asin(a); }

vec4 op_atan2(vec4 a, vec4 b) {
    vec3 gradient = (b.w * a.xyz - a.w * b.xyz) / max(a.w * a.w + b.w * b.w, 1e-20);
    return defined_if(!isnan(a.w + b.w), vec4(gradient, atan(a.w, b.w)));
}

vec4 op_whole_power(vec4 a, float n) {
    float one_less = (mod(n, 2.0) < 0.5 ? sign(a.w) : 1.0) * pow(max(abs(a.w), 1e-37), n - 1.0);
    return chain(a, one_less * a.w, n * one_less);
}

vec4 op_power(vec4 a, vec4 b) {
    float base = max(abs(a.w), 1e-20), size = pow(base, b.w);
    vec4 result = size * vec4(b.w / base * op_abs(a).xyz + log(base) * b.xyz, 1.0);
    bool defined = !isnan(a.w + b.w) && (a.w >= 0.0 || floor(b.w) == b.w);
    return defined_if(defined, a.w < 0.0 && mod(b.w, 2.0) == 1.0 ? -result : result);
}
