out vec4 o_color;

#ifdef TEXTURED
uniform sampler2DArray u_tiles; // layer 0 is white

in vec2 v_uv;
flat in float v_layer;
in vec4 v_light;
in vec3 v_haze;

void main()
{
    vec4 color = texture(u_tiles, vec3(v_uv, v_layer)) * v_light;
#ifdef CUT_OUT
    if (color.a < 0.5)
        discard;
#endif
#ifndef TRANSLUCENT
    color.a = 1.0;
#endif
    o_color = vec4(color.rgb + v_haze, color.a);
}
#else
in vec4 v_color;

void main()
{
    o_color = v_color;
}
#endif
