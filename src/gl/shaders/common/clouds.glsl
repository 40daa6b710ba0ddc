// Volumetric clouds, and the shadows that they cast.
#ifdef PIXEL_LIT
float cloud_density(vec2 at)
{
    return textureLod(u_noise, at / 32768.0, 0.8 + NOISE_BIAS).x +
           0.5 * textureLod(u_noise, at / 131072.0, 3.0 + NOISE_BIAS).x - 1.0 + 0.52 * CLOUD_COVER;
}

float cloud_shadow(vec3 position)
{
    if (CLOUD_COVER == 0.0)
        return 1.0;
    vec2 at = position.xz + CLOUD_ORIGIN + LIGHT.xz * ((CLOUD_HEIGHT - position.y) / max(LIGHT.y, 0.3));
    return 1.0 - 0.72 * smoothstep(0.0, 0.12, cloud_density(at));
}

// Ray-marches a layer of cumulus with flat bases. Denser clouds are taller.
vec3 with_clouds(vec3 sky, vec3 direction, int steps)
{
    if (CLOUD_COVER == 0.0 || direction.y < 0.015)
        return sky;
    const float THICKNESS = 1300.0;
    vec2 drift = direction.xz / (direction.y + 0.09), towards = normalize(SUN.xz + 1e-4) * 330.0;
    vec3 shade = (ZENITH + HORIZON) * 0.36 + CLOUD_LIGHT * 0.1, sum = vec3(0.0);
    float lining = 1.0 + 1.6 * pow(max(dot(direction, SUN), 0.0), 10.0), left = 1.0;
    float start = steps > 8 ? dither() : 0.3;
    for (int i = 0; i < steps && left > 0.02; i++) {
        float rise = (float(i) + start) / float(steps);
        vec2 at = CLOUD_ORIGIN + drift * (max(CLOUD_HEIGHT, 1500.0) + rise * THICKNESS);
        float density = cloud_density(at) - 0.26 * rise * rise - 0.1 * max(0.12 - rise, 0.0) / 0.12;
        if (density < -0.04)
            continue;
        float puffs = textureLod(u_noise, (at + rise * vec2(900.0, 500.0)) / 8192.0, 0.0).w - 0.5;
        if (steps > 32) // fewer steps would miss this detail
            puffs += 0.45 * (textureLod(u_noise, (rotate_noise(at) - rise * 5000.0) / 16384.0, 0.0).w - 0.5);
        float over = cloud_density(at + towards) - 0.26 * (rise + 0.3) * (rise + 0.3) + 0.05 * puffs;
        float opacity = 1.0 - exp(-max(density - 0.11 * puffs, 0.0) * (steps > 32 ? 8.0 : steps > 8 ? 9.0 : 25.0));
        sum += left * opacity * (shade + CLOUD_LIGHT * (lining * (0.45 + rise) * exp(-16.0 * max(over, 0.0))));
        left *= 1.0 - opacity;
    }
    return mix(sky, sky * left + sum, smoothstep(0.015, 0.25, direction.y));
}
#endif
