in vec3 v_position, v_color;
flat in vec3 v_normal;
out vec4 o_color;

void main()
{
#ifdef PIXEL_LIT
    float sun = sunlight(v_position, v_normal);
    vec3 light = daylight(v_position, v_normal, sun) + DIRECT * (0.6 * leaf_translucency(v_position, v_normal, sun));
    o_color = final_color(to_linear(v_color) * light, fog(v_position));
#endif
}
