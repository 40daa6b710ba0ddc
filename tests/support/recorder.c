#include "support/recorder.h"

#include "support/test.h"

recorder recorder_open(const fw_world *world, fw_view_desc desc)
{
    recorder r = {.meshes = calloc(MOST_MESHES, sizeof *r.meshes)};
    assert_ok(fw_view_create(world, &desc, &r.view, NULL));
    return r;
}

static void forget(kept_mesh *mesh)
{
    free(mesh->positions);
    free(mesh->morphs);
    free(mesh->indices);
    *mesh = (kept_mesh){0};
}

void recorder_close(recorder *r)
{
    fw_view_destroy(r->view);
    for (int id = 0; id < MOST_MESHES; id++)
        forget(&r->meshes[id]);
    free(r->meshes);
}

static void keep(recorder *r, const fw_mesh *mesh)
{
    const fw_mesh_info *info = fw_mesh_describe(mesh);
    assert_in_range(info->id, 0, MOST_MESHES - 1);
    kept_mesh *kept = &r->meshes[info->id];
    assert_null(kept->positions);
    *kept = (kept_mesh){malloc(info->vertex_count * sizeof(float[3])),
                        malloc(info->vertex_count * sizeof(float)),
                        malloc(info->index_count * sizeof(uint32_t)),
                        info->index_count,
                        0,
                        0};
    fw_mesh_read(mesh, &(fw_mesh_arrays){.positions = kept->positions,
                                         .morphs = kept->morphs,
                                         .indices32 = kept->indices});

    /* Skirts lean out as far on one side as on the other. */
    float low[3] = {0}, high[3] = {0};
    for (uint32_t i = 0; i < info->vertex_count * 3; i++) {
        low[i % 3] = fminf(low[i % 3], kept->positions[i]);
        high[i % 3] = fmaxf(high[i % 3], kept->positions[i]);
    }
    kept->size_x = high[0] + low[0];
    kept->size_z = high[2] + low[2];
}

void recorder_apply(recorder *r, const fw_changes *changes)
{
    for (uint32_t i = 0; i < changes->removed_count; i++) {
        assert_non_null(r->meshes[changes->removed[i]].positions);
        forget(&r->meshes[changes->removed[i]]);
    }
    for (uint32_t i = 0; i < changes->added_count; i++)
        keep(r, changes->added[i]);
}

static void look(recorder *r, const fw_camera *camera)
{
    assert_ok(fw_view_cull(r->view, camera, &(fw_cull_desc){.no_culling = true}, &r->frame, NULL));
    for (uint32_t i = 0; i < r->frame->ground_count; i++) {
        const fw_ground_draw *draw = &r->frame->ground[i];
        assert_in_range(draw->index_count, 3, r->meshes[draw->mesh].index_count);
        assert_non_null(r->meshes[draw->parent].positions);
    }
    for (uint32_t i = 0; i < r->frame->batch_count; i++)
        assert_non_null(r->meshes[r->frame->batches[i].mesh].positions);
}

void recorder_update(recorder *r, const fw_camera *camera, double seconds)
{
    const fw_changes *changes;
    assert_ok(fw_view_update(r->view, camera, seconds, &changes, NULL));
    recorder_apply(r, changes);
    look(r, camera);
}

void recorder_load(recorder *r, const fw_camera *camera)
{
    const fw_changes *changes;
    assert_ok(fw_view_load(r->view, camera, &changes, NULL));
    recorder_apply(r, changes);
    look(r, camera);
}

/* Moves the place into the draw's own coordinates, and says whether it is within it. */
static bool localise(const recorder *r, const fw_ground_draw *draw, double *x, double *z)
{
    const kept_mesh *mesh = &r->meshes[draw->mesh];
    *x -= r->frame->camera.position.x + draw->offset[0];
    *z -= r->frame->camera.position.z + draw->offset[2];
    return *x >= 0 && *x < mesh->size_x && *z >= 0 && *z < mesh->size_z;
}

int recorder_layers(const recorder *r, double x, double z)
{
    int layers = 0;
    for (uint32_t i = 0; i < r->frame->ground_count; i++)
        layers += localise(r, &r->frame->ground[i], &(double){x}, &(double){z});
    return layers;
}

static double height_in(const kept_mesh *mesh, const fw_ground_draw *draw, double x, double z)
{
    double top = NAN;
    for (const uint32_t *t = mesh->indices; t < mesh->indices + draw->index_count; t += 3) {
        double sum = 0, height = 0;
        bool inside = true;
        for (int k = 0; k < 3 && inside; k++) {
            const float *a = &mesh->positions[3 * t[(k + 1) % 3]];
            const float *b = &mesh->positions[3 * t[(k + 2) % 3]];
            const double weight = (a[2] - z) * (b[0] - x) - (a[0] - x) * (b[2] - z);
            inside = weight >= 0; /* so a triangle that faces down is never found */
            sum += weight;
            height += weight * (mesh->positions[3 * t[k] + 1] + mesh->morphs[t[k]] * draw->morph);
        }
        if (inside && sum > 0)
            top = fmax(top, height / sum);
    }
    return top;
}

double recorder_height(const recorder *r, double x, double z)
{
    for (uint32_t i = 0; i < r->frame->ground_count; i++) {
        const fw_ground_draw *draw = &r->frame->ground[i];
        double u = x, v = z;
        if (localise(r, draw, &u, &v))
            return height_in(&r->meshes[draw->mesh], draw, u, v) + draw->offset[1] +
                   r->frame->camera.position.y;
    }
    return NAN;
}
