/* Lays fellings and plantings over the canopy that the generated and the listed trees give. */
#include "world/flora/canopy.h"

#include "base/maths.h"

#include <string.h>

typedef struct patch_editor {
    const fwi_flora *flora;
    fwi_patch *patch;
    float sample_size;
} patch_editor;

/* The inverse of fwi_canopy_of_patch()'s step from the depth of the crowns to their cover. */
static float depth_of_cover(float cover)
{
    return (sqrtf(1 + 2.4f * cover / fwi_maxf(1 - cover, 1e-6f)) - 1) / 1.2f;
}

static void edit_patch_sample(void *user, uint32_t n, const fwi_canopy_edit *edit)
{
    const patch_editor *e = user;
    fwi_patch *patch = e->patch;
    float depth = depth_of_cover(patch->cover[n]) * (1 - edit->cleared);
    float stems = -patch->weights[n] * edit->cleared;
    if (edit->planted > 0) {
        const fwi_species *species = &e->flora->species[edit->species];
        const fwi_model *model = e->flora->models[species->model];
        const float height = (float)species->height;
        /* Planted trees that stand apart leave the ground as it is, as listed ones do. */
        const double shown = fwi_max(
            fwi_ease(e->sample_size / height - 1),
            fwi_ease((edit->planted - FWI_LONE_TREES) / (FWI_CLOSED_WOOD - FWI_LONE_TREES)));
        const float added = edit->planted * (float)shown * fwi_hidden_area(model);
        for (int k = 0; k < 3 && added > 0; k++)
            patch->crowns[k][n] +=
                (model->color[k] - patch->crowns[k][n]) * added / (depth + added);
        depth += added;
        stems += edit->planted / (height * height);
    }
    patch->cover[n] = 1 - 1 / (1 + depth * (1 + 0.6f * depth));
    patch->stems = fwi_maxf(patch->stems + stems / (FWI_PATCH_PITCH * FWI_PATCH_PITCH), 0);
}

void fwi_canopy_edit_patch(const fw_world *world, const fw_axis *x, const fw_axis *z,
                           fwi_patch *patch)
{
    fwi_canopy_edits_visit(world, x, z, edit_patch_sample,
                           &(patch_editor){world->flora, patch, (float)fwi_max(x->step, z->step)});
}

static void edit_column(void *user, uint32_t n, const fwi_canopy_edit *edit)
{
    fwi_canopy_edit *column = &((fwi_canopy_edit *)user)[n];
    *column = (fwi_canopy_edit){column->cleared + edit->cleared, edit->planted, edit->species};
}

void fwi_canopy_edit_columns(const fw_world *world, const fw_axis *x, const fw_axis *z,
                             fwi_canopy_edit *out)
{
    memset(out, 0, (size_t)x->count * z->count * sizeof *out);
    fwi_canopy_edits_visit(world, x, z, edit_column, out);
}
