uniform sampler2D u_atlas; // each normal map lies to the right of its colour map
uniform vec2 u_map_size;

// Centroid: with multisampling, a pixel's centre can lie outside the triangle and its map.
centroid in vec2 v_uv;
centroid in vec4 v_fog;
#ifdef FADING
centroid in vec3 v_parent;
#endif
out vec4 o_color;

vec3 lit(vec2 uv)
{
    vec3 normal = texture(u_atlas, vec2(uv.x + u_map_size.x, uv.y)).xyz * 2.0 - 1.0;
    return texture(u_atlas, uv).rgb * light(normal);
}

void main()
{
    vec3 color = lit(v_uv);
#ifdef FADING
    color = mix(color, lit(v_parent.xy), v_parent.z);
#endif
    o_color = vec4(color * v_fog.a + v_fog.rgb, 1.0);
}
