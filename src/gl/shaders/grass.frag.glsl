in vec3 v_position, v_color;
flat in vec3 v_normal;
out vec4 o_color;

void main()
{
#ifdef RICH
    float sun = sunlight(v_position, v_normal);
    vec3 light = daylight(v_position, v_normal, sun) + DIRECT * (0.6 * through_leaves(v_position, v_normal, sun));
    o_color = finish(to_linear(v_color) * light, fog(v_position));
#endif
}
