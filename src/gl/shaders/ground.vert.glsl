// Ground with maps. With FADING it also blends in its parent's, which costs twice the look-ups.
layout(location = 0) in vec4 a_position; // w is the morph
layout(location = 1) in vec2 a_uv;
layout(location = 4) in vec4 a_place; // offset, morph
layout(location = 5) in vec4 a_maps;  // the corners of its own maps and of its parent's part

uniform vec2 u_map_size; // as a share of the atlas

centroid out vec2 v_uv;
centroid out vec4 v_fog;
#ifdef FADING
centroid out vec3 v_parent; // place in the atlas, and weight
#endif

void main()
{
    vec3 position = a_position.xyz + a_place.xyz;
    position.y += a_position.w * a_place.w;
    gl_Position = u_view_projection * vec4(position, 1.0);
    gl_ClipDistance[0] = u_distance - length(position);
    v_uv = a_maps.xy + a_uv * u_map_size;
    v_fog = fog(position);
#ifdef FADING
    v_parent = vec3(a_maps.zw + a_uv * 0.5 * u_map_size, a_place.w);
#endif
}
