uniform sampler2D u_ground_colors, u_ground_normals; // see ground_atlas.h
uniform vec3 u_map_size; // xy: a map's size in atlas coordinates. z: half a texel in map coordinates

in vec2 v_uv;
flat in vec4 v_maps;
flat in float v_morph;
#ifdef GRASS_MAP
out TOP_DOWN_TEXEL o_color;
#else
out vec4 o_color;
#endif

#if defined(PIXEL_LIT) || defined(MOVING_LIGHTS) || defined(MATERIALS)
uniform float u_pixel_angle;
in vec3 v_position;
#endif

vec3 faded_by = vec3(0.0); // how the parent's map has changed the colour
vec2 laid = vec2(0.0);     // how much of the ground has a texture, and how much is a bare material

// normal.w is the share of canopy.
void read_maps(vec2 uv, out vec3 color, out vec4 normal)
{
    // With multisampling a pixel's centre can lie outside its triangle, and so in another map.
    // `centroid` should see to that, but Mesa 22's llvmpipe gets it wrong.
    vec2 within = clamp(uv, u_map_size.z, 1.0 - u_map_size.z) * u_map_size.xy;
    vec2 at = v_maps.xy + within;
    vec4 paint = texture(u_ground_colors, at);
    vec2 square = texture(u_ground_normals, at).xy;
#ifdef FADING
    at = v_maps.zw + within * 0.5;
    faded_by = -paint.rgb;
    paint = mix(paint, texture(u_ground_colors, at), v_morph);
    faded_by += paint.rgb;
    square = mix(square, texture(u_ground_normals, at).xy, v_morph);
#endif
    square = square * (255.0 / 254.0) - 128.0 / 254.0;
    vec2 level = vec2(square.x + square.y, square.x - square.y);
    color = paint.rgb;
    normal = vec4(normalize(vec3(level.x, 1.0 - abs(level.x) - abs(level.y), level.y)), paint.a);
}

#ifdef MATERIALS
flat in float v_step;

// `jitter` is in map coordinates, and `roughness` is noise around 0.
void add_materials(inout vec3 color, vec3 normal, vec2 jitter, float roughness)
{
    float size = round(0.5 / u_map_size.z);
    blend b = read_blend(v_uv * size - 0.5, jitter * size, size, v_morph);
    b.under.rgb += faded_by;
#ifdef CASTER
    color = color_for_blades(b);
#else
    footprint f = make_footprint(v_position, normal, u_pixel_angle);
    color = mix(color, draw_materials(b, f, roughness, v_step, laid), b.under.a);
#endif
}
#else
#define add_materials(color, normal, jitter, roughness)
#endif

#ifdef PIXEL_LIT
// Noise projected along all three axes, so that cliffs do not stretch it. Returns a gradient, and a
// height in w.
vec4 triplanar_noise(vec3 at, vec3 sides, float period, out float cells)
{
    vec4 top = detail_noise(at.xz, period) * sides.y;
    vec4 east = detail_noise(at.zy * vec2(1.0, 2.0), period) * sides.x; // flattened, like strata
    vec4 south = detail_noise(at.xy * vec2(1.0, 2.0), period) * sides.z;
    cells = top.w + east.w + south.w;
    return vec4(top.y + south.y, east.z + south.z, top.z + east.y, top.x + east.x + south.x);
}

void add_detail(inout vec3 color, inout vec3 normal, float bare)
{
    vec3 shares = material_weights(color);
    shares.xy *= 1.0 - vec2(max(laid.x, laid.y), laid.x);
    float grass = shares.x * smoothstep(-1.0, 0.0, v_position.y - SEA), rock = shares.y;

    vec3 sides = normal * normal;
    sides *= sides;
    sides /= sides.x + sides.y + sides.z;
    float cracks[3];
    vec4 small = triplanar_noise(v_position + NEAR_ORIGIN, sides, 4.0, cracks[0]);
    vec4 middle = triplanar_noise(v_position + NEAR_ORIGIN, sides, 32.0, cracks[1]);
    vec4 large = triplanar_noise(v_position + FAR_ORIGIN, sides, 512.0, cracks[2]);
    vec4 blades = detail_noise(rotate_noise(v_position.xz + NEAR_ORIGIN.xz), 4.0);

    float stone = 0.5 * (small.w + middle.w + large.w) - 0.25 * cracks[1] - 0.2 * cracks[2];
    stone -= 0.3 * fade_out(0.0, 0.012, abs(middle.w + 0.15 * small.w)) *
             fade_out(10.0, 60.0, length(v_position)) + 0.25 * smoothstep(0.05, 0.3, cracks[0]);
    stone += 0.5 * blades.x * sides.y;
    float lawn = 0.25 * small.w + 0.08 * middle.w + 0.1 * large.w + 0.5 * blades.x - 0.3 * blades.w;
    color *= 1.0 + bare * (rock * stone + grass * lawn + (1.0 - rock - grass - laid.x) * (0.15 * small.w + 0.25 * blades.x) +
                           laid.x * (0.16 * small.w + 0.24 * middle.w + 0.2 * large.w));
    color *= mix(vec3(1.0), grass_tint(u_noise, v_position.xz), grass * bare);
    color *= 1.0 - 0.2 * grass * u_has_top_down_map.z * fade_out(5.0, 28.0, length(v_position)); // among blades
    vec3 bump = (small.xyz + middle.xyz + large.xyz) * (0.2 + 0.7 * rock + 0.4 * laid.x * (1.0 - sides.y)) +
                (small.xyz * 0.5 + large.xyz * 0.15) * grass;
    normal = normalize(normal - bare * (bump - normal * dot(bump, normal)));
}

void main()
{
    // Jitter makes the blur between two colours look like a ragged border. It fades out towards the
    // tile's edges, where neighbours must agree.
    vec2 jitter = detail_noise(v_position.xz + NEAR_ORIGIN.xz, 8.0).yz +
                  detail_noise(v_position.xz + NEAR_ORIGIN.xz, 64.0).yz;
    vec2 inside = clamp((0.5 - u_map_size.z - abs(v_uv - 0.5)) * 40.0, 0.0, 1.0);
    vec3 color;
    vec4 map;
    jitter *= inside.x * inside.y * u_map_size.z * 4.0;
    read_maps(v_uv + jitter, color, map);
    add_materials(color, map.xyz, jitter, detail_noise(v_position.xz + NEAR_ORIGIN.xz, 2.0).x +
                                              0.7 * detail_noise(v_position.xz + NEAR_ORIGIN.xz, 16.0).x);
    vec3 plain = map.xyz, normal = plain;
    add_detail(color, normal, 1.0 - map.a);

    // The mesh may be a pixel or two off, and that error must cast no shadow. Deep water hides shadows.
    vec3 lifted = v_position + vec3(0.0, length(v_position) * u_pixel_angle * (HIGH_QUALITY ? 0.6 : 1.2), 0.0);
    float sun = mix(sunlight(lifted, plain), 0.6, smoothstep(1.0, 8.0, SEA - v_position.y));
    float facing = max(dot(normal, LIGHT), 0.0) * smoothstep(-0.1, 0.1, dot(plain, LIGHT));
    facing = mix(facing * caustics(v_position), sunlit_crowns(v_position), 0.5 * map.a);
    vec3 light = shade_light(v_position, normal, sun) + DIRECT * (sun * facing) + moving_light(v_position, normal, 1.0);
    o_color = final_color(with_shore(to_linear(color), v_position) * light, fog(v_position));
}
#elif defined(CASTER)
void main()
{
#ifdef GRASS_MAP
    vec3 color;
    vec4 normal;
    read_maps(v_uv, color, normal);
    add_materials(color, normal.xyz, vec2(0.0), 0.0);
    o_color = to_top_down_texel(vec4(color, DEPTH));
#endif
}
#else
in vec3 v_crowns;
in vec4 v_fog;

void main()
{
    vec3 color;
    vec4 normal;
    read_maps(v_uv, color, normal);
    add_materials(color, normal.xyz, vec2(0.0), 0.0);
    vec3 light = AMBIENT * (0.7 + 0.3 * normal.y) + DIRECT * max(dot(normal.xyz, LIGHT), 0.0);
    light = mix(light, v_crowns, 0.6 * normal.a) + moving_light(v_position, normal.xyz, 1.0);
    o_color = vec4(tone_map(to_linear(color) * light * v_fog.a + v_fog.rgb), 1.0);
}
#endif
