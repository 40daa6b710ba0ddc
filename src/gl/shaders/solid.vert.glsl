// Trees and flat-shaded ground. Without PIXEL_LIT they are lit and fogged at the vertices.
layout(location = 0) in vec4 a_position; // w is the morph
layout(location = 2) in vec4 a_normal;   // w is 0 for ground, 1/3 for a plain model, 2/3 if grained, and 1 if leafy
layout(location = 3) in vec4 a_color;
layout(location = 4) in vec4 a_offset;    // offset, morph
layout(location = 5) in vec4 a_transform; // cosine, sine, scale, brightness
layout(location = 6) in vec4 a_tree;      // sway, and which pixels show

out vec3 v_color;
#ifdef FADING
flat out vec2 v_shown;
#endif
#ifdef TEXTURED
layout(location = 7) in vec2 a_uv; // shares its bytes with the morph
out vec2 v_uv;
#endif
#ifdef PIXEL_LIT
out vec3 v_position, v_normal, v_local;
flat out float v_kind;
#elif defined(TEXTURED)
out vec3 v_haze;
#endif

void main()
{
    vec3 local = rotate_y(a_position.xyz, a_transform.xy), normal = rotate_y(a_normal.xyz * 2.0 - 1.0, a_transform.xy);
#if defined(PIXEL_LIT) || defined(CASTER)
    // Under leaf cards, the crown's mesh shrinks and darkens to become their core.
    float core = a_normal.w > 0.75 && a_color.g > 1.1 * a_color.r
                     ? sqrt(leaf_card_share(a_offset.xyz, a_transform.z))
                     : 0.0;
    local -= vec3(local.x * 0.1, normal.y * 0.015, local.z * 0.1) * core;
#endif
    local.xz += local.y * local.y * a_tree.xy;
    vec3 position = local * a_transform.z + a_offset.xyz;
#ifdef TEXTURED
    v_uv = a_uv / 2048.0;
#else
    position.y += a_position.w * a_offset.w;
#endif
    set_position(position);
#ifdef FADING
    v_shown = a_tree.zw;
#endif

#ifdef PIXEL_LIT
    v_color = a_color.rgb * a_transform.w * (1.0 - 0.25 * core);
    v_position = position;
    v_normal = normal;
    v_local = rotate_y(a_position.xyz, a_transform.xy) * a_transform.z;
    v_kind = a_normal.w;
#elif !defined(CASTER)
    vec4 scattering = fog(position);
    vec3 light = light_from(LIGHT, normal) + moving_light(position, normal, 1.0);
    v_color = to_linear(a_color.rgb * a_transform.w) * light * scattering.a;
#ifdef TEXTURED
    v_haze = scattering.rgb;
#else
    v_color = tone_map(v_color + scattering.rgb);
#endif
#endif
}
