uniform sampler2D u_atlas; // each normal map lies to the right of its colour map
uniform vec3 u_map_size;   // a map's sides as a share of the atlas, and half a texel as one of a map

in vec2 v_uv;
in vec3 v_crowns;
in vec4 v_fog;
flat in vec4 v_maps;
flat in float v_morph;
out vec4 o_color;

vec3 lit(vec2 at)
{
    vec4 normal = texture(u_atlas, vec2(at.x + u_map_size.x, at.y));
    return texture(u_atlas, at).rgb * mix(light(normal.xyz * 2.0 - 1.0), v_crowns, 0.6 * normal.a);
}

void main()
{
    // With multisampling a pixel's centre can lie outside its triangle, and so in another map.
    // `centroid` should see to that, but Mesa 22's llvmpipe gets it wrong.
    vec2 within = clamp(v_uv, u_map_size.z, 1.0 - u_map_size.z) * u_map_size.xy;
    vec3 color = lit(v_maps.xy + within);
#ifdef FADING
    color = mix(color, lit(v_maps.zw + within * 0.5), v_morph);
#endif
    o_color = vec4(color * v_fog.a + v_fog.rgb, 1.0);
}
