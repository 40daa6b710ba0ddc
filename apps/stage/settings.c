#include "stage/settings.h"

#include "stage/support.h"

bool open_world(const settings *s, const char *source, fw_world **world, fw_view_desc *view,
                fw_error *error)
{
    *world = NULL;
    fw_world_file *file;
    if (fw_world_file_load(source, &s->load, &file, error) != FW_OK)
        return false;
    file->world.no_simd = s->no_simd;
    *view = file->view;
    view->workers = s->workers;

    fw_error cause;
    const fw_result result = fw_world_create(&file->world, world, &cause);
    fw_world_file_destroy(file);
    return result == FW_OK || REFUSE(error, "%s: %s", source, cause.message);
}
