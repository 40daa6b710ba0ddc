#include "commands.h"
#include "geography_report.h"

#include "cli/export/export.h"
#include "common/files.h"
#include "common/terminal.h"

static const struct format {
    const char *extension;
    bool (*write)(export_job *job);
} formats[] = {{".glb", export_scene}, {".png", export_heights}, {".csv", export_trees}};

static bool write_file(const struct format *format, const char *path, export_job *job)
{
    catch_stop_signals(); /* so that no temporary file is left behind */
    if (!atomic_file_open(&job->file, path, job->error))
        return false;
    const bool written = format->write(job);
    show_progress("export", 1);
    if (stop_was_asked())
        explain(job->error, "%s: stopped, and not written", path);
    else if (written)
        return atomic_file_finish(&job->file, job->error);
    atomic_file_discard(&job->file);
    return false;
}

status command_export(const arguments *args, cJSON *report, fw_error *error)
{
    const char *path = args->values[OPTION_OUTPUT];
    if (!path || !args->values[OPTION_REGION])
        return MISUSED(error, "export needs --region X0,Z0,X1,Z1 and -o FILE");
    const struct format *format = formats;
    while (!has_extension(path, format->extension))
        if (++format == formats + COUNT(formats))
            return MISUSED(error, "%s: export writes a file that ends in .glb, .png or .csv", path);
    if (format->write == export_trees && args->values[OPTION_SIZE])
        return MISUSED(error, "--size is for the ground, and a .csv holds only trees");

    export_job job = {.report = report, .error = error};
    status result = option_region(args, &job.region, error);
    if (!result)
        result = option_size(args, &job.width, &job.height, error);
    if (result)
        return result;

    loaded_world source;
    if (!open_world(&args->settings, world_name(args), TO_READ, &source, error))
        return STATUS_FAILED;
    job.world = source.world;
    cJSON_AddStringToObject(report, "file", path);
    const bool written =
        check_region_of_continents(job.world, job.region, error) && write_file(format, path, &job);
    return close_world(&source, written) ? STATUS_DONE : STATUS_FAILED;
}
