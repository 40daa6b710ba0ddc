#include "io/worldfile/tree_models.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/file.h"

static bool is_vox(const char *path)
{
    return fwi_span_is(fwi_path_extension(path), "vox");
}

static fw_result load(fwi_tree_model *entry, const char *path, const fw_load_desc *desc,
                      fw_error *error)
{
    entry->path = fwi_path_beside("", fwi_span_of(path), &desc->allocator);
    if (!entry->path)
        return FWI_NO_MEMORY(error, path);
    const fw_result result = is_vox(path) ? fw_vox_file_load(path, desc, &entry->vox, error)
                                          : fw_model_file_load(path, desc, &entry->model, error);
    if (entry->turned && entry->vox)
        fwi_vox_file_turn_y_up(entry->vox);
    if (entry->turned && entry->model)
        fwi_model_file_turn_z_up(entry->model);
    return result;
}

fw_result fwi_tree_models_get(fwi_tree_models *models, const char *path, fwi_up up,
                              const fw_load_desc *desc, const fw_model **out_model,
                              const fw_voxels **out_voxels, fw_error *error)
{
    const bool turned = up == (is_vox(path) ? FWI_UP_Y : FWI_UP_Z);
    uint32_t number = 0;
    while (number < models->count && (models->models[number].turned != turned ||
                                      strcmp(models->models[number].path, path) != 0))
        number++;
    fwi_tree_model *entry = &models->models[number];
    if (number == models->count) {
        models->count++;
        entry->turned = turned;
        const fw_result result = load(entry, path, desc, error);
        if (result != FW_OK)
            return result;
    }
    *out_model = entry->model ? &entry->model->model : NULL;
    *out_voxels = entry->vox ? &entry->vox->voxels : NULL;
    return FW_OK;
}

void fwi_tree_models_free(fwi_tree_models *models, const fw_allocator *allocator)
{
    for (uint32_t i = 0; i < models->count; i++) {
        fwi_free(*allocator, models->models[i].path);
        fw_model_file_destroy(models->models[i].model);
        fw_vox_file_destroy(models->models[i].vox);
    }
}
