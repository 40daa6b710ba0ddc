// Light, sky and fog, for every shader. Positions are relative to the camera, and light is linear.
uniform mat4 u_view_projection;
uniform vec4 u_atmosphere[15]; // atmosphere.h explains each value

// llvmpipe fetches a uniform again for every few pixels, which costs more than the arithmetic on it.
// So the vertex-lit sky and sea, which have few vertices, receive these values as flat varyings.
#if !defined(ATMOSPHERE_AS_VARYING) || defined(PIXEL_LIT) || defined(CASTER)
#undef ATMOSPHERE_AS_VARYING
#define ATMOSPHERE u_atmosphere
#elif defined(FRAGMENT)
flat in vec4 v_atmosphere[10];
#define ATMOSPHERE v_atmosphere
#else
flat out vec4 v_atmosphere[10];
#define ATMOSPHERE u_atmosphere
#endif

#define LIGHT ATMOSPHERE[0].xyz
#define DISTANCE ATMOSPHERE[0].w
#define DIRECT ATMOSPHERE[1].rgb
#define FOG ATMOSPHERE[1].w
#define AMBIENT ATMOSPHERE[2].rgb
#define HAZE ATMOSPHERE[2].w
#define ZENITH ATMOSPHERE[3].rgb
#define ALTITUDE ATMOSPHERE[3].w
#define HORIZON ATMOSPHERE[4].rgb
#define SEA ATMOSPHERE[4].w
#define GLOW ATMOSPHERE[5].rgb
#define NIGHT ATMOSPHERE[5].w
#define SUN ATMOSPHERE[6].xyz
#define LANTERN ATMOSPHERE[6].w
#define HAZE_TINT ATMOSPHERE[7].rgb
#define SECONDS ATMOSPHERE[7].w
#define NEAR_ORIGIN ATMOSPHERE[8].xyz
#define CLIP_HEIGHT ATMOSPHERE[8].w
#define FAR_ORIGIN ATMOSPHERE[9].xyz
#define UNDERWATER (ATMOSPHERE[9].w > 0.0)
#define CLOUD_ORIGIN ATMOSPHERE[10].xy
#define CLOUD_HEIGHT ATMOSPHERE[10].z
#define CLOUD_COVER ATMOSPHERE[10].w
#define CLOUD_LIGHT ATMOSPHERE[11].rgb
#define HIGH_QUALITY (ATMOSPHERE[11].w > 0.0)
#define ROCK ATMOSPHERE[12].rgb
#define HAS_EARTHS ATMOSPHERE[12].w
#define SAND ATMOSPHERE[13].rgb
#define SNOW ATMOSPHERE[14].rgb
#define WIND ATMOSPHERE[14].w

// An ES texture has no LOD bias of its own, so there each lookup adds it.
#ifdef ES
#define NOISE_BIAS (-0.7)
#define biased_texture(sampler, at, bias) texture(sampler, at, bias)
#else
#define NOISE_BIAS 0.0
#define biased_texture(sampler, at, bias) texture(sampler, at)
#endif

// Falls from 1 to 0. smoothstep() cannot do that, since it is undefined with its edges swapped.
float fade_out(float from, float to, float x)
{
    return 1.0 - smoothstep(from, to, x);
}

// Close enough to the sRGB curve.
vec3 to_linear(vec3 color)
{
    return color * color;
}

// Filmic tone mapping and the sRGB curve, in one division. atmosphere.c has the inverse.
vec3 tone_map(vec3 x)
{
    return x * (1.08 * x + 0.085) / (x * (x + 0.335) + 0.0075);
}

// Light from the sky, and light that bounces off the sunlit ground.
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

// Seen from above, steps that lead down show only their tops, and all have the same light. So near
// the eye each height has a shade of its own, far from those next to it. It repeats with each chunk.
float terrace_shade(float height, vec3 position)
{
    return 1.0 + (fract(height * (13.0 / 32.0) + 0.5) - 0.5) * clamp(0.44 - length(position) * 0.0046, 0.0, 0.22);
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

// The share of light that is lost on its way to the camera. Haze thins with height, and fog is
// complete where the view ends.
float fog_amount(vec3 position, float distance)
{
    float thinning = 1.0 + max(ALTITUDE + 0.5 * position.y, 0.0) * (1.0 / 1400.0), depth = distance * HAZE;
    float end = clamp(2.0 * distance * FOG - 1.0, 0.0, 1.0);
    return mix(depth / (depth + thinning), 1.0, end * end * (3.0 - 2.0 * end));
}

// Light becomes `light * fog.a + fog.rgb`. Thin haze is blue, and thick haze has the colour of the sky.
vec4 fog(vec3 position)
{
    float distance = length(position);
    float amount = fog_amount(position, distance);
    vec3 color = sky_color(position * (1.0 / max(distance, 1e-6))) * mix(HAZE_TINT, vec3(1.0), amount);
    return vec4(color * amount, 1.0 - amount);
}

#ifdef PIXEL_LIT
// The weights of grass, of rock, and of sand or snow. A colour map holds only their blend, so each
// material is recognised by its colour.
vec3 material_weights(vec3 color)
{
    float rock = fade_out(0.07, 0.16, distance(normalize(color + 1e-3), normalize(ROCK + 1e-3)));
    // Generator 2 also has red rock, silt and bare soil. Even its driest grass is greener than those.
    rock = max(rock, HAS_EARTHS * smoothstep(1.76, 1.88, (color.r + color.b) / (color.g + 1e-3)));
    float soft = max(fade_out(0.12, 0.3, distance(color, SNOW)), fade_out(0.1, 0.25, distance(color, SAND)));
    return vec3((1.0 - rock) * (1.0 - soft), rock * (1.0 - soft), soft);
}

// Lush and dry patches. The ground and the grass blades on it share this tint.
vec3 grass_tint(sampler2D noise_texture, vec2 at)
{
    float dry = textureLod(noise_texture, (at + NEAR_ORIGIN.xz) / 256.0, 0.0).x - 0.5;
    return 1.0 + vec3(0.5, 0.22, 0.1) * dry / (1.0 + dot(at, at) / 1e6);
}
#endif
