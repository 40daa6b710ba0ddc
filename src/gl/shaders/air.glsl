// Light, sky and fog, shared by every shader. Positions are relative to the camera.
uniform mat4 u_view_projection;
uniform vec3 u_sun;
uniform float u_distance; // where the view ends, so that it does not end in the shapes of tiles
uniform float u_fog; // 1 over the distance at which fog ends, or 0 for none

// Colours stay in sRGB. The square root brings linear light close to that curve.
vec3 light_from(vec3 sun, vec3 normal)
{
    vec3 sky = vec3(0.19, 0.25, 0.34) * (0.7 + 0.3 * normal.y);
    return sqrt(sky + vec3(1.46, 1.30, 1.0) * max(dot(normal, sun), 0.0));
}

vec3 light(vec3 normal)
{
    return light_from(u_sun, normal);
}

// Full contrast between a block's faces would be harsh, and where it is dim there is no sun.
vec3 block_light(vec3 position, vec3 normal, float occlusion, float dim)
{
    vec3 lit = mix(light(normal), light(vec3(0.0, 1.0, 0.0)), 0.3 + 0.55 * dim);
    lit *= 0.97 + 0.13 * dot(normal, u_sun) * (1.0 - dim); // so that shade has some relief too
    lit *= (0.94 + 0.09 * normal.y) * (1.0 - 0.17 * occlusion);
    float lantern = 1.0 / (1.0 + dot(position, position) / 700.0); // or caves could not be explored
    return lit * mix(vec3(1.0), mix(vec3(0.30, 0.40, 0.50), vec3(0.92, 0.86, 0.76), lantern), dim);
}

vec3 sky_color(vec3 direction)
{
    float up = max(direction.y + 0.05, 0.0);
    float low = 1.0 - up * up / (up + 0.12);
    low *= low;
    vec3 color = mix(vec3(0.27, 0.47, 0.80), vec3(0.76, 0.84, 0.92), low * (0.35 + 0.65 * low * low));
    float glow = max(dot(direction, u_sun), 0.0);
    glow *= glow;
    glow *= glow;
    return mix(color, vec3(1.0, 0.96, 0.88), glow * glow * 0.45);
}

// How much of what lies that far away is lost. It reaches 1 where the view ends.
float fog_amount(float distance)
{
    float t = min(distance * u_fog, 1.0);
    return mix(t / (t + 1.0), 1.0, smoothstep(0.55, 1.0, t));
}

// A surface's colour becomes `color * fog.a + fog.rgb`. Thin haze is blue; thick haze is the sky.
vec4 fog(vec3 position)
{
    float distance = length(position);
    float amount = fog_amount(distance);
    vec3 color = mix(vec3(0.55, 0.68, 0.88), sky_color(position / max(distance, 1e-6)), amount);
    return vec4(color * amount, 1.0 - amount);
}
