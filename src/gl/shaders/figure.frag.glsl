out vec4 o_color;

#ifdef TEXTURED
uniform sampler2D u_texture;
in vec2 v_uv;
#endif
#ifndef CASTER
in vec3 v_position, v_color;
flat in vec4 v_tint;
#endif
#ifdef PIXEL_LIT
in vec3 v_normal;
flat in vec4 v_levels, v_gradient;
#elif !defined(CASTER)
in vec3 v_light, v_haze;
#endif

void main()
{
#ifdef TEXTURED
    vec4 texel = texture(u_texture, v_uv);
#else
    const vec4 texel = vec4(1.0);
#endif
#ifndef CASTER
    vec3 color = mix(texel.rgb * v_color, v_tint.rgb, v_tint.a);
#endif
#ifdef PIXEL_LIT
    o_color = shade_model(color, v_position, v_normal, v_levels, v_gradient);
#elif !defined(CASTER)
    o_color = vec4(tone_map(max(model_albedo(color, v_position) * v_light + v_haze, 0.0)), 1.0);
#endif
#ifdef CUT_OUT
    if (texel.a < 0.5)
        discard;
#endif
}
