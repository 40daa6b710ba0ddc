// Ground with a colour map and a normal map. FADING blends in the parent tile's maps, which doubles
// the texture reads. MATERIALS is for a tile that also has a map of materials.
uniform vec3 u_map_size; // z is half a texel in map coordinates

layout(location = 0) in float a_height;
layout(location = 1) in vec4 a_bytes;  // see ground_vertex.h
layout(location = 4) in vec4 a_offset; // offset, morph
layout(location = 5) in vec4 a_maps;   // atlas coordinates of the tile's maps, and of its part of the parent's
layout(location = 6) in vec4 a_units;  // metres in a step along x and along z, and in a unit of morph; an entry

const float SKIRT_LEAN = 1.0 / 16.0; // must match ground_layout.h

out vec2 v_uv;
flat out vec4 v_maps;
flat out float v_morph;
#ifdef MATERIALS
flat out float v_material_entry;
flat out float v_step;
#endif
#if defined(PIXEL_LIT) || defined(MOVING_LIGHTS) || defined(MATERIALS)
out vec3 v_position;
#endif
#ifndef PIXEL_LIT
out vec3 v_crowns; // the light on the canopy
out vec4 v_fog;
#endif

void main()
{
    vec2 place = a_bytes.xy - 1.0;
    vec2 texel = clamp(place, 0.0, round(0.5 / u_map_size.z) - 1.0);
    vec2 level = (texel + (place - texel) * SKIRT_LEAN) * a_units.xy;
    vec3 position = vec3(level.x, a_height, level.y) + a_offset.xyz;
    position.y += (a_bytes.z + a_bytes.w * 256.0 - 32768.0) * a_units.z * a_offset.w;
    set_position(position);
    v_uv = (2.0 * texel + 1.0) * u_map_size.z;
    v_maps = a_maps;
    v_morph = a_offset.w;
#ifdef MATERIALS
    v_material_entry = a_units.w;
    v_step = a_units.x;
#endif
#if defined(PIXEL_LIT) || defined(MOVING_LIGHTS) || defined(MATERIALS)
    v_position = position;
#endif
#if !defined(PIXEL_LIT) && !defined(CASTER)
    v_fog = fog(position);
    v_crowns = AMBIENT + DIRECT * sunlit_crowns(position);
#endif
}
