#include "gl/shaders/atmosphere.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/mirror.h"
#include "gl/shaders/block_light.h"

#define MOONRISE (-0.06) /* the sun's height where the moon takes over; both are dark there */
#define CLOUDS_ABOVE_SEA 4200
#define UNDERWATER_SIGHT 70 /* metres */
#define IMMERSED_SIGHT 1.5f

/*
 * Keyframes by the sine of the sun's elevation. `zenith` and `horizon` are sRGB bytes as they
 * appear on screen, and the rest is linear light.
 */
static const struct keyframe {
    float height;
    float zenith[3], horizon[3], glow[3], direct[3], ambient[3], clouds[3];
} keyframes[] = {{-0.30f,
                  {8, 14, 36},
                  {28, 42, 72},
                  {0, 0, 0},
                  {.060f, .095f, .220f},
                  {.018f, .028f, .080f},
                  {.014f, .020f, .038f}},
                 {-0.15f,
                  {12, 20, 50},
                  {40, 48, 82},
                  {.05f, .020f, .012f},
                  {.034f, .052f, .120f},
                  {.028f, .038f, .095f},
                  {.016f, .020f, .040f}},
                 {-0.06f,
                  {28, 44, 92},
                  {104, 96, 132},
                  {.42f, .115f, .020f},
                  {0, 0, 0},
                  {.085f, .092f, .170f},
                  {.20f, .060f, .060f}},
                 {0.00f,
                  {48, 74, 132},
                  {176, 146, 156},
                  {1.3f, .38f, .040f},
                  {.55f, .14f, .035f},
                  {.170f, .170f, .260f},
                  {.85f, .26f, .13f}},
                 {0.08f,
                  {56, 108, 166},
                  {208, 184, 176},
                  {1.7f, .85f, .130f},
                  {2.30f, 1.02f, .36f},
                  {.200f, .220f, .330f},
                  {1.25f, .62f, .30f}},
                 {0.22f,
                  {58, 120, 190},
                  {202, 206, 214},
                  {1.1f, 1.0f, .450f},
                  {1.95f, 1.38f, .80f},
                  {.215f, .260f, .390f},
                  {1.40f, 1.05f, .70f}},
                 {0.45f,
                  {58, 120, 204},
                  {192, 212, 232},
                  {.62f, .68f, .520f},
                  {1.56f, 1.33f, 1.04f},
                  {.230f, .290f, .420f},
                  {1.45f, 1.32f, 1.12f}},
                 {1.00f,
                  {54, 118, 206},
                  {186, 210, 234},
                  {.50f, .56f, .480f},
                  {1.25f, 1.17f, 1.00f},
                  {.230f, .290f, .420f},
                  {1.45f, 1.40f, 1.30f}}};

/* Returns the light that tone_map() in atmosphere.glsl shows as this byte. */
static float inverse_tone_map(float byte)
{
    const float y = fwi_minf(byte, 254) / 255, a = 1.08f - y, b = 0.085f - 0.335f * y;
    return (sqrtf(b * b + 4 * a * 0.0075f * y) - b) / (2 * a);
}

static void to_floats(fw_vec3 from, float to[3])
{
    to[0] = (float)from.x;
    to[1] = (float)from.y;
    to[2] = (float)from.z;
}

fw_vec3 fw_sun_at(double hour, double latitude)
{
    const double angle = fmod(hour - 12, 24) * 15;
    if (!isfinite(angle) || !(fabs(latitude) <= 90))
        return (fw_vec3){0};
    return (fw_vec3){-fwi_sin(angle), fwi_cos(latitude) * fwi_cos(angle),
                     fwi_sin(latitude) * fwi_cos(angle)};
}

static void set_daylight(fwi_gl_atmosphere *atm, const fw_gl_draw_desc *desc)
{
    const fw_vec3 sun = fwi_unit(fwi_is_zero(desc->sun) ? (fw_vec3){-0.76, 0.46, 0.46} : desc->sun);
    const struct keyframe *from = keyframes;
    while (from + 2 < keyframes + FWI_COUNT(keyframes) && from[1].height < sun.y)
        from++;
    const struct keyframe *to = from + 1;
    const float t = (float)fwi_clamp((sun.y - from->height) / (to->height - from->height), 0, 1);
    float factor[3];
    to_floats(fwi_is_zero(desc->sunlight) ? (fw_vec3){1, 1, 1} : desc->sunlight, factor);
#define BETWEEN(field) (from->field[k] + (to->field[k] - from->field[k]) * t)
    for (int k = 0; k < 3; k++) {
        atm->zenith[k] = inverse_tone_map(BETWEEN(zenith));
        atm->horizon[k] = inverse_tone_map(BETWEEN(horizon));
        atm->glow[k] = BETWEEN(glow);
        atm->direct[k] = BETWEEN(direct) * factor[k];
        atm->ambient[k] = BETWEEN(ambient);
        atm->cloud_light[k] = BETWEEN(clouds);
    }
#undef BETWEEN
    atm->night = (float)fwi_clamp((MOONRISE - sun.y) * 6, 0, 1);

    /* Light from below the horizon would come up through the ground. */
    fw_vec3 light = sun.y < MOONRISE ? fwi_along((fw_vec3){0}, sun, -1) : sun;
    light.y = fwi_max(light.y, 0.005);
    to_floats(sun, atm->sun);
    to_floats(fwi_unit(light), atm->light);
}

static void set_plain_sky(fwi_gl_atmosphere *atm, const uint8_t color[4])
{
    for (int k = 0; k < 3; k++) {
        atm->zenith[k] = atm->horizon[k] = inverse_tone_map(color[k]);
        atm->glow[k] = 0;
        atm->haze_tint[k] = 1;
    }
    atm->cloud_cover = atm->night = 0;
}

/* Being under water only changes these values, so no shader needs extra code for it. */
static void set_underwater(fwi_gl_atmosphere *atm, const fw_materials *materials)
{
    const float depth = fwi_maxf(atm->sea, 0), left = 0.25f + 0.75f / (1 + depth / 12);
    const float day = (atm->ambient[1] + atm->direct[1] * atm->light[1]) * left;
    for (int k = 0; k < 3; k++) {
        const float deeps = inverse_tone_map(materials->deeps[k]),
                    shallows = inverse_tone_map(materials->shallows[k]);
        const float passes = 0.4f + 0.6f * (float)materials->shallows[k] / 160;
        atm->horizon[k] = day * (0.7f * deeps + 0.3f * shallows);
        atm->zenith[k] = day * shallows;
        atm->glow[k] = 0.25f * day * shallows;
        atm->haze_tint[k] = 1;
        atm->direct[k] *= passes * left;
        atm->ambient[k] *= 1.6f * passes * left;
    }
    atm->fog = fwi_maxf(1.0f / UNDERWATER_SIGHT, 1 / atm->distance);
    atm->haze = 4.0f / UNDERWATER_SIGHT;
    atm->underwater = 1;
    atm->cloud_cover = atm->night = 0;
}

/* A liquid that is not drawn as water, such as lava, shows little but its own colour. */
static void set_immersed(fwi_gl_atmosphere *atm, const fw_block_type *liquid)
{
    const bool glows = liquid->light[0] || liquid->light[1] || liquid->light[2];
    const float day = glows ? 1 : fwi_minf(atm->ambient[1] + atm->direct[1] * atm->light[1], 1);
    set_plain_sky(atm, liquid->colors[FW_FACE_TOP]);
    for (int k = 0; k < 3; k++)
        atm->zenith[k] = atm->horizon[k] *= day;
    atm->fog = atm->haze = 1.0f / IMMERSED_SIGHT;
    atm->underwater = 1;
}

static float wrap(double metres, double period)
{
    return (float)(metres - period * floor(metres / period));
}

static void set_position(fwi_gl_atmosphere *atm, const fw_frame *frame)
{
    const fw_vec3 eye = frame->camera.position;
    const double at[3] = {eye.x, eye.y, eye.z}, far = 131072;
    for (int k = 0; k < 3; k++) {
        atm->near_origin[k] = wrap(at[k], 512);
        atm->far_origin[k] = wrap(at[k], far);
    }
    atm->seconds = wrap(frame->seconds, 4096);
    atm->cloud_origin[0] = wrap(eye.x - 9 * frame->seconds, far);
    atm->cloud_origin[1] = wrap(eye.z - 3 * frame->seconds, far);
    atm->altitude = frame->sea.exists ? -frame->sea.y : (float)eye.y;
    atm->cloud_height = CLOUDS_ABOVE_SEA - atm->altitude;
    atm->sea = frame->sea.exists ? frame->sea.y : -1e9f;
    if (fwi_is_under_inland_water(frame)) /* to a diver a lake is the sea */
        atm->sea = frame->inland.y;
    atm->clip_height = -1e30f;
}

fwi_gl_atmosphere fwi_gl_atmosphere_of(const fw_frame *frame, const fw_gl_draw_desc *desc)
{
    /* A short view has no clouds, since fully fogged land would show against them. */
    const double clear = fwi_clamp(frame->distance / 3000 - 0.5, 0, 1);
    fwi_gl_atmosphere atm = {
        .distance = (float)frame->distance,
        .fog = desc->no_fog ? 0 : (float)(1 / frame->distance),
        .haze = desc->no_fog ? 0
                             : (float)((desc->haze > 0 ? desc->haze : 1) * (0.12 + 0.68 * clear) /
                                       frame->distance),
        .haze_tint = {0.42f, 0.60f, 0.88f},
        .lantern = desc->no_lantern ? 0 : 0.035f,
        .cloud_cover = desc->no_clouds || desc->no_sky
                           ? 0
                           : (float)((desc->clouds > 0 ? desc->clouds : 0.35) * clear),
        .wind = frame->no_wind ? 0.0f : 1.0f,
        .high_quality = frame->quality == FW_QUALITY_HIGH ? 1.0f : 0.0f};
    set_daylight(&atm, desc);
    set_position(&atm, frame);
    const fw_materials *materials = frame->materials;
    for (int k = 0; materials && k < 3; k++) {
        atm.rock[k] = (float)materials->rock[k] / 255;
        atm.sand[k] = (float)materials->sand[k] / 255;
        atm.snow[k] = (float)materials->snow[k] / 255;
    }
    atm.has_earths =
        frame->world && fw_world_description(frame->world)->generator >= 2 ? 1.0f : 0.0f;
    if (desc->fog_color[3])
        set_plain_sky(&atm, desc->fog_color);
    if (frame->sea.liquid && !frame->sea.liquid->water_shading)
        set_immersed(&atm, frame->sea.liquid);
    else if (frame->sea.underwater && materials && !desc->no_sea && !desc->no_fog)
        set_underwater(&atm, materials);
    return atm;
}

void fwi_gl_water_of(const fw_frame *frame, const fw_gl_draw_desc *desc, float out[2][4])
{
    memset(out, 0, sizeof(float[2][4]));
    if (!frame->materials || !frame->world ||
        !(frame->sea.exists || fwi_is_under_inland_water(frame)) || desc->no_sea)
        return;
    for (int k = 0; k < 3; k++) {
        out[0][k] = (float)frame->materials->shallows[k] / 255;
        out[1][k] = (float)frame->materials->deeps[k] / 255;
    }
    /* Among blocks, a place below the sea's level may be dry. */
    const bool is_smooth = fw_world_description(frame->world)->ground != FW_GROUND_BLOCKS;
    out[0][3] = is_smooth;
    out[1][3] =
        frame->quality != FW_QUALITY_LOW && (is_smooth || frame->sea.underwater) ? 1.0f : 0.0f;
}

fw_result fwi_gl_atmosphere_check(const fw_gl_draw_desc *desc, fw_error *error)
{
    const fw_vec3 factor = desc->sunlight;
    if (!fwi_is_finite(desc->sun))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the sun's direction must be finite");
    if (!(fwi_min(factor.x, fwi_min(factor.y, factor.z)) >= 0 &&
          factor.x + factor.y + factor.z <= 300))
        return FWI_FAIL(
            error, FW_ERROR_INVALID_ARGUMENT,
            "the factors on sunlight must not be negative, nor add up to more than 300");
    if (!(desc->haze >= 0 && desc->haze <= 1000))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "haze must be from 0 to 1000");
    if (!(desc->clouds >= 0 && desc->clouds <= 1))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "clouds must be from 0 to 1");
    return fwi_gl_moving_lights_check(desc, error);
}

/* Must match fog() in atmosphere.glsl. */
static void find_fog(const fwi_gl_atmosphere *atm, fw_vec3 away, float out[4])
{
    const double distance = sqrt(fwi_dot(away, away)), scale = 1 / fwi_max(distance, 1e-6);
    const double depth = distance * atm->haze / (1 + fwi_max(atm->altitude + away.y / 2, 0) / 1400);
    const double haze = depth / (depth + 1), end = fwi_clamp(2 * distance * atm->fog - 1, 0, 1);
    const double amount = haze + (1 - haze) * end * end * (3 - 2 * end);

    const double low = pow(0.2 / (fwi_max(away.y * scale, 0) + 0.2), 2);
    const double sunward = fwi_dot(away, (fw_vec3){atm->sun[0], atm->sun[1], atm->sun[2]}) * scale;
    const double wide = pow(0.5 + 0.5 * sunward, 4), glow = wide * low + 0.3 * pow(wide, 8);
    for (int k = 0; k < 3; k++) {
        const double sky =
            atm->zenith[k] + (atm->horizon[k] - atm->zenith[k]) * low + atm->glow[k] * glow;
        out[k] = (float)(sky * (atm->haze_tint[k] + (1 - atm->haze_tint[k]) * amount) * amount);
    }
    out[3] = (float)(1 - amount);
}

fw_gl_light fw_gl_lighting(const fw_frame *frame, const fw_gl_draw_desc *desc, fw_vec3 place)
{
    if (!frame)
        return (fw_gl_light){0};
    const fw_gl_draw_desc defaults = {0};
    desc = desc && !fwi_gl_atmosphere_check(desc, NULL) ? desc : &defaults;
    const fwi_gl_atmosphere atm = fwi_gl_atmosphere_of(frame, desc);
    fw_gl_light light;
    memcpy(light.towards, atm.light, sizeof light.towards);
    memcpy(light.direct, atm.direct, sizeof light.direct);
    memcpy(light.ambient, atm.ambient, sizeof light.ambient);
    find_fog(&atm, fwi_along(place, frame->camera.position, -1), light.fog);
    fwi_gl_add_block_light(frame, desc, place, &light);
    return light;
}
