uniform sampler2D u_texture;

in vec2 v_uv;
in vec3 v_position;
flat in vec4 v_color;
flat in vec3 v_normal;
flat in vec2 v_shown;
out vec4 o_color;

void main()
{
    vec4 texel = texture(u_texture, v_uv);
    if (texel.a < 0.5 || dither() < v_shown.x || dither() >= v_shown.y)
        discard;
#ifdef PIXEL_LIT
    vec3 normal = normalize(v_normal + (texel.gbg - 0.5) * vec3(0.9, 0.7, -0.6));
    float sun = sunlight(v_position + LIGHT * v_color.w, vec3(0.0)); // offset, so that a card does not shadow itself
    vec3 light = daylight(v_position, normal, sun) + DIRECT * leaf_translucency(v_position, normal, sun);
    o_color = final_color(to_linear(v_color.rgb * (2.0 * texel.r)) * light, fog(v_position));
#endif
}
