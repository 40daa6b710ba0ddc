#include "server/startup.h"

#include "common/files.h"
#include "common/remote.h"
#include "server/log.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

static void note_if_source_differs(const settings *s, const char *source, const char *path,
                                   const loaded_world *saved)
{
    settings own = *s;
    const bool copied = is_save(source);
    own.load.override_count = copied ? 0 : own.load.override_count;
    loaded_world wanted;
    uint64_t hashes[2];
    fw_error cause;
    if (!open_world(&own, source, TO_READ, &wanted, &cause)) {
        log_line("note: %s exists, so --from is ignored; it would fail: %s", path, cause.message);
        return;
    }
    const bool same = fw_description_hash(saved->world, &saved->view, &hashes[0], NULL) == FW_OK &&
                      fw_description_hash(wanted.world, &wanted.view, &hashes[1], NULL) == FW_OK &&
                      hashes[0] == hashes[1] && own.load.override_count == s->load.override_count;
    close_world(&wanted, false);
    if (!same)
        log_line("note: %s exists and differs from what --from %s%s describes. The save is served "
                 "as it is; name a new save to get that world",
                 path, source, s->load.override_count ? " with --set" : "");
}

bool open_or_create(const arguments *args, loaded_world *w, fw_error *error)
{
    const char *path = args->words[0], *source = args->values[OPTION_FROM];
    const bool existed = access(path, F_OK) == 0;
    settings s = args->settings;
    if (!existed) {
        if (!source)
            return REFUSE(error, "%s: there is no such save; --from WORLD creates it", path);
        if (!create_save(&s, path, source, &(uint64_t){0}, error))
            return false;
        log_line("created %s from %s", path, source);
    }
    s.load.override_count = source ? 0 : s.load.override_count;
    if (!open_save(&s, path, TO_WRITE, w, error))
        return false;
    if (existed && source)
        note_if_source_differs(&args->settings, source, path, w);
    return true;
}

/*
 * As with SSH the key is the machine's, and not the world's. So clients accept any save at the same
 * address, and a save can be given away. A service with no home keeps its key beside the save,
 * and goes on using that one if it gets a home.
 */
static void choose_key_file(const char *save_path, char *out, size_t capacity)
{
    char folder[PATH_MAX];
    (void)snprintf(out, capacity, "%s.key", save_path);
    if (access(out, F_OK) != 0 && key_folder(folder, sizeof folder)) {
        (void)snprintf(out, capacity, "%s/server.key", folder);
        make_folders_for(folder);
        (void)mkdir(folder, 0700);
        if (access(out, F_OK) != 0 && access(folder, W_OK) != 0)
            (void)snprintf(out, capacity, "%s.key", save_path);
    }
}

bool start_server(const arguments *args, hosted_world *host, fw_server_desc desc, fw_error *error)
{
    char key_file[PATH_MAX + 16];
    desc.key_file = args->values[OPTION_KEY_FILE];
    if (!desc.key_file) {
        choose_key_file(args->words[0], key_file, sizeof key_file);
        desc.key_file = key_file;
    }
    if (!hosted_world_start(host, desc, error))
        return false;
    log_line("its key is %s, from %s", fw_server_key(host->server), desc.key_file);
    return true;
}
