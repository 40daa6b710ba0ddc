// The grass blades of one patch, each a kite-shaped quad. The grass map gives the ground's height and colour.
uniform sampler2D u_noise;
uniform mat4 u_map_matrices[10];

layout(location = 4) in vec4 a_offset; // the patch's corner, and its seed

out vec3 v_position, v_color;
flat out vec3 v_normal;

// These must match draw_list.c.
const float PATCH = 8.0, BLADES = 16384.0, FULL = 5.0, REACH = 46.0;

// Returns the ground's colour, and its height in w.
vec4 read_grass_map(vec2 at)
{
    vec4 texel = read_top_down_map((u_map_matrices[9] * vec4(at.x, 0.0, at.y, 1.0)).xy, 2);
    return vec4(texel.rgb, (texel.a - u_map_matrices[9][3].z) / u_map_matrices[9][1].z);
}

void main()
{
    uint number = uint(gl_VertexID >> 2);
    vec4 random = random4(number + (uint(a_offset.w) << 14));
    vec2 even = vec2(uvec2(3242174889u, 2447445414u) * number >> 8) / 16777216.0; // Roberts's R2 sequence
    vec2 at = a_offset.xz + fract(even + random.xy * 0.03 + a_offset.w * 0.618) * PATCH;
    vec4 ground = read_grass_map(at);
    vec3 root = vec3(at.x, ground.w, at.y);
    v_normal = normalize(vec3(ground.w - read_grass_map(at + vec2(0.5, 0.0)).w, 0.5,
                              ground.w - read_grass_map(at + vec2(0.0, 0.5)).w));

    float distance = length(root), share = min(FULL * FULL / (distance * distance), 1.0);
    vec4 clumps = textureLod(u_noise, (at + NEAR_ORIGIN.xz) / 16.0, 0.0) - 0.5;
    float height = (0.2 + 0.2 * random.z * random.z) * (1.0 + 1.4 * clumps.x - 0.7 * clumps.w);
    height *= clamp((1.0 - float(number) / BLADES / share) * 4.0, 0.0, 1.0) * fade_out(0.55 * REACH, REACH, distance);
    height *= smoothstep(0.6, 1.0, material_weights(ground.rgb).x) * smoothstep(0.3, 0.8, root.y - SEA) *
              step(0.6, v_normal.y);
    float width = 0.011 * pow(share, -0.33) * min(height * 8.0, 1.0);

    vec2 upwind = at + NEAR_ORIGIN.xz - vec2(3.0 * SECONDS, 0.0);
    float gust = textureLod(u_noise, upwind / 128.0, 1.0 + NOISE_BIAS).x - 0.35;
    vec2 lean = (random.xy - 0.5) * 1.3 + vec2(gust * (1.5 + 0.6 * sin(SECONDS * 3.1416 + random.w * 6.0)), 0.0) * WIND;
    int corner = gl_VertexID & 3;
    float rise = corner == 0 ? -0.15 : corner == 2 ? 1.0 : 0.35;
    vec3 side = vec3(-at.y, 0.0, at.x) / max(length(at), 1e-3) * float((corner & 1) * (2 - corner));
    v_position = root + vec3(lean.x * rise, 1.0, lean.y * rise) * (rise * height) + side * width;

    // Far away only the tips show, and those must match the bare ground beyond.
    float depth = mix(0.55, 0.1, smoothstep(4.0, 30.0, distance));
    v_color = ground.rgb * grass_tint(u_noise, at) * (1.0 + depth * (rise - 0.6)) *
              (0.86 + vec3(0.3, 0.22, 0.1) * random.w + 0.25 * clumps.x);
    if (random.w > 0.97 && clumps.x > 0.05) { // the head of a flower
        v_position = root + vec3(lean.x * 0.5, 1.1, lean.y * 0.5) * height +
                     (side + vec3(0.0, corner == 0 ? -0.7 : corner == 2 ? 0.7 : 0.0, 0.0)) * (1.7 * width);
        v_color = random.z > 0.5 ? vec3(0.9, 0.88, 0.82) : vec3(0.92, 0.74, 0.14);
    }
    set_position(v_position);
}
