#include "viewer/avatars.h"

#include "render/person.h"

#include <math.h>

bool avatars_open(avatars *a, fw_gl *gl, fw_error *error)
{
    a->person = person_load(error);
    return a->person && fw_gl_add_figure(gl, &a->person->figure, &a->figure, error) == FW_OK;
}

void avatars_close(avatars *a)
{
    fw_figure_file_destroy(a->person);
    a->person = NULL;
}

void avatars_show(avatars *a, const avatar *all, size_t count, double seconds,
                  fw_gl_draw_desc *look)
{
    look->instances = a->instances;
    look->instance_count = (uint32_t)(count < MOST_AVATARS ? count : MOST_AVATARS);
    for (uint32_t i = 0; i < look->instance_count; i++) {
        const avatar *one = &all[i];
        person_animate(&a->person->figure, &one->mover, seconds, one->pose);
        a->instances[i] = (fw_gl_instance){.figure = a->figure,
                                           .position = one->mover.position,
                                           .yaw = one->yaw,
                                           .pose = *one->pose,
                                           .dye[3] = 255,
                                           .only_shadow = one->only_shadow};
        /* Each seed turns the hue by the golden angle, so that no two are alike. */
        for (int k = 0; k < 3; k++)
            a->instances[i].dye[k] = (uint8_t)(140 + 97 * cos(one->seed * 2.4 - k * 2.1));
    }
}
