// The surface of rivers and lakes. As under the sea, the bed already has the water's colour.
in vec4 v_water; // flow along x and z, depth and foam

#ifdef CASTER
out TOP_DOWN_TEXEL o_color;

// No grass grows where the grass map is as it was cleared.
void main()
{
    o_color = to_top_down_texel(vec4(1.0));
    if (v_water.z < 0.0)
        discard;
}
#else
in vec3 v_position;
in vec4 v_normal;
out vec4 o_color;

// Two copies of a pattern drift with the current, and each jumps back while it is faded out (Vlachos, 2010).
// Gives their places, and the share of the second. `lag` keeps the whole river from pulsing together.
float drift(vec2 at, float lag, out vec2 first, out vec2 second)
{
    float phase = fract(SECONDS * 0.5 + lag);
    first = at - v_water.xy * (2.0 * phase - 1.0);
    second = at - v_water.xy * (2.0 * fract(phase + 0.5) - 1.0) + 1.7;
    return abs(2.0 * phase - 1.0);
}

// Neither colour is premultiplied.
vec4 over(vec4 top, vec4 bottom)
{
    float alpha = top.a + bottom.a * (1.0 - top.a);
    return vec4(mix(bottom.rgb, top.rgb, top.a / max(alpha, 1e-4)), alpha);
}

#ifdef PIXEL_LIT
flat in vec3 v_color;

vec4 ripples(vec2 at)
{
    return detail_noise(at, 8.0) + 0.6 * detail_noise(rotate_noise(at), 16.0);
}

vec4 shade()
{
    float distance = length(v_position), depth = max(v_water.z, 0.0), speed = length(v_water.xy);
    vec3 ray = v_position / distance;
    vec2 at = v_position.xz + NEAR_ORIGIN.xz, first, second;
    float share = drift(at, 0.8 * detail_noise(at, 64.0).x, first, second);
    vec4 ripple = mix(ripples(first), ripples(second), share) * inversesqrt(1.0 - 2.0 * share * (1.0 - share));
    float current = smoothstep(0.0, 0.5, speed);

    // A lake is calmer than the sea.
    vec2 slope = wave_normal(v_position).xz * (0.6 - 0.35 * current) +
                 ripple.yz * (0.03 + current * (0.1 + 0.05 * min(speed, 3.0)) + 0.4 * v_water.w);
    vec3 up = normalize(v_normal.xyz), normal = normalize(up + vec3(slope.x, 0.0, slope.y));
    float off_plane = abs(v_position.y - u_reflection_height) / (0.6 + 0.008 * distance);
    vec4 surface = water_surface(v_position, normal, fade_out(0.5, 1.5, off_plane));
    vec2 bed = at + ray.xz * min(depth, 3.0) * 0.8 + slope * 2.0;
    float threads = min(detail_noise(bed + SECONDS / 4.0, 16.0).w, detail_noise(rotate_noise(bed) - SECONDS, 64.0).w + 0.15);
    if (UNDERWATER)
        return surface;

    vec4 scattering = fog(v_position);
    float sun = sunlight(v_position, up);
    vec3 light = daylight(v_position, up, sun);

    // The water veils what stands in it, the more at a low angle, and its waves focus the sun on the bed.
    float through = depth / (0.35 - min(ray.y, 0.0));
    vec4 veil = vec4(final_color(to_linear(v_color) * light * 0.35, scattering).rgb, 0.5 * through / (through + 3.0));
    veil.a *= smoothstep(0.0, 1.5, v_position.y - SEA); // the sea has none, and a mouth must not show a seam
    float focus = smoothstep(0.0, 0.5, depth) / (1.0 + 0.5 * depth * depth) * sun * max(threads, 0.0);
    vec3 white = final_color(0.6 * light + AMBIENT * (0.9 * v_water.w), scattering).rgb;

    float lace = ripple.x + 0.7 * ripple.w;
    float shore = fade_out(0.0, 0.12 + 0.1 * current, depth) * 0.3 / (1.0 + distance / 150.0);
    float amount = max(v_water.w, 0.1 * current) + shore;
    float foam = mix(smoothstep(0.0, 0.45 + 0.5 * v_water.w, lace + 1.1 * amount - 0.46), amount * amount, smoothstep(60.0, 400.0, distance));
    vec4 color = over(surface, over(veil, vec4(white, 0.5 * focus)));
    return over(vec4(white * (0.96 + 0.2 * ripple.x), 0.92 * foam), color);
}
#else
in vec4 v_fog;

// From -1 to 1, with a period of 1. Low quality has no texture of noise.
vec2 waves(vec2 x)
{
    vec2 f = fract(x) * 2.0 - 1.0;
    return 4.0 * f * (1.0 - abs(f));
}

float ripples(vec2 at)
{
    vec2 bend = waves(vec2(dot(at, vec2(0.1875, -0.3125)), dot(at, vec2(0.265625, 0.109375))));
    vec2 crests = waves(vec2(dot(at, vec2(0.5625, 0.25)), dot(at, vec2(-0.375, 0.6875))) + 0.3 * bend + 0.17 * bend.yx);
    return 0.5 * (crests.x + crests.y);
}

vec4 shade()
{
    float distance = length(v_position), current = min(dot(v_water.xy, v_water.xy) * 4.0, 1.0);
    vec2 at = v_position.xz + NEAR_ORIGIN.xz + SECONDS * 0.125, first, second;
    vec2 lag = waves(at * 0.0625);
    float share = drift(at, 0.25 * (lag.x + lag.y), first, second);
    float ripple = mix(ripples(first), ripples(second), share) / (1.0 + distance * distance * 1.5e-4);

    vec3 reflected = vec3(v_position.x, abs(v_position.y), v_position.z) / distance;
    reflected.y = clamp(reflected.y + ripple * (0.035 + 0.06 * current), 0.0, 1.0);
    float grazing = 1.0 - reflected.y;
    grazing *= grazing;
    if (UNDERWATER)
        return vec4(tone_map(AMBIENT * vec3(1.6, 2.8, 2.8)), (1.0 - grazing) * v_fog.a);
    float glint = clamp((dot(reflected, LIGHT) - 0.97) * 33.0, 0.0, 1.0);
    glint *= glint * glint * (0.1 + 0.9 * distance / (distance + 60.0));
    vec3 light = mix(ZENITH, HORIZON, grazing * grazing * 0.6 + max(ripple, 0.0) * 0.5 * current) + DIRECT * (3.0 * glint);
    float strength = min(0.14 + 0.11 * ripple * current + 0.5 * grazing * grazing + 0.6 * glint * DIRECT.r, 1.0);

    vec4 color = vec4(light, strength);
    if (v_water.w > 0.05) {
        float lace = mix(ripples(first.yx * 4.0), ripples(second.yx * 4.0), share) / (1.0 + distance * 0.03);
        float foam = clamp((v_water.w - 0.05) * (0.8 + 0.4 * lace + 0.45 * ripple), 0.0, 0.95);
        color = over(vec4((0.8 + 0.15 * lace) * (1.5 * AMBIENT + DIRECT * LIGHT.y), foam), color);
    }
    return vec4(tone_map(color.rgb), color.a * v_fog.a);
}
#endif

void main()
{
    o_color = shade();
    o_color.a *= v_normal.w * clamp(v_water.z * (16.0 - 11.0 * v_water.w), 0.0, 1.0);
    if (v_water.z < 0.0)
        discard;
}
#endif
