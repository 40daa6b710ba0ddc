/* Every level of blocks must give a piece of land the same mean colour, or a line shows between
 * them. */
#include "support/drawing.h"

enum { LEVELS = 5 };

typedef struct land {
    const char *name;
    double slope, roll, trees;
    double tolerance; /* of each channel, as a share of the green one */
} land;

enum { STEEP = 2, WOOD = 4 };

static const land lands[] = {{"flat", 0, 0, 0, 0.025},
                             {"gentle", 0.15, 2, 0, 0.04},
                             [STEEP] = {"steep", 0.65, 3, 0, 0.05},
                             {"cliff", 1.5, 3, 0, 0.08},
                             [WOOD] = {"wood", 0.1, 2, 0.8, 0.1},
                             {"sparse wood", 0.3, 2, 0.1, 0.05}};

/* A slope that rises to the north-east, with hills of `roll` metres on it. */
static void shape_land(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    const land *l = user;
    for (uint32_t j = 0; j < z->count; j++) {
        for (uint32_t i = 0; i < x->count; i++) {
            const double east = fw_axis_at(x, i), south = fw_axis_at(z, j);
            const double rise = l->slope * (0.45 * east - 0.89 * south) +
                                l->roll * sin(east / 40) * sin(south / 31);
            *out++ = (float)fmin(fmax(rise, -200), 200);
        }
    }
}

static fw_world *make_land(const land *l)
{
    return make_world(
        (fw_world_desc){.ground = FW_GROUND_BLOCKS,
                        .source = {shape_land, (void *)l, .min_height = -200, .max_height = 200},
                        .trees = {.density = l->trees > 0,
                                  .spacing = 9,
                                  .height = 10,
                                  .min_chance = l->trees,
                                  .max_chance = l->trees}});
}

/* From straight above and the right height, all the land around the origin has one level. */
static fw_camera focus_for(fw_quality quality, uint32_t level)
{
    static const double widest_cells[] = {
        [FW_QUALITY_LOW] = 8, [FW_QUALITY_MEDIUM] = 5, [FW_QUALITY_HIGH] = 3};
    const double metres_per_cell = 150;
    fw_camera focus = camera_at(0, (level ? 1.6 : 0.7) * metres_per_cell * (1 << level), 0, 0, -90);
    focus.height = (uint32_t)(metres_per_cell * widest_cells[quality] * 2 * tan(M_PI / 6));
    return focus;
}

static void load_level(pipeline *s, uint32_t level)
{
    const fw_camera focus = focus_for(s->quality, level);
    assert_true(pipeline_load(s, &focus, NULL));
}

typedef struct sight {
    const char *name;
    double yaw, pitch, hour;
} sight;

static const sight all_sights[] = {{"uphill in the morning", 10, -20, 9},
                                   {"uphill in the evening", 10, -20, 16.5},
                                   {"across at noon", 100, -35, 12},
                                   {"downhill from above", 200, -70, 15}};

static void mean_color(pipeline *s, sight from, double out[3])
{
    static picture p;
    const double away = 700;
    fw_camera camera = camera_at(0, 0, 0, from.yaw, from.pitch);
    camera.position =
        (fw_vec3){-away * camera.forward.x, -away * camera.forward.y, -away * camera.forward.z};
    camera.fov = 6;
    s->draw.sun = fw_sun_at(from.hour, 42);
    take(s, &camera, &p);
    for (size_t k = 0; k < 3; k++) {
        out[k] = 0;
        for (size_t i = 0; i < PIXELS; i++)
            out[k] += p.rgba[4 * i + k] / (double)PIXELS;
    }
}

static void compare(const land *l, const char *how, double means[LEVELS][3], double tolerance)
{
    for (size_t level = 1; level < LEVELS; level++) {
        const double *near = means[0], *far = means[level];
        for (int k = 0; k < 3; k++)
            if (fabs(far[k] - near[k]) > tolerance * near[1])
                FAIL("%s, %s: level 0 is %.0f,%.0f,%.0f, and level %zu is %.0f,%.0f,%.0f", l->name,
                     how, near[0], near[1], near[2], level, far[0], far[1], far[2]);
    }
}

static void compare_pictures(const land *l, fw_view_desc view, const sight *sights, size_t count)
{
    fw_world *world = make_land(l);
    view.distance = 4500;
    pipeline s = make_pipeline(world, view, false);
    s.draw.no_fog = s.draw.no_clouds = s.no_multisampling = true;
    double means[COUNT(all_sights)][LEVELS][3];
    for (uint32_t level = 0; level < LEVELS; level++) {
        load_level(&s, level);
        for (size_t i = 0; i < count; i++) {
            mean_color(&s, sights[i], means[i][level]);
            bool has_level = false;
            for (uint32_t n = 0; n < s.frame->block_count; n++)
                has_level |= s.frame->blocks[n].scale == (float)(1 << level);
            assert_true(has_level);
        }
    }
    for (size_t i = 0; i < count; i++)
        compare(l, sights[i].name, means[i], l->tolerance);
    pipeline_close(&s);
    fw_world_destroy(world);
}

TEST(all_levels_have_one_colour_on_any_land_at_any_hour)
{
    for (size_t i = 0; i < COUNT(lands); i++)
        compare_pictures(&lands[i], (fw_view_desc){0}, all_sights, COUNT(all_sights));
}

TEST(they_do_with_shadows_too_and_without_ambient_occlusion)
{
    for (fw_quality quality = FW_QUALITY_MEDIUM; quality <= FW_QUALITY_HIGH; quality++) {
        const sight *evening_or_noon = &all_sights[quality == FW_QUALITY_HIGH ? 1 : 2];
        compare_pictures(&lands[STEEP], (fw_view_desc){.quality = quality}, evening_or_noon, 1);
        compare_pictures(&lands[WOOD], (fw_view_desc){.quality = quality}, evening_or_noon, 1);
    }
    compare_pictures(&lands[STEEP], (fw_view_desc){.no_ambient_occlusion = true}, all_sights, 3);
}

typedef struct host_sums {
    double color[3], area;
} host_sums;

/* Lights the quads around the origin as a host would, and weighs them by their size from the south.
 */
static void add_quads(const fw_mesh *mesh, const fw_block_draw *draw, fw_vec3 eye, host_sums *sums)
{
    static float positions[65536][3], normals[65536][3];
    static uint8_t colors[65536][4];
    fw_mesh_read(mesh, &(fw_mesh_arrays){*positions, *normals, .colors = *colors});
    const fw_quad *quads = fw_mesh_describe(mesh)->quads;
    for (uint32_t i = 4 * draw->first_quad; i < 4 * (draw->first_quad + draw->quad_count); i++) {
        const double scale = draw->scale, x = eye.x + draw->offset[0] + scale * positions[i][0],
                     z = eye.z + draw->offset[2] + scale * positions[i][2];
        const uint8_t *size = quads[i / 4].size;
        const float *n = normals[i];
        const fw_face face = quads[i / 4].face;
        if (hypot(x, z) > 90 || (face != FW_FACE_TOP && face != FW_FACE_SOUTH))
            continue;
        const double area = size[0] * size[1] * size[2] * scale * scale;
        const double light = 0.6 + 0.4 * fmax(-0.76 * n[0] + 0.46 * n[1] + 0.46 * n[2], 0);
        sums->area += area;
        for (int k = 0; k < 3; k++)
            sums->color[k] += area * light * colors[i][k];
    }
}

TEST(they_do_for_a_host_that_reads_the_meshes)
{
    static const fw_mesh *meshes[1 << 16];
    for (const land *l = lands; l <= &lands[STEEP]; l++) {
        fw_world *world = make_land(l);
        double means[LEVELS][3];
        for (uint32_t level = 0; level < LEVELS; level++) {
            const fw_camera focus = focus_for(FW_QUALITY_LOW, level);
            fw_view *view;
            const fw_changes *changes;
            const fw_frame *frame;
            assert_ok(fw_view_create(world, &(fw_view_desc){4500, .quality = FW_QUALITY_LOW}, &view,
                                     NULL));
            assert_ok(fw_view_load(view, &focus, &changes, NULL));
            for (uint32_t i = 0; i < changes->added_count; i++)
                meshes[fw_mesh_describe(changes->added[i])->id] = changes->added[i];
            const fw_camera camera = camera_at(0, 500, 500, 0, -45);
            assert_ok(fw_view_cull(view, &camera, NULL, &frame, NULL));
            host_sums sums = {0};
            for (const fw_block_draw *d = frame->blocks; d < frame->blocks + frame->block_count;
                 d++)
                if (d->scale == (float)(1 << level))
                    add_quads(meshes[d->mesh], d, frame->camera.position, &sums);
            assert_true(sums.area > 0);
            for (int k = 0; k < 3; k++)
                means[level][k] = sums.color[k] / sums.area;
            fw_view_destroy(view);
        }
        compare(l, "read by a host", means, 0.02);
        fw_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_levels_have_one_colour_on_any_land_at_any_hour),
        cmocka_unit_test(they_do_with_shadows_too_and_without_ambient_occlusion),
        cmocka_unit_test(they_do_for_a_host_that_reads_the_meshes),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
