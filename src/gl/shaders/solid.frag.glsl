in vec3 v_color;
out vec4 o_color;
#ifdef FADING
flat in vec2 v_shown;
#endif
#ifdef TEXTURED
uniform sampler2D u_texture;
in vec2 v_uv;
in vec3 v_haze;
#endif

void main()
{
#ifdef TEXTURED
    vec4 texel = texture(u_texture, v_uv);
    o_color = vec4(texel.rgb * v_color + v_haze, 1.0);
    if (texel.a < 0.5)
        discard;
#else
    o_color = vec4(v_color, 1.0);
#endif
#ifdef FADING
    if (dither() < v_shown.x || dither() >= v_shown.y)
        discard;
#endif
}
