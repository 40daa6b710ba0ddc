in vec3 v_direction;
out vec4 o_color;

void main()
{
    vec3 direction = normalize(v_direction);
    float disc = clamp((dot(direction, u_sun) - 0.9985) * 750.0, 0.0, 1.0);
    disc *= disc;
    o_color = vec4(mix(sky_color(direction), vec3(1.0, 0.99, 0.94), disc * disc), 1.0);
}
