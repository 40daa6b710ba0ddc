// Ground with a colour map and a normal map. FADING blends in the parent tile's maps, which doubles
// the texture reads.
layout(location = 0) in vec4 a_position; // w is the morph
layout(location = 1) in vec2 a_uv;
layout(location = 4) in vec4 a_offset; // offset, morph
layout(location = 5) in vec4 a_maps;   // atlas coordinates of the tile's maps, and of its part of the parent's

out vec2 v_uv;
flat out vec4 v_maps;
flat out float v_morph;
#ifdef PIXEL_LIT
out vec3 v_position;
#else
out vec3 v_crowns; // the light on the canopy
out vec4 v_fog;
#endif

void main()
{
    vec3 position = a_position.xyz + a_offset.xyz;
    position.y += a_position.w * a_offset.w;
    set_position(position);
    v_uv = a_uv;
    v_maps = a_maps;
    v_morph = a_offset.w;
#ifdef PIXEL_LIT
    v_position = position;
#elif !defined(CASTER)
    v_fog = fog(position);
    v_crowns = AMBIENT + DIRECT * sunlit_crowns(position);
#endif
}
