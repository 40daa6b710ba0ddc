// The surface of water, to be blended over a bed that has the colour of its depth.
#ifdef RICH
uniform sampler2D u_mirror;
uniform mat4 u_into_mirror; // all 0 if there is none

vec3 wave_normal(vec3 position)
{
    vec2 near = position.xz + NEAR_ORIGIN.xz, far = position.xz + FAR_ORIGIN.xz;
    vec2 slope = grain(near + SECONDS * vec2(0.5, 0.25), 16.0).yz * 0.5 +
                 grain(near * vec2(1.0, 2.0) - SECONDS * vec2(0.75, -0.5), 64.0).yz * 0.6 +
                 grain(far * vec2(2.0, 1.0) + SECONDS, 256.0).yz * 0.2;
    float breeze = 0.15 + 0.3 * smoothstep(-0.15, 0.2, grain(far, 4096.0).x);
    return normalize(vec3(slope.x * breeze, 1.0, slope.y * breeze));
}

// From below, the sky shows through a round window, and the rest mirrors the depths.
vec4 water_from_below(vec3 position, vec3 ray, vec3 normal, vec4 air)
{
    float window = smoothstep(0.3, 0.75, dot(ray, normalize(normal * vec3(3.0, 1.0, 3.0))));
    float sun = pow(max(dot(refract(ray, -normal, 1.33), LIGHT), 0.0), 24.0);
    return finish(mix(HORIZON, AMBIENT * vec3(1.6, 2.8, 2.8), window) + DIRECT * (3.0 * sun), air);
}

vec4 water(vec3 position)
{
    float distance = length(position);
    vec3 ray = position / distance, normal = wave_normal(position);
    vec4 air = fog(position);
    if (UNDERWATER && ray.y > 0.0)
        return water_from_below(position, ray, normal, air);

    vec3 bounced = reflect(ray, normal);
    bounced.y = abs(bounced.y);
    float fresnel = 0.06 + 0.8 * pow(1.0 - clamp(-dot(ray, normal), 0.0, 1.0), 4.0);
    vec3 color = finish(with_clouds(sky_color(bounced), bounced, 3), air).rgb;
    float open = 1.0;

    vec4 seen = u_into_mirror * vec4(position, 1.0);
    if (seen.w > 0.0 && abs(position.y - SEA) < 0.01 + 1e-5 * distance) {
        vec2 at = seen.xy / seen.w * 0.5 + 0.5 + vec2(dot(normal.xz, vec2(-ray.z, ray.x)) * 0.08, dot(normal.xz, ray.xz) * 0.25);
        vec4 land = vec4(0.0);
        for (float k = -1.0; k < 1.5; k++)
            land += textureLod(u_mirror, at + vec2(0.0, k * 0.003), 0.0) / 3.0;
        color = color * (1.0 - land.a) + land.rgb;
        open -= land.a;
    }
    color *= mix(vec3(1.0), vec3(0.86, 0.92, 0.95), air.a);

    // Afar, waves are smaller than a pixel, and spread the glint instead.
    float sharp = mix(900.0, 120.0, distance / (distance + 400.0));
    float glint = pow(max(dot(normalize(LIGHT - ray), normal), 0.0), sharp * 2.0) * sharp * 0.012 * (fresnel + 0.25);
    vec3 sparkle = tone(DIRECT * (glint * open * air.a * sunlight(position, vec3(0.0, 1.0, 0.0))));
    sparkle *= sparkle;
    float alpha = mix(fresnel, 1.0, sparkle.r);
    return vec4(mix(color * fresnel, vec3(1.0), sparkle) / alpha, alpha);
}
#endif
