uniform sampler2DArray u_impostors; // layers alternate between colours and normals

in vec2 v_uv;
flat in vec4 v_sun;
#ifndef CASTER
flat in vec4 v_haze;
#endif
flat in float v_shown;
out vec4 o_color;
#ifdef PIXEL_LIT
in vec3 v_position;
flat in vec3 v_transform; // cosine, sine and the crown's radius
#endif

void main()
{
    vec4 color = biased_texture(u_impostors, vec3(v_uv, v_sun.w), -0.5);
#ifndef CASTER
    vec3 normal = biased_texture(u_impostors, vec3(v_uv, v_sun.w + 1.0), -0.5).xyz * 2.0 - 1.0;
#endif
    if (color.a < 0.5 || dither() < v_shown)
        discard;
#ifdef PIXEL_LIT
    normal.xz = vec2(normal.x * v_transform.x - normal.z * v_transform.y,
                     normal.x * v_transform.y + normal.z * v_transform.x);
    // A billboard casts the shadow of a card through its trunk, so sample on the crown's sunny side.
    float sun = sunlight(v_position + (LIGHT * 0.9 + normal * 0.4) * v_transform.z, vec3(0.0));
    vec3 light = daylight(v_position, normal, sun) + DIRECT * (0.4 * leaf_translucency(v_position, normal, sun));
    o_color = final_color(to_linear(color.rgb) * light, v_haze);
#elif !defined(CASTER)
    o_color = vec4(tone_map(to_linear(color.rgb) * light_from(v_sun.xyz, normal) * v_haze.a + v_haze.rgb), 1.0);
#endif
}
