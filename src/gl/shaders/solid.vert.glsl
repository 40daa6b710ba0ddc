// Trees and flat-shaded ground: coloured, lit and fogged at the vertices.
layout(location = 0) in vec4 a_position; // w is the morph
layout(location = 2) in vec4 a_normal;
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
out vec3 v_haze;
#endif

vec3 turn(vec3 v)
{
    return vec3(v.x * a_turn.x - v.z * a_turn.y, v.y, v.x * a_turn.y + v.z * a_turn.x);
}

void main()
{
    vec3 local = turn(a_position.xyz);
    local.xz += local.y * local.y * a_tree.xy;
    vec3 position = local * a_turn.z + a_place.xyz;
#ifndef TEXTURED
    position.y += a_position.w * a_place.w;
#endif
    gl_Position = u_view_projection * vec4(position, 1.0);
    gl_ClipDistance[0] = u_distance - length(position);

    vec4 air = fog(position);
    v_color = a_color.rgb * light(turn(a_normal.xyz * 2.0 - 1.0)) * (a_turn.w * air.a);
#ifdef FADING
    v_shown = a_tree.zw;
#endif
#ifdef TEXTURED
    v_uv = a_uv / 2048.0;
    v_haze = air.rgb;
#else
    v_color += air.rgb;
#endif
}
