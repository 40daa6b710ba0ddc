// Blades on one patch of ground, each a kite. They take height and colour from the map of turf.
uniform sampler2DArray u_reliefs;
uniform sampler2D u_grain;
uniform mat4 u_maps[10];

layout(location = 4) in vec4 a_place; // the patch's corner, and its seed

out vec3 v_position, v_color;
flat out vec3 v_normal;

// As in lists.c.
const float PATCH = 8.0, BLADES = 16384.0, FULL = 5.0, REACH = 46.0;

vec4 turf(vec2 at)
{
    vec4 texel = textureLod(u_reliefs, vec3((u_maps[9] * vec4(at.x, 0.0, at.y, 1.0)).xy, 2.0), 0.0);
    return vec4(texel.rgb, (texel.a - u_maps[9][3].z) / u_maps[9][1].z);
}

void main()
{
    uint number = uint(gl_VertexID >> 2);
    vec4 luck = dice(number + (uint(a_place.w) << 14));
    vec2 even = vec2(uvec2(3242174889u, 2447445414u) * number >> 8) / 16777216.0; // R2
    vec2 at = a_place.xz + fract(even + luck.xy * 0.03 + a_place.w * 0.618) * PATCH;
    vec4 ground = turf(at);
    vec3 root = vec3(at.x, ground.w, at.y);
    v_normal = normalize(vec3(ground.w - turf(at + vec2(0.5, 0.0)).w, 0.5, ground.w - turf(at + vec2(0.0, 0.5)).w));

    float distance = length(root), share = min(FULL * FULL / (distance * distance), 1.0);
    vec4 clumps = textureLod(u_grain, (at + NEAR_ORIGIN.xz) / 16.0, 0.0) - 0.5;
    float height = (0.2 + 0.2 * luck.z * luck.z) * (1.0 + 1.4 * clumps.x - 0.7 * clumps.w);
    height *= clamp((1.0 - float(number) / BLADES / share) * 4.0, 0.0, 1.0) * fade(0.55 * REACH, REACH, distance);
    height *= smoothstep(0.6, 1.0, materials(ground.rgb).x) * smoothstep(0.3, 0.8, root.y - SEA) * step(0.6, v_normal.y);
    float width = 0.011 * pow(share, -0.33) * min(height * 8.0, 1.0);

    float gust = textureLod(u_grain, (at + NEAR_ORIGIN.xz - vec2(3.0 * SECONDS, 0.0)) / 128.0, 1.0).x - 0.35;
    vec2 lean = (luck.xy - 0.5) * 1.3 + vec2(gust * (1.5 + 0.6 * sin(SECONDS * 3.1416 + luck.w * 6.0)), 0.0) * WIND;
    int corner = gl_VertexID & 3;
    float rise = corner == 0 ? -0.15 : corner == 2 ? 1.0 : 0.35;
    vec3 side = vec3(-at.y, 0.0, at.x) / max(length(at), 1e-3) * float((corner & 1) * (2 - corner));
    v_position = root + vec3(lean.x * rise, 1.0, lean.y * rise) * (rise * height) + side * width;

    // Afar only tips show, and those must match the bare ground beyond.
    float depth = mix(0.55, 0.1, smoothstep(4.0, 30.0, distance));
    v_color = ground.rgb * turf_tint(u_grain, at) * (1.0 + depth * (rise - 0.6)) *
              (0.86 + vec3(0.3, 0.22, 0.1) * luck.w + 0.25 * clumps.x);
    if (luck.w > 0.97 && clumps.x > 0.05) { // the head of a flower
        v_position = root + vec3(lean.x * 0.5, 1.1, lean.y * 0.5) * height +
                     (side + vec3(0.0, corner == 0 ? -0.7 : corner == 2 ? 0.7 : 0.0, 0.0)) * (1.7 * width);
        v_color = luck.z > 0.5 ? vec3(0.9, 0.88, 0.82) : vec3(0.92, 0.74, 0.14);
    }
    place(v_position);
}
