in vec3 v_direction;
out vec4 o_color;

#ifdef PIXEL_LIT
// Each cell of a lattice around the eye has at most one star.
float star(vec3 direction)
{
    vec3 at = direction * 110.0;
    uvec3 cell = uvec3(ivec3(floor(at)) + 128);
    uint bits = (cell.x * 73856093u ^ cell.y * 19349663u ^ cell.z * 83492791u) * 2654435769u;
    bits = (bits ^ bits >> 15) * 2246822519u;
    vec4 random = vec4(uvec4(bits, bits >> 8, bits >> 16, bits >> 24) & 255u) / 255.0;
    return pow(random.w, 14.0) * fade_out(0.0, 0.2, distance(fract(at), 0.2 + 0.6 * random.xyz));
}
#endif

void main()
{
    vec3 direction = normalize(v_direction);
    float above = UNDERWATER ? 0.0 : clamp(direction.y * 40.0, 0.0, 1.0);
#ifdef PIXEL_LIT
    float off = distance(direction, LIGHT);
    vec3 color = sky_color(direction);
    color += DIRECT * (above * (fade_out(0.011, 0.014, off) * 40.0 + 0.0006 / (off * off + 0.0004)));
    if (NIGHT > 0.0)
        color += NIGHT * 0.7 * above * min(direction.y * 4.0, 1.0) * star(direction);
    o_color = final_color(with_clouds(color, direction, HIGH_QUALITY ? 48 : 24), vec4(0.0, 0.0, 0.0, 1.0));
#else
    float disc = clamp((dot(direction, LIGHT) - 0.9985) * 700.0, 0.0, 1.0);
    disc *= disc;
    o_color = vec4(tone_map(sky_color(direction) + DIRECT * (disc * disc * above * 12.0)), 1.0);
#endif
}
