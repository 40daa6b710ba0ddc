#include "viewer/auto_quality.h"

#include "common/errors.h"

#include <math.h>
#include <stdio.h>

/* The effects share a dial, since light at vertices rules out all the others. */
enum { DETAIL = FW_DIAL_DETAIL, EFFECTS, SAMPLES, PIXELS };
enum { NO_REFLECTION = 1, NO_FOLIAGE, NO_SHADOWS, VERTEX_LIGHT };

static const uint8_t high_cuts[] = {EFFECTS, DETAIL, SAMPLES, EFFECTS, DETAIL, PIXELS,
                                    EFFECTS, DETAIL, PIXELS,  EFFECTS, DETAIL, PIXELS};
static const uint8_t low_cuts[] = {DETAIL, PIXELS, DETAIL, PIXELS};

bool auto_quality_aim(auto_quality *a, fw_quality quality, double frame_rate, fw_error *error)
{
    if (a->quality == quality && a->frame_rate == frame_rate)
        return true;
    auto_quality_close(a);
    *a = (auto_quality){.quality = quality, .frame_rate = frame_rate};
    if (frame_rate == 0)
        return true;
    const bool low = quality == FW_QUALITY_LOW;
    const fw_governor_desc desc = {.target_ms = 1000 / frame_rate,
                                   .cuts = low ? low_cuts : high_cuts,
                                   .cut_count = low ? COUNT(low_cuts) : COUNT(high_cuts)};
    return fw_governor_create(&desc, &a->governor, error) == FW_OK;
}

void auto_quality_close(auto_quality *a)
{
    fw_governor_destroy(a->governor);
    *a = (auto_quality){0};
}

static savings savings_of(const fw_governor_advice *advice)
{
    const uint8_t *steps = advice->steps;
    return (savings){.detail = advice->detail,
                     .resolution = pow(0.8, steps[PIXELS]),
                     .no_multisampling = steps[SAMPLES] > 0,
                     .no_reflection = steps[EFFECTS] >= NO_REFLECTION,
                     .no_foliage = steps[EFFECTS] >= NO_FOLIAGE,
                     .no_shadows = steps[EFFECTS] >= NO_SHADOWS,
                     .vertex_light = steps[EFFECTS] >= VERTEX_LIGHT};
}

savings auto_quality_update(auto_quality *a, double frame_ms, bool loading)
{
    a->advice = fw_governor_update(a->governor, frame_ms, loading);
    return savings_of(&a->advice);
}

void auto_quality_describe(const auto_quality *a, char *out, size_t size)
{
    static const char *const states[] = {[FW_GOVERNOR_STEADY] = "Holding",
                                         [FW_GOVERNOR_CUTTING] = "Cutting to reach",
                                         [FW_GOVERNOR_RESTORING] = "Testing for room at",
                                         [FW_GOVERNOR_SHORT] = "Cannot reach"};
    static const char *const effects[] = {
        "All effects", [NO_REFLECTION] = "No reflection", [NO_FOLIAGE] = "No reflection or foliage",
        [NO_SHADOWS] = "No shadows or foliage", [VERTEX_LIGHT] = "Effects of low"};
    const savings s = savings_of(&a->advice);
    const uint8_t step = a->quality == FW_QUALITY_LOW ? VERTEX_LIGHT : a->advice.steps[EFFECTS];
    (void)snprintf(out, size, "%s %.0f fps\n%.0f%% detail, %.0f%% resolution\n%s%s",
                   states[a->advice.state], a->frame_rate, 100 * s.detail, 100 * s.resolution,
                   effects[step], s.no_multisampling ? ", no MSAA" : "");
}
