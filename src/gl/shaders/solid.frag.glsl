#ifndef CASTER
in vec3 v_color;
#endif
out vec4 o_color;
#ifdef FADING
flat in vec2 v_shown;
#endif
#ifdef TEXTURED
uniform sampler2D u_texture;
in vec2 v_uv;
#endif

#ifdef PIXEL_LIT
in vec3 v_position, v_normal, v_local;
flat in float v_kind;

vec4 shade(vec3 color)
{
    vec3 normal = normalize(v_normal), albedo = to_linear(color);
    bool ground = v_kind < 0.25;
    float leaves = v_kind > 0.75 && color.g > 1.1 * color.r ? 1.0 : 0.0;
    vec3 at = ground ? v_position + NEAR_ORIGIN : v_local;
    vec4 rough = detail_noise(ground ? at.xz : vec2(at.x + at.z, at.y * 0.25 + at.z * 0.1), ground ? 8.0 : 1.0);
#ifndef TEXTURED
    albedo *= 1.0 + mix(rough.x * (ground ? 0.4 : v_kind > 0.5 ? 1.5 : 0.0), -1.2 * detail_noise(vec2(at.x + at.z, at.y), 4.0).w, leaves);
#endif
    float sun = sunlight(v_position + LIGHT * (0.4 * leaves), normal), bed = caustics(v_position);
    vec3 shore = with_shore(albedo, v_position);
    vec3 light = daylight(v_position, normal, ground ? sun * bed : sun);
    light += DIRECT * (leaves * leaf_translucency(v_position, normal, sun));
    return final_color((ground ? shore : albedo) * light, fog(v_position));
}
#elif defined(TEXTURED) && !defined(CASTER)
in vec3 v_haze;
#endif

void main()
{
#ifdef TEXTURED
    vec4 texel = texture(u_texture, v_uv);
#else
    const vec4 texel = vec4(1.0);
#endif
#ifdef PIXEL_LIT
    o_color = shade(texel.rgb * v_color);
#elif defined(CASTER)
#elif defined(TEXTURED)
    o_color = vec4(tone_map(to_linear(texel.rgb) * v_color + v_haze), 1.0);
#else
    o_color = vec4(v_color, 1.0);
#endif
#ifdef TEXTURED
    if (texel.a < 0.5)
        discard;
#endif
#ifdef FADING
    if (dither() < v_shown.x || dither() >= v_shown.y)
        discard;
#endif
}
