// Trees and flat-shaded ground. Without RICH they are lit and fogged at the vertices.
layout(location = 0) in vec4 a_position; // w is the morph
layout(location = 2) in vec4 a_normal;   // w is 0 for ground, 1 for a leafy plant, and else between
layout(location = 3) in vec4 a_color;
layout(location = 4) in vec4 a_place; // offset, morph
layout(location = 5) in vec4 a_turn;  // cosine, sine, scale, brightness
layout(location = 6) in vec4 a_tree;  // sway, and which pixels show

out vec3 v_color;
#ifdef FADING
flat out vec2 v_shown;
#endif
#ifdef TEXTURED
layout(location = 7) in vec2 a_uv; // in the place of the morph
out vec2 v_uv;
#endif
#ifdef RICH
out vec3 v_position, v_normal, v_local;
flat out float v_kind;
#elif defined(TEXTURED)
out vec3 v_haze;
#endif

void main()
{
    vec3 local = turn(a_position.xyz, a_turn.xy), normal = turn(a_normal.xyz * 2.0 - 1.0, a_turn.xy);
#if defined(RICH) || defined(CASTER)
    // Under its sprays, a crown is only their dark core.
    float core = a_normal.w > 0.75 && a_color.g > 1.1 * a_color.r ? sqrt(spray_share(a_place.xyz, a_turn.z)) : 0.0;
    local -= vec3(local.x * 0.1, normal.y * 0.015, local.z * 0.1) * core;
#endif
    local.xz += local.y * local.y * a_tree.xy;
    vec3 position = local * a_turn.z + a_place.xyz;
#ifdef TEXTURED
    v_uv = a_uv / 2048.0;
#else
    position.y += a_position.w * a_place.w;
#endif
    place(position);
#ifdef FADING
    v_shown = a_tree.zw;
#endif

#ifdef RICH
    v_color = a_color.rgb * a_turn.w * (1.0 - 0.25 * core);
    v_position = position;
    v_normal = normal;
    v_local = turn(a_position.xyz, a_turn.xy) * a_turn.z;
    v_kind = a_normal.w;
#elif !defined(CASTER)
    vec4 air = fog(position);
    v_color = to_linear(a_color.rgb * a_turn.w) * light_from(LIGHT, normal) * air.a;
#ifdef TEXTURED
    v_haze = air.rgb;
#else
    v_color = tone(v_color + air.rgb);
#endif
#endif
}
