// Only the surface: the bed beneath already has the water's colour.
in vec3 v_position;
out vec4 o_color;

void main()
{
    float distance = length(v_position);
    vec3 mirrored = vec3(v_position.x, abs(v_position.y), v_position.z) / distance;
    float grazing = 1.0 - mirrored.y;
    grazing *= grazing;
    float glint = clamp((dot(mirrored, u_sun) - 0.97) * 33.0, 0.0, 1.0);
    glint *= glint * glint;
    float strength = min(0.1 + 0.5 * grazing * grazing + 0.6 * glint, 1.0);

    // It fades out where the view ends, fog or no fog: there is no bed beyond.
    strength *= 1.0 - max(fog_amount(distance), step(u_distance, distance));
    o_color = vec4(mix(sky_color(mirrored) * vec3(0.82, 0.92, 0.98), vec3(1.0, 0.98, 0.9), glint), strength);
}
