/* A million boxes against one frustum, with the kernel that the view uses. */
#include "bench.h"
#include "timings.h"

#include "base/hash.h"
#include "view/cull/boxes.h"

#include <cglm/cglm.h>

#include <stdlib.h>

enum { SIDE = 1000, BOXES = SIDE * SIDE };

typedef struct scene {
    fwi_box *list; /* each side gets the layout that suits it */
    fwi_boxes arrays;
    fwi_volume volume;
    bool simd;
    uint32_t *visible[2], count[2];
} scene;

static void run_farwood(void *data)
{
    scene *s = data;
    s->count[0] = FWI_PICK_KERNEL(s->simd, fwi_boxes_cull)(&s->arrays, &s->volume, s->visible[0]);
}

static void run_cglm(void *data)
{
    scene *s = data;
    vec4 planes[FWI_PLANES];
    memcpy(planes, s->volume.frustum.planes, sizeof planes);
    vec3(*boxes)[2] = (vec3(*)[2])s->list;
    uint32_t *visible = s->visible[1], count = 0;
    for (uint32_t i = 0; i < BOXES; i++)
        if (glm_aabb_frustum(boxes[i], planes))
            visible[count++] = i;
    s->count[1] = count;
}

static void lay_out(scene *s, void *memory, bool shuffled)
{
    for (uint32_t i = 0; i < BOXES; i++) {
        const uint32_t column = i % SIDE, row = i / SIDE;
        const float x = 32 * ((float)column - 500), z = 32 * ((float)row - 500);
        const float y = 200 * fwi_die(fwi_mix(i), 0) - 300;
        const uint32_t other = shuffled ? (uint32_t)(fwi_hash(1, i) % (i + 1)) : i;
        s->list[i] = s->list[other];
        s->list[other] = (fwi_box){{x, y, z}, {x + 32, y + 32, z + 32}};
    }
    s->arrays = fwi_boxes_in(memory, BOXES);
    for (uint32_t i = 0; i < BOXES; i++)
        fwi_boxes_add(&s->arrays, &s->list[i]);
}

bool bench_cull(const settings *options, uint32_t rounds, cJSON *report, fw_error *error)
{
    fw_camera camera = {0};
    fw_camera_look(&camera, 20, -5);
    if (fwi_camera_resolve(&camera, 11700, &camera, error) != FW_OK)
        return false;
    scene s = {.list = must_allocate(BOXES * sizeof(fwi_box)),
               .volume = {.frustum = fwi_camera_frustum(&camera), .planes = FWI_ALL_PLANES},
               .simd = !options->no_simd && fwi_cpu_has_simd()};
    void *memory = must_allocate(fwi_boxes_bytes(BOXES));
    for (int side = 0; side < 2; side++)
        s.visible[side] = must_allocate((BOXES + FWI_BOX_SLACK) * sizeof(uint32_t));

    static const timed_case sides[2] = {{"farwood", run_farwood}, {"cglm", run_cglm}};
    cJSON *cases = cJSON_AddObjectToObject(report, "cases");
    bool ok = true;
    for (int shuffled = 1; ok && shuffled >= 0; shuffled--) {
        cJSON *result = cJSON_AddObjectToObject(cases, shuffled ? "shuffled" : "ordered");
        lay_out(&s, memory, shuffled);
        time_by_turns(sides, &s, rounds, BOXES, result);
        cJSON_AddNumberToObject(result, "visible", s.count[0]);
        ok = (s.count[0] == s.count[1] &&
              memcmp(s.visible[0], s.visible[1], s.count[0] * sizeof(uint32_t)) == 0) ||
             REFUSE(error, "bench cull: Farwood and cglm keep different boxes");
    }
    free(s.list);
    free(memory);
    free(s.visible[0]);
    free(s.visible[1]);
    return ok;
}
