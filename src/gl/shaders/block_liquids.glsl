// How water looks on the faces of blocks, for block.frag.glsl.

// A diver makes out the shore through the surface overhead, except in the glare of the sun.
float opacity_from_below(vec3 color, vec3 ray)
{
    return 1.0 - 0.28 * smoothstep(0.15, 0.6, ray.y) * fade_out(0.45, 0.9, color.r);
}

#if defined(PIXEL_LIT) && defined(TRANSLUCENT)
// The speed along x and z on a top, in metres a second, and the share of foam. On a side, y is the fall's speed.
flat in vec3 v_flow;

// Streaks of foam, which are drawn out along the flow and move with it.
vec4 with_foam(vec4 color, vec3 position, vec3 normal)
{
    float speed = max(abs(v_flow.x), abs(v_flow.y));
    if (speed == 0.0) // for the whole quad, so derivatives stay defined
        return color;
    vec2 way = v_flow.xy / speed;
    vec3 place = position + NEAR_ORIGIN;
    vec2 at = (abs(normal.y) > 0.5 ? place.xz : vec2(place.x + place.z, -place.y)) - v_flow.xy * SECONDS;
    at = vec2(dot(at, way), 4.0 * dot(at, vec2(-way.y, way.x)));
    float lace = detail_noise(at, 16.0).x + 0.6 * detail_noise(at, 8.0).w;
    float foam = 0.08 + 0.45 * smoothstep(0.02, 0.3, lace);
    return mix(color, vec4(0.92, 0.96, 1.0, 1.0), foam * v_flow.z);
}
#endif

#ifdef SUBMERGED
in vec4 v_surface; // the position, and the share of the sky if this is a surface that is seen from below

// A cheap water_from_below(). Its ripples are in steps, as the texture's are, and repeat where the origin wraps.
vec4 with_sky_overhead(vec4 color)
{
    vec3 ray = normalize(v_surface.xyz);
    vec2 at = floor((v_surface.xz + NEAR_ORIGIN.xz) * 16.0) * (6.2831853 / 256.0);
    float time = SECONDS * 1.1781;
    at += 0.22 * sin(at.yx * vec2(3.0, 2.0) + time);
    float ripple = sin(dot(at, vec2(7.0, 3.0)) + time) + sin(dot(at, vec2(-5.0, 9.0)) - time) +
                   0.6 * sin(dot(at, vec2(17.0, -11.0)) + 2.0 * time);
    float window = smoothstep(0.15, 0.9, ray.y * (1.0 + 0.13 * ripple));
    float sun = max(dot(ray, normalize(LIGHT + vec3(0.0, 0.5, 0.0))) + 0.012 * ripple, 0.0);
    vec4 scattering = fog(v_surface.xyz);
    vec3 light = mix(HORIZON, AMBIENT * vec3(1.6, 2.8, 2.8), window) + DIRECT * (2.0 * pow(min(sun, 1.0), 40.0));
    vec3 sky = mix(tone_map(light * scattering.a + scattering.rgb), color.rgb, 0.2);
    return mix(color, vec4(sky, opacity_from_below(sky, ray)), v_surface.w);
}
#endif
