// Water: caustics and foam on the bed, and the surface, which is blended over the bed. The bed
// already has the colour of the water's depth.
#ifdef PIXEL_LIT
uniform sampler2D u_reflection;
uniform mat4 u_reflection_matrix; // zeros if there is no reflection
uniform float u_reflection_height; // of the water that it was drawn for

// The bright lines that waves focus on a shallow bed, as a factor on sunlight.
float caustics(vec3 position)
{
    vec2 at = position.xz + NEAR_ORIGIN.xz;
    at += detail_noise(at + SECONDS / 2.0, 16.0).yz * 1.2;
    float threads = min(detail_noise(at + SECONDS / 4.0, 16.0).w,
                        detail_noise(rotate_noise(at) - SECONDS, 64.0).w + 0.15);
    float depth = SEA - position.y;
    return 1.0 + smoothstep(0.0, 0.6, depth) / (1.0 + 0.03 * depth * depth) * 2.2 * max(threads, -0.12);
}

// Darkens ground where waves wet it, and lays foam over their edge.
vec3 with_shore(vec3 albedo, vec3 position)
{
    vec2 at = position.xz + NEAR_ORIGIN.xz;
    float lace = detail_noise(at + SECONDS / 16.0, 8.0).w, wander = detail_noise(at, 128.0).x;
    float depth = clamp(SEA - position.y, -1.0, 1.0); // with no sea, the depth is too large for sin()
    float swell = sin(SECONDS * 1.1781 + wander * 14.0 + depth * 9.0);
    float foam = smoothstep(-0.05, 0.0, depth) * fade_out(0.0, 0.42, depth) * (0.75 + 0.25 * swell);
    foam = UNDERWATER ? 0.0 : smoothstep(0.3, 0.9, foam * (1.0 + 0.9 * lace + 1.5 * detail_noise(at, 4.0).x)) /
           (1.0 + length(position) / 900.0);
    return mix(albedo * (1.0 - 0.35 * smoothstep(-0.4, -0.12, depth) * fade_out(0.0, 1.0, depth)), vec3(0.85), 0.85 * foam);
}

vec3 wave_normal(vec3 position)
{
    vec2 near = position.xz + NEAR_ORIGIN.xz, far = position.xz + FAR_ORIGIN.xz;
    vec2 slope = detail_noise(near + SECONDS * vec2(0.5, 0.25), 16.0).yz * 0.5 +
                 detail_noise(near * vec2(1.0, 2.0) - SECONDS * vec2(0.75, -0.5), 64.0).yz * 0.6 +
                 detail_noise(far * vec2(2.0, 1.0) + SECONDS, 256.0).yz * 0.2;
    float breeze = 0.15 + 0.3 * smoothstep(-0.15, 0.2, detail_noise(far, 4096.0).x);
    return normalize(vec3(slope.x * breeze, 1.0, slope.y * breeze));
}

// From below, the sky shows through Snell's window, and the rest reflects the depths.
vec4 water_from_below(vec3 position, vec3 ray, vec3 normal, vec4 scattering)
{
    float window = smoothstep(0.3, 0.75, dot(ray, normalize(normal * vec3(3.0, 1.0, 3.0))));
    float sun = pow(max(dot(refract(ray, -normal, 1.33), LIGHT), 0.0), 24.0);
    return final_color(mix(HORIZON, AMBIENT * vec3(1.6, 2.8, 2.8), window) + DIRECT * (3.0 * sun), scattering);
}

// `mirrored` is how well the planar reflection suits this surface, from 0 to 1.
vec4 water_surface(vec3 position, vec3 normal, float mirrored)
{
    float distance = length(position);
    vec3 ray = position / distance;
    vec4 scattering = fog(position);
    if (UNDERWATER && ray.y > 0.0)
        return water_from_below(position, ray, normal, scattering);

    vec3 bounced = reflect(ray, normal);
    bounced.y = abs(bounced.y);
    float fresnel = 0.06 + 0.8 * pow(1.0 - clamp(-dot(ray, normal), 0.0, 1.0), 4.0);
    vec3 color = final_color(with_clouds(sky_color(bounced), bounced, 3), scattering).rgb;
    float open = 1.0;

    vec4 projected = u_reflection_matrix * vec4(position, 1.0);
    if (projected.w > 0.0 && mirrored > 0.0) {
        vec2 at = projected.xy / projected.w * 0.5 + 0.5 +
                  vec2(dot(normal.xz, vec2(-ray.z, ray.x)) * 0.08, dot(normal.xz, ray.xz) * 0.25);
        vec4 land = vec4(0.0);
        for (float k = -1.0; k < 1.5; k++)
            land += textureLod(u_reflection, at + vec2(0.0, k * 0.003), 0.0) * (mirrored / 3.0);
        color = color * (1.0 - land.a) + land.rgb;
        open -= land.a;
    }
    color *= mix(vec3(1.0), vec3(0.86, 0.92, 0.95), scattering.a);

    // Far away, waves are smaller than a pixel, and spread the glint instead.
    float sharp = mix(900.0, 120.0, distance / (distance + 400.0));
    float glint = pow(max(dot(normalize(LIGHT - ray), normal), 0.0), sharp * 2.0) * sharp * 0.012 * (fresnel + 0.25);
    vec3 sparkle = tone_map(DIRECT * (glint * open * scattering.a * sunlight(position, vec3(0.0, 1.0, 0.0))));
    sparkle *= sparkle;
    float alpha = mix(fresnel, 1.0, sparkle.r);
    return vec4(mix(color * fresnel, vec3(1.0), sparkle) / alpha, alpha);
}

vec4 water(vec3 position)
{
    float off_plane = abs(position.y - u_reflection_height);
    return water_surface(position, wave_normal(position), off_plane < 0.01 + 1e-5 * length(position) ? 1.0 : 0.0);
}
#endif
