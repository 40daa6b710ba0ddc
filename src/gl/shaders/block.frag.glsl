out vec4 o_color;

#ifdef FADING
flat in vec3 v_shown;
#endif

#ifdef TEXTURED
uniform sampler2DArray u_tiles; // tile 0 is white
in vec2 v_uv;
flat in float v_layer;

#ifdef PACKED_TILES
// Each layer holds 4 by 4 tiles. Lookups stay half a texel inside the tile, so that none reads its neighbour.
vec4 read_tile()
{
    float size = float(textureSize(u_tiles, 0).x / 4);
    float level = log2(max(max(length(dFdx(v_uv)), length(dFdy(v_uv))) * size, 1e-6));
    float inset = min(0.5 * exp2(ceil(max(level, 0.0))) / size, 0.5);
    int tile = int(v_layer);
    vec2 at = vec2(tile & 3, tile >> 2 & 3) + clamp(fract(v_uv), inset, 1.0 - inset);
    return textureLod(u_tiles, vec3(at / 4.0, float(tile >> 4)), level);
}
#else
vec4 read_tile()
{
    return texture(u_tiles, vec3(v_uv, v_layer));
}
#endif
#endif

#ifdef PIXEL_LIT
in vec3 v_position;
in vec4 v_levels;
in float v_occlusion;
flat in vec4 v_color;
flat in vec4 v_normal; // w: how far above this face the slope that it approximates may lie
flat in float v_liquid, v_facing;

vec4 shade(vec4 color)
{
    vec3 normal = v_normal.xyz;
    vec4 levels = clamp(v_levels, 0.0, 1.0);
    float sun = sunlight(v_position + vec3(0.0, v_normal.w, 0.0), normal);
    float direct = sun * v_facing * (UNDERWATER ? caustics(v_position) : 1.0);
#ifdef CUT_OUT
    direct += leaf_translucency(v_position, normal, sun);
#endif
    direct *= sun_share_with_shadows(v_position, levels.x);
    vec3 light = block_light(v_position, normal, levels, shade_light(v_position, normal, sun), DIRECT * direct);
    light = (light + moving_light(v_position, normal, levels.x)) * (1.0 - 0.24 * clamp(v_occlusion, 0.0, 3.0));
    vec4 lit = vec4(final_color(to_linear(color.rgb) * light, dim_fog(v_position, levels.x)).rgb, color.a);
#ifdef TRANSLUCENT
    vec4 surface = water(v_position);
    if (v_liquid > 0.0 && normal.y > 0.5) {
        surface.a *= levels.x * levels.x;
        lit.a *= 0.75;
        float alpha = mix(lit.a, 1.0, surface.a);
        lit = vec4(mix(lit.rgb * lit.a, surface.rgb, surface.a) / alpha, alpha);
    }
#endif
    return lit;
}
#elif defined(CASTER)
#elif defined(TEXTURED)
in vec4 v_light;
in vec3 v_haze;
#else
in vec4 v_color;
#endif
#ifdef MOVING_LIGHTS
in vec3 v_position;
in vec4 v_albedo;
flat in vec3 v_normal;
#endif

void main()
{
#ifdef TEXTURED
    vec4 color = read_tile();
#else
    vec4 color = vec4(1.0);
#endif
#if defined(PIXEL_LIT) && defined(TRANSLUCENT)
    color = shade(with_foam(color * v_color, v_position, v_normal.xyz));
    color.a *= v_liquid > 1.5 ? opacity_from_below(color.rgb, normalize(v_position)) : 1.0;
#elif defined(PIXEL_LIT)
    color = shade(color * v_color);
#elif defined(CASTER)
#elif defined(TEXTURED)
    vec3 light = v_light.rgb;
#ifdef MOVING_LIGHTS
    light += v_albedo.rgb * moving_light(v_position, v_normal, v_albedo.w);
#endif
    color = vec4(tone_map(to_linear(color.rgb) * light + v_haze), color.a * v_light.a);
#ifdef SUBMERGED
    color = with_sky_overhead(color);
#endif
#else
    color = v_color;
#endif
#ifdef CUT_OUT
    if (color.a < 0.5)
        discard;
#elif defined(SHAPES)
    if (color.a < v_shown.z)
        discard;
#endif
#ifdef FADING
    if (dither() < v_shown.x || dither() >= v_shown.y)
        discard;
#endif
#ifndef TRANSLUCENT
    color.a = 1.0;
#endif
    o_color = color;
}
