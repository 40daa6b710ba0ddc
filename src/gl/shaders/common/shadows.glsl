// Reads the sun's cascaded shadow maps, and the top-down maps for ambient occlusion.
#ifdef PIXEL_LIT
uniform sampler2DArrayShadow u_shadows;
// x: the count of cascades, or 0. y: log2 of the distance where the first one ends.
// z: 1 over log2 of the ratio between two cascades. w: the size of a texel.
uniform vec4 u_cascades;
uniform vec3 u_has_top_down_map; // a flag for each layer in top_down.glsl
// From a position into each of 7 cascades, and then each top-down map. The last number of a cascade's is its layer.
uniform mat4 u_map_matrices[10];

// The share of the sun that one cascade lets through, by percentage-closer filtering.
float cascade_light(int i, vec3 position, vec3 normal)
{
    mat4 map = u_map_matrices[i];
    float texel = u_cascades.w / length(vec3(map[0].x, map[1].x, map[2].x));
    float slant = 0.4 + (HIGH_QUALITY ? 2.2 : 1.6) * length(cross(normal, LIGHT));
    vec3 at = (map * vec4(position + (slant * normal + LIGHT) * texel, 1.0)).xyz;
    float sum = 0.0;
    vec2 step = vec2(0.75, 0.3) * u_cascades.w;
    for (int k = 0; k < 4; k++, step = vec2(-step.y, step.x))
        sum += texture(u_shadows, vec4(at.xy + step, map[3].w, at.z));
    if (!HIGH_QUALITY)
        return sum / 4.0;
    step = vec2(0.6, 1.45) * u_cascades.w;
    for (int k = 0; k < 4; k++, step = vec2(-step.y, step.x))
        sum += texture(u_shadows, vec4(at.xy + step, map[3].w, at.z));
    return sum / 8.0;
}

// The share of the sun that reaches a position.
float sunlight(vec3 position, vec3 normal)
{
    float share = cloud_shadow(position);
    if (u_cascades.x == 0.0)
        return share;
    float level = clamp((log2(length(position)) - u_cascades.y) * u_cascades.z + 1.0, 0.0, u_cascades.x - 1.0);
    float lit = cascade_light(int(level), position, normal), next = fract(level) * 6.0 - 5.0;
    if (next > 0.0)
        lit = mix(lit, cascade_light(int(level) + 1, position, normal), next);
    return share * lit;
}

// How far a position lies below its surroundings, in widths of the occlusion map's blur.
float depth_below_surroundings(int i, vec3 position)
{
    vec3 at = (u_map_matrices[7 + i] * vec4(position, 1.0)).xyz;
    float inside = fade_out(0.28, 0.39, length(at.xy - 0.5));
    return (at.z - read_top_down_map(at.xy, i).r) * 100.0 * (i == 0 ? 1.0 : inside);
}

// Ambient occlusion: the share of the sky that reaches a position. It is less in valleys.
float skylight(vec3 position)
{
    return u_has_top_down_map.x > 0.0 ? clamp(1.0 - 1.6 * depth_below_surroundings(0, position), 0.6, 1.25) : 1.0;
}

// From 0 in the open to nearly 1 deep under crowns or a roof.
float overhead_cover(vec3 position)
{
    float depth = u_has_top_down_map.y > 0.0 ? max(depth_below_surroundings(1, position), 0.0) : 0.0;
    return depth / (depth + 0.8);
}
#endif
