// Light from the sky and from blocks, which a quad has at its corners, and from the host's moving lights.
// `levels` has the sky, red, green and blue, each from 0 to 1. block_light.c must match the curves.

// Brightness mostly follows the brightest colour, so that a torch keeps its hue as it fades.
vec3 emitted_light(vec3 levels)
{
    float brightest = max(levels.r, max(levels.g, levels.b));
    return levels * (levels + brightest) * (0.2 + 0.75 * brightest);
}

// An eye that is used to the day makes little of a torch.
float adaptation(float sky)
{
    return 1.0 / (1.0 + 4.0 * sky * sky * (AMBIENT.g + DIRECT.g * LIGHT.y));
}

#if defined(PIXEL_LIT) || defined(MOVING_LIGHTS)
uniform int u_light_count;
uniform vec3 u_lights[16]; // for each its position, and then its levels

vec3 moving_light(vec3 position, vec3 normal, float sky)
{
    vec3 sum = vec3(0.0);
    for (int i = 0; i < u_light_count; i++) {
        vec3 towards = u_lights[2 * i] - position;
        float distance = length(towards);
        float facing = clamp(0.75 + 0.75 * dot(normal, towards) / (distance + 0.3), 0.0, 1.0);
        sum += emitted_light(max(u_lights[2 * i + 1] - distance * (1.3 / 15.0), 0.0)) * facing;
    }
    return sum * adaptation(sky);
}
#else
#define moving_light(position, normal, sky) vec3(0.0)
#endif

// The share of the sky's light. Shade is a little blue, and so is deep water.
vec3 sky_share(float sky)
{
    return sky * sky * mix(vec3(0.75, 0.95, 1.25), vec3(1.0), sky);
}

// The share of the sun, where no shadow map says whether it comes in.
float sun_share(float sky)
{
    return sky * sky * sky * sky;
}

// What shows the nearest walls in the dark. It does not reach merged blocks, whose shader defines NO_LANTERN.
vec3 lantern(vec3 position, vec3 normal, float sky)
{
#ifdef NO_LANTERN
    return vec3(0.0);
#else
    float squared = dot(position, position) + 0.01;
    float facing = 0.65 - 0.35 * dot(normal, position) * inversesqrt(squared);
    return vec3(LANTERN * (1.0 - sky) * facing / (1.0 + squared * (1.0 / 45.0)));
#endif
}

// `diffuse` and `direct` are the daylight that the surface would have in the open.
vec3 block_light(vec3 position, vec3 normal, vec4 levels, vec3 diffuse, vec3 direct)
{
    return diffuse * sky_share(levels.x) + direct + emitted_light(levels.yzw) * adaptation(levels.x) +
           lantern(position, normal, levels.x);
}

// Fog that darkens in a cave, where no daylight reaches it.
vec4 dim_fog(vec3 position, float sky)
{
    vec4 scattering = fog(position);
    return vec4(scattering.rgb * (UNDERWATER ? 1.0 : 1.0 - (1.0 - sky) * scattering.a), scattering.a);
}
