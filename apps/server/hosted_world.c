#include "server/hosted_world.h"

#include "common/rescue.h"
#include "server/log.h"

static bool admit(void *user, fw_player *player)
{
    hosted_world *host = user;
    const fw_vec3 at = player->mover.position;
    log_line("\"%s\" joined at %.0f,%.0f,%.0f %s%s", player->name, at.x, at.y, at.z,
             *player->key ? "with the key " : "as a guest", player->key);
    host->joins++;
    return true;
}

static void left(void *user, const fw_player *player, const char *why)
{
    (void)user;
    log_line("\"%s\" left: %s", player->name, why);
}

static void warn(void *user, const char *message)
{
    (void)user;
    log_line("%s", message);
}

bool hosted_world_start(hosted_world *host, fw_server_desc desc, fw_error *error)
{
    desc.hooks = (fw_server_hooks){.admit = admit, .left = left, .user = host};
    desc.logger = (fw_logger){warn, NULL};
    desc.view = &host->loaded.view;
    desc.storage = fw_save_storage(host->loaded.save);
    return fw_server_create(host->loaded.world, &desc, &host->server, error) == FW_OK;
}

void hosted_world_update(hosted_world *host)
{
    if (!host->damage_logged && atomic_load(&host->loaded.damaged)) {
        log_line("%s", host->loaded.damage.message);
        host->damage_logged = true;
    }
}

bool hosted_world_close(hosted_world *host, const char *path, fw_error *error)
{
    const bool served = host->server != NULL;
    fw_server_destroy(host->server);
    host->server = NULL;
    /* The server has committed already. Only another commit tells whether that failed, and why. */
    fw_save *save = host->loaded.save;
    const bool ok = !served || (fw_save_commit(save, NULL, error) == FW_OK &&
                                fw_save_wait(save, error) == FW_OK);
    if (!ok) {
        rescue_world(&host->loaded, path, error);
        log_line("NOT SAVED, and stopped: %s", error->message);
    }
    close_world(&host->loaded, false);
    return ok;
}
