// Only the surface: the bed beneath already has the water's colour.
in vec3 v_position;
out vec4 o_color;

void main()
{
    float distance = length(v_position);
#ifdef PIXEL_LIT
    o_color = water(v_position);
    o_color.a *= 1.0 - smoothstep(0.9, 1.0, distance * FOG);
#else
    vec3 reflected = vec3(v_position.x, abs(v_position.y), v_position.z) / distance;
    float grazing = 1.0 - reflected.y;
    grazing *= grazing;
    float glint = clamp((dot(reflected, LIGHT) - 0.97) * 33.0, 0.0, 1.0);
    glint *= glint * glint;
    vec3 light = mix(ZENITH, HORIZON, grazing * grazing * 0.6) + DIRECT * (3.0 * glint);
    float strength = min(0.1 + 0.5 * grazing * grazing + 0.6 * glint * DIRECT.r, 1.0);
    o_color = vec4(tone_map(UNDERWATER ? AMBIENT * vec3(1.6, 2.8, 2.8) : light), UNDERWATER ? 1.0 - grazing : strength);
    o_color.a *= 1.0 - fog_amount(v_position, distance);
#endif
    o_color.a *= step(distance, DISTANCE); // there is no bed beyond
}
