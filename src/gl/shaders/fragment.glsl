// For every fragment shader. With RICH, the effects of medium and high quality.

// A fixed number from 0 up to 1 for each pixel, evenly spread (Roberts's R2 sequence).
float dither()
{
    return fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
}

#ifdef RICH
uniform sampler2DArrayShadow u_shadows;
uniform sampler2DArray u_reliefs; // blurred heights from above: of the land, and of what is near
uniform sampler2D u_grain;        // a fractal's height, its two slopes, and cells
uniform vec4 u_cascades;          // how many, log2 of the first one's end, 1/log2 of their ratio, a texel
uniform mat4 u_maps[10];          // from a position into each cascade, each relief, and the turf
uniform vec3 u_has_reliefs;

// Centred on 0. Places repeat every 512 m near by, and every 131,072 m afar; so must `period`.
vec4 grain(vec2 at, float period)
{
    return texture(u_grain, at / period) - 0.5;
}

vec2 turned(vec2 at)
{
    return mat2(3.0, 4.0, -4.0, 3.0) * at;
}

float cloud_bulk(vec2 at)
{
    return textureLod(u_grain, at / 32768.0, 0.8).x + 0.5 * textureLod(u_grain, at / 131072.0, 3.0).x - 1.0 +
           0.52 * CLOUD_COVER;
}

float under_clouds(vec3 position)
{
    if (CLOUD_COVER == 0.0)
        return 1.0;
    vec2 at = position.xz + CLOUD_ORIGIN + LIGHT.xz * ((CLOUD_HEIGHT - position.y) / max(LIGHT.y, 0.3));
    return 1.0 - 0.72 * smoothstep(0.0, 0.12, cloud_bulk(at));
}

// Marches through a layer of heaps with flat bases, the taller the bulkier.
vec3 with_clouds(vec3 sky, vec3 direction, int steps)
{
    if (CLOUD_COVER == 0.0 || direction.y < 0.015)
        return sky;
    const float THICKNESS = 1300.0;
    vec2 drift = direction.xz / (direction.y + 0.09), towards = normalize(SUN.xz + 1e-4) * 330.0;
    vec3 shade = (ZENITH + HORIZON) * 0.36 + CLOUD_LIGHT * 0.1, sum = vec3(0.0);
    float lining = 1.0 + 1.6 * pow(max(dot(direction, SUN), 0.0), 10.0), left = 1.0;
    float start = steps > 8 ? dither() : 0.3;
    for (int i = 0; i < steps && left > 0.02; i++) {
        float rise = (float(i) + start) / float(steps);
        vec2 at = CLOUD_ORIGIN + drift * (max(CLOUD_HEIGHT, 1500.0) + rise * THICKNESS);
        float bulk = cloud_bulk(at) - 0.26 * rise * rise - 0.1 * max(0.12 - rise, 0.0) / 0.12;
        if (bulk < -0.04)
            continue;
        float puffs = textureLod(u_grain, (at + rise * vec2(900.0, 500.0)) / 8192.0, 0.0).w - 0.5;
        if (steps > 32) // fewer would step over these
            puffs += 0.45 * (textureLod(u_grain, (turned(at) - rise * 5000.0) / 16384.0, 0.0).w - 0.5);
        float over = cloud_bulk(at + towards) - 0.26 * (rise + 0.3) * (rise + 0.3) + 0.05 * puffs;
        float opacity = 1.0 - exp(-max(bulk - 0.11 * puffs, 0.0) * (steps > 32 ? 8.0 : steps > 8 ? 9.0 : 25.0));
        sum += left * opacity * (shade + CLOUD_LIGHT * (lining * (0.45 + rise) * exp(-16.0 * max(over, 0.0))));
        left *= 1.0 - opacity;
    }
    return mix(sky, sky * left + sum, smoothstep(0.015, 0.25, direction.y));
}

float cascade_light(int i, vec3 position, vec3 normal)
{
    mat4 map = u_maps[i];
    float texel = u_cascades.w / length(vec3(map[0].x, map[1].x, map[2].x));
    float slant = 0.4 + (FINE ? 2.2 : 1.6) * length(cross(normal, LIGHT));
    vec3 at = (map * vec4(position + (slant * normal + LIGHT) * texel, 1.0)).xyz;
    float sum = 0.0;
    vec2 step = vec2(0.75, 0.3) * u_cascades.w;
    for (int k = 0; k < 4; k++, step = vec2(-step.y, step.x))
        sum += texture(u_shadows, vec4(at.xy + step, float(i), at.z));
    if (!FINE)
        return sum / 4.0;
    step = vec2(0.6, 1.45) * u_cascades.w;
    for (int k = 0; k < 4; k++, step = vec2(-step.y, step.x))
        sum += texture(u_shadows, vec4(at.xy + step, float(i), at.z));
    return sum / 8.0;
}

// The share of the sun that reaches a place.
float sunlight(vec3 position, vec3 normal)
{
    float share = under_clouds(position);
    if (u_cascades.x == 0.0)
        return share;
    float level = clamp((log2(length(position)) - u_cascades.y) * u_cascades.z + 1.0, 0.0, u_cascades.x - 1.0);
    float lit = cascade_light(int(level), position, normal), next = fract(level) * 6.0 - 5.0;
    if (next > 0.0)
        lit = mix(lit, cascade_light(int(level) + 1, position, normal), next);
    return share * lit;
}

// How far a place is below its surroundings, in widths of the relief's blur.
float sunk(int i, vec3 position)
{
    vec3 at = (u_maps[7 + i] * vec4(position, 1.0)).xyz;
    float inside = fade(0.28, 0.39, length(at.xy - 0.5));
    return (at.z - textureLod(u_reliefs, vec3(at.xy, float(i)), 0.0).r) * 100.0 * (i == 0 ? 1.0 : inside);
}

// The share of the sky that reaches it: less in valleys, and under crowns and roofs.
float skylight(vec3 position)
{
    float valley = u_has_reliefs.x > 0.0 ? clamp(1.0 - 1.6 * sunk(0, position), 0.6, 1.25) : 1.0;
    float cover = u_has_reliefs.y > 0.0 ? max(sunk(1, position), 0.0) : 0.0;
    return valley * (1.0 - 0.55 * cover / (cover + 0.8));
}

vec3 daylight(vec3 position, vec3 normal, float sun)
{
    return ambient_light(LIGHT, normal) * skylight(position) + DIRECT * (sun * max(dot(normal, LIGHT), 0.0));
}

// Sunlight that a crown scatters, above all towards an eye that looks into the sun.
float through_leaves(vec3 position, vec3 normal, float sun)
{
    float against = max(dot(normalize(position), LIGHT), 0.0);
    return sun * (0.1 + 0.5 * against * against * against) * clamp(0.8 - dot(normal, LIGHT), 0.0, 1.0);
}

// Bright threads that waves focus on a shallow bed, as a factor on sunlight.
float caustics(vec3 position)
{
    vec2 at = position.xz + NEAR_ORIGIN.xz;
    at += grain(at + SECONDS / 2.0, 16.0).yz * 1.2;
    float threads = min(grain(at + SECONDS / 4.0, 16.0).w, grain(turned(at) - SECONDS, 64.0).w + 0.15);
    float depth = SEA - position.y;
    return 1.0 + smoothstep(0.0, 0.6, depth) / (1.0 + 0.03 * depth * depth) * 2.2 * max(threads, -0.12);
}

// Darkens ground where waves wet it, and lays foam over their edge.
vec3 with_shore(vec3 albedo, vec3 position)
{
    vec2 at = position.xz + NEAR_ORIGIN.xz;
    float lace = grain(at + SECONDS / 16.0, 8.0).w, wander = grain(at, 128.0).x;
    float depth = clamp(SEA - position.y, -1.0, 1.0); // with no sea, sin() could not take it
    float swell = sin(SECONDS * 1.1781 + wander * 14.0 + depth * 9.0);
    float foam = smoothstep(-0.05, 0.0, depth) * fade(0.0, 0.42, depth) * (0.75 + 0.25 * swell);
    foam = UNDERWATER ? 0.0 : smoothstep(0.3, 0.9, foam * (1.0 + 0.9 * lace + 1.5 * grain(at, 4.0).x)) / (1.0 + length(position) / 900.0);
    return mix(albedo * (1.0 - 0.35 * smoothstep(-0.4, -0.12, depth) * fade(0.0, 1.0, depth)), vec3(0.85), 0.85 * foam);
}

// Multisampling extrapolates beyond thin triangles, and tone() has poles below 0.
vec4 finish(vec3 light, vec4 air)
{
    return vec4(tone(max(light * air.a + air.rgb, 0.0)) + (dither() - 0.5) / 255.0, 1.0);
}
#endif
