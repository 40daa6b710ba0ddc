uniform sampler2DArray u_impostors; // colours and normals by turns

in vec2 v_uv;
flat in vec4 v_sun;
flat in vec4 v_haze;
flat in float v_shown;
out vec4 o_color;

void main()
{
    vec4 color = texture(u_impostors, vec3(v_uv, v_sun.w));
    vec3 normal = texture(u_impostors, vec3(v_uv, v_sun.w + 1.0)).xyz * 2.0 - 1.0;
    if (color.a < 0.5 || dither() < v_shown)
        discard;
    o_color = vec4(color.rgb * light_from(v_sun.xyz, normal) * v_haze.a + v_haze.rgb, 1.0);
}
