// Ground with maps. With FADING it also blends in its parent's, which costs twice the look-ups.
layout(location = 0) in vec4 a_position; // w is the morph
layout(location = 1) in vec2 a_uv;
layout(location = 4) in vec4 a_place; // offset, morph
layout(location = 5) in vec4 a_maps;  // in the atlas: the corners of its maps and its parent's part

out vec2 v_uv;
flat out vec4 v_maps;
flat out float v_morph;
#ifdef RICH
out vec3 v_position;
#else
out vec3 v_crowns; // the light on them
out vec4 v_fog;
#endif

void main()
{
    vec3 position = a_position.xyz + a_place.xyz;
    position.y += a_position.w * a_place.w;
    place(position);
    v_uv = a_uv;
    v_maps = a_maps;
    v_morph = a_place.w;
#ifdef RICH
    v_position = position;
#elif !defined(CASTER)
    v_fog = fog(position);
    v_crowns = AMBIENT + DIRECT * sunlit_crowns(position);
#endif
}
