// Light, sky and haze, for every shader. Positions are relative to the camera, and light is linear.
uniform mat4 u_view_projection;
uniform vec4 u_air[15]; // fwi_air says what each of these is

// llvmpipe fetches a uniform anew for every few pixels, at more cost than all the sums done with it.
// So the plain sky and sea, which have few vertices, are handed the air by those.
#if !defined(HANDED_AIR) || defined(RICH) || defined(CASTER)
#undef HANDED_AIR
#define AIR u_air
#elif defined(FRAGMENT)
flat in vec4 v_air[10];
#define AIR v_air
#else
flat out vec4 v_air[10];
#define AIR u_air
#endif

#define LIGHT AIR[0].xyz
#define DISTANCE AIR[0].w
#define DIRECT AIR[1].rgb
#define FOG AIR[1].w
#define AMBIENT AIR[2].rgb
#define HAZE AIR[2].w
#define ZENITH AIR[3].rgb
#define ALTITUDE AIR[3].w
#define HORIZON AIR[4].rgb
#define SEA AIR[4].w
#define GLOW AIR[5].rgb
#define NIGHT AIR[5].w
#define SUN AIR[6].xyz
#define LANTERN AIR[6].w
#define HAZE_TINT AIR[7].rgb
#define SECONDS AIR[7].w
#define NEAR_ORIGIN AIR[8].xyz
#define FLOOR AIR[8].w
#define FAR_ORIGIN AIR[9].xyz
#define UNDERWATER (AIR[9].w > 0.0)
#define CLOUD_ORIGIN AIR[10].xy
#define CLOUD_HEIGHT AIR[10].z
#define CLOUD_COVER AIR[10].w
#define CLOUD_LIGHT AIR[11].rgb
#define FINE (AIR[11].w > 0.0)
#define ROCK AIR[12].rgb
#define SAND AIR[13].rgb
#define SNOW AIR[14].rgb
#define WIND AIR[14].w

// From 1 down to 0. smoothstep() is undefined with its edges the other way round.
float fade(float from, float to, float x)
{
    return 1.0 - smoothstep(from, to, x);
}

// Close enough to the sRGB curve.
vec3 to_linear(vec3 color)
{
    return color * color;
}

// A film's toe and shoulder, and the sRGB curve, in one division. daylight.c has its inverse.
vec3 tone(vec3 x)
{
    return x * (1.08 * x + 0.085) / (x * (x + 0.335) + 0.0075);
}

// From the sky, and from the sunlit ground.
vec3 ambient_light(vec3 light, vec3 normal)
{
    return AMBIENT * (0.74 + 0.26 * normal.y + 0.12 * dot(normal, light)) +
           DIRECT * (0.07 * LIGHT.y * (1.0 - normal.y));
}

vec3 light_from(vec3 light, vec3 normal)
{
    return ambient_light(light, normal) + DIRECT * max(dot(normal, light), 0.0);
}

// Crowns are round, so they are bright with the sun behind the eye, and dark against it.
float sunlit_crowns(vec3 position)
{
    float phase = 0.5 + 0.5 * dot(normalize(vec3(0.0, 0.3, 0.0) - normalize(position)), LIGHT);
    return 0.7 * phase * phase;
}

// Daylight dies away in caves and deep water, red first. A lantern lets them be explored.
vec3 dimmed(vec3 daylight, vec3 position, vec3 normal, float dim)
{
    vec3 left = 1.0 - dim * vec3(0.93, 0.90, 0.86);
    float squared = dot(position, position) + 0.01;
    float facing = 0.65 - 0.35 * dot(normal, position) * inversesqrt(squared);
    return daylight * left * left + vec3(1.0, 0.72, 0.44) * (LANTERN * dim * facing / (1.0 + squared / 45.0));
}

vec3 block_light(vec3 position, vec3 normal, float occlusion, float dim)
{
    return dimmed(light_from(LIGHT, normal), position, normal, dim) * (1.0 - 0.24 * occlusion);
}

vec3 sky_color(vec3 direction)
{
    float low = 0.2 / (max(direction.y, 0.0) + 0.2);
    low *= low;
    float near = 0.5 + 0.5 * dot(direction, SUN);
    near *= near;
    float wide = near * near, tight = wide * wide;
    tight *= tight;
    return mix(ZENITH, HORIZON, low) + GLOW * (wide * low + tight * tight * 0.3);
}

// How much of what lies there is lost. Haze thins with height, and is complete where the view ends.
float fog_amount(vec3 position, float distance)
{
    float thin = 1.0 / (1.0 + max(ALTITUDE + 0.5 * position.y, 0.0) / 1400.0);
    float depth = distance * HAZE * thin;
    return mix(depth / (depth + 1.0), 1.0, smoothstep(0.5, 1.0, distance * FOG));
}

// Light becomes `light * fog.a + fog.rgb`. Thin haze is blue; thick haze is the sky.
vec4 fog(vec3 position)
{
    float distance = length(position);
    float amount = fog_amount(position, distance);
    vec3 color = sky_color(position / max(distance, 1e-6)) * mix(HAZE_TINT, vec3(1.0), amount);
    return vec4(color * amount, 1.0 - amount);
}

// No daylight reaches the air in a cave.
vec4 dim_fog(vec3 position, float dim)
{
    vec4 air = fog(position);
    return vec4(air.rgb * (UNDERWATER ? 1.0 : 1.0 - dim * air.a), air.a);
}

#ifdef RICH
// The shares of grass, rock, and sand or snow. Maps hold only the blend, so each is known by its colour.
vec3 materials(vec3 color)
{
    float rock = fade(0.07, 0.16, distance(normalize(color + 1e-3), normalize(ROCK + 1e-3)));
    float soft = max(fade(0.12, 0.3, distance(color, SNOW)), fade(0.1, 0.25, distance(color, SAND)));
    return vec3((1.0 - rock) * (1.0 - soft), rock * (1.0 - soft), soft);
}

// Lush and dry patches, which the ground and its blades share.
vec3 turf_tint(sampler2D grain, vec2 at)
{
    float dry = textureLod(grain, (at + NEAR_ORIGIN.xz) / 256.0, 0.0).x - 0.5;
    return 1.0 + vec3(0.5, 0.22, 0.1) * dry / (1.0 + dot(at, at) / 1e6);
}
#endif
