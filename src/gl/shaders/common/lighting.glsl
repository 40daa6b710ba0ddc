// The light that falls on a surface, for each pixel.
#ifdef PIXEL_LIT
// All but the direct sun. Near the eye, what casts a shadow also scatters a part of the sun into it.
// Crowns give back in this way most of the sky that they hide. Far shadows keep their depth.
vec3 shade_light(vec3 position, vec3 normal, float sun)
{
    float cover = overhead_cover(position), near = fade_out(60.0, 600.0, length(position));
    vec3 scattered = DIRECT * (near * min(2.5 * LIGHT.y, 1.0) * (1.0 - sun) * (0.06 + 0.2 * cover));
    return ambient_light(LIGHT, normal) * (skylight(position) * (1.0 - 0.4 * cover)) + scattered;
}

// Shadow maps let the sun in at a window, but know nothing of water.
float sun_share_with_shadows(vec3 position, float sky)
{
    return u_cascades.x > 0.0 && position.y > SEA - 0.01 ? min(1.5 * sky, 1.0) : sun_share(sky);
}

vec3 daylight(vec3 position, vec3 normal, float sun)
{
    return shade_light(position, normal, sun) + DIRECT * (sun * max(dot(normal, LIGHT), 0.0)) +
           moving_light(position, normal, 1.0);
}

// Sunlight that a crown scatters, above all towards an eye that looks into the sun.
float leaf_translucency(vec3 position, vec3 normal, float sun)
{
    float against = max(dot(normalize(position), LIGHT), 0.0);
    return sun * (0.1 + 0.5 * against * against * against) * clamp(0.8 - dot(normal, LIGHT), 0.0, 1.0);
}
#endif
