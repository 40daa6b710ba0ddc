#include "server/hosted_world.h"

#include "common/clock.h"
#include "common/rescue.h"
#include "server/log.h"
#include "server/player_positions.h"

#define STORE_POSITIONS_MS 5000

static bool admit(void *user, fw_player *player)
{
    hosted_world *host = user;
    restore_position(host->loaded.save, player);
    const fw_vec3 at = player->mover.position;
    log_line("\"%s\" joined at %.0f,%.0f,%.0f %s%s", player->name, at.x, at.y, at.z,
             *player->key ? "with the key " : "as a guest", player->key);
    host->joins++;
    return true;
}

static void left(void *user, const fw_player *player, const char *why)
{
    const hosted_world *host = user;
    log_line("\"%s\" left: %s", player->name, why);
    store_position(host->loaded.save, player);
}

static void warn(void *user, const char *message)
{
    (void)user;
    log_line("%s", message);
}

bool hosted_world_start(hosted_world *host, fw_server_desc desc, fw_error *error)
{
    const fw_roster_desc in_save = {.storage = fw_save_storage(host->loaded.save)};
    if (fw_roster_create(&in_save, &host->roster, error) != FW_OK)
        return false;
    desc.hooks = (fw_server_hooks){.admit = admit, .left = left, .user = host};
    desc.logger = (fw_logger){warn, NULL};
    desc.view = &host->loaded.view;
    desc.roster = host->roster;
    if (fw_server_create(host->loaded.world, &desc, &host->server, error) != FW_OK)
        return false;
    host->autosave = (server_autosave){.save = host->loaded.save, .server = host->server};
    return true;
}

static bool store_each_position(void *save, const fw_player *player)
{
    store_position(save, player);
    return true;
}

void hosted_world_update(hosted_world *host)
{
    const double now = clock_ms();
    if (now - host->positions_stored_at > STORE_POSITIONS_MS) {
        fw_server_players(host->server, store_each_position, host->loaded.save);
        host->positions_stored_at = now;
    }
    server_autosave_update(&host->autosave);
    if (!host->damage_logged && atomic_load(&host->loaded.damaged)) {
        log_line("%s", host->loaded.damage.message);
        host->damage_logged = true;
    }
}

bool hosted_world_close(hosted_world *host, const char *path, fw_error *error)
{
    const bool served = host->server != NULL;
    /* This first commit keeps the clients from reporting their last edits as lost. */
    if (served && commit_and_wait(host->loaded.save, NULL))
        fw_server_saved(host->server, fw_server_mark(host->server));
    fw_server_destroy(host->server); /* its `left` hook stores each player's position */
    host->server = NULL;
    fw_roster_destroy(host->roster);
    const bool ok = !served || commit_and_wait(host->loaded.save, error);
    if (!ok) {
        rescue_world(&host->loaded, path, error);
        log_line("NOT SAVED, and stopped: %s", error->message);
    }
    close_world(&host->loaded, false);
    return ok;
}
