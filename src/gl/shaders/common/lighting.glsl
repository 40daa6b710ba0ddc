// The light that falls on a surface, for each pixel.
#ifdef PIXEL_LIT
vec3 daylight(vec3 position, vec3 normal, float sun)
{
    return ambient_light(LIGHT, normal) * skylight(position) + DIRECT * (sun * max(dot(normal, LIGHT), 0.0));
}

// Sunlight that a crown scatters, above all towards an eye that looks into the sun.
float leaf_translucency(vec3 position, vec3 normal, float sun)
{
    float against = max(dot(normalize(position), LIGHT), 0.0);
    return sun * (0.1 + 0.5 * against * against * against) * clamp(0.8 - dot(normal, LIGHT), 0.0, 1.0);
}
#endif
