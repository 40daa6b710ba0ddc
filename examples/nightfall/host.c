#include "host.h"

#include "enemies.h"
#include "fights.h"
#include "packs.h"

#include <farwood/io.h>

#include <stdarg.h>
#include <stdio.h>

static bool read_level(host *h, const char *path, fw_error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        (void)snprintf(error->message, sizeof error->message, "%s cannot be opened", path);
        return false;
    }
    h->level_size = fread(h->level_text, 1, sizeof h->level_text, file);
    (void)fclose(file);
    return level_parse(path, h->level_text, h->level_size, &h->level, error);
}

static fw_result create_save(host *h, const char *level_path, const char *path, fw_error *error)
{
    char source[1024];
    const char *slash = strrchr(level_path, '/');
    (void)snprintf(source, sizeof source, "%.*s%s", slash ? (int)(slash + 1 - level_path) : 0,
                   level_path, h->level.world);
    fw_world_file *file;
    fw_world *world = NULL;
    fw_result result = fw_world_file_load(source, NULL, &file, error);
    if (result == FW_OK)
        result = fw_world_create(&file->world, &world, error);
    if (result == FW_OK && !level_suits(level_path, &h->level, world, error))
        result = FW_ERROR_MISMATCH;
    if (result == FW_OK)
        result = fw_save_create(path, world, &(fw_save_desc){.view = &file->view}, &h->save, error);
    if (result != FW_OK)
        fw_world_destroy(world);
    fw_world_file_destroy(file);
    return result;
}

bool host_open(host *h, const char *level_path, const char *save_path, fw_server_desc network,
               fw_error *error)
{
    *h = (host){0};
    if (!read_level(h, level_path, error))
        return false;
    fw_result result = fw_save_open(save_path, NULL, &h->save, error);
    if (result == FW_ERROR_NOT_FOUND)
        result = create_save(h, level_path, save_path, error);
    h->world = fw_save_world(h->save);
    if (result != FW_OK || !level_suits(level_path, &h->level, h->world, error))
        return false;

    fw_server_desc desc = network;
    desc.storage = fw_save_storage(h->save);
    desc.view = fw_save_view_description(h->save);
    desc.clock = &(fw_clock){.hour = 8, .day_seconds = h->level.day_seconds};
    desc.sim = &(fw_sim_desc){0};
    desc.mover = gait_of(h->level.fighters);
    desc.max_players = MOST_PLAYERS;
    desc.reach = REACH + 2; /* the top of a door may be farther than the block that was aimed at */
    desc.hooks = (fw_server_hooks){.allow_group = packs_charge, .user = h};
    return fw_collider_create(h->world, NULL, &h->collider, error) == FW_OK &&
           fw_server_create(h->world, &desc, &h->server, error) == FW_OK;
}

bool host_close(host *h, fw_error *error)
{
    const bool saved = !h->server || fw_server_commit(h->server, error) == FW_OK;
    fw_server_destroy(h->server);
    fw_collider_destroy(h->collider);
    fw_save_close(h->save);
    return saved;
}

void host_say(host *h, uint32_t id, const char *format, ...)
{
    char line[FW_MAX_PLAYER_NAME + MOST_CHAT + 8];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(line, sizeof line, format, values);
    va_end(values);
    const fw_message message = {.kind = MESSAGE_CHAT, .bytes = line, .size = strlen(line)};
    if (id)
        fw_server_send(h->server, id, &message, NULL);
    else
        fw_server_send_all(h->server, &message, NULL);
}

seat *host_find_seat(host *h, uint32_t id)
{
    seat *s = h->seats;
    while (s < h->seats + MOST_PLAYERS - 1 && s->id != id)
        s++;
    return s;
}

static void welcome(host *h, const fw_player *player)
{
    *host_find_seat(h, 0) = (seat){.id = player->id};
    const fw_message rules = {.kind = MESSAGE_LEVEL, .bytes = h->level_text, .size = h->level_size};
    fw_server_send(h->server, player->id, &rules, NULL);
    packs_welcome(h, player->id);
    fights_welcome(h, player->id);
    host_say(h, 0, "%s has joined", player->name);
}

/* Farwood delivers whatever bytes a player sent, so the game checks them. */
static bool obey(host *h, const fw_event *event)
{
    const fw_message *message = &event->message;
    const fw_player *player = &event->player;
    if (message->kind == MESSAGE_CHAT && message->size > 0 && message->size <= MOST_CHAT) {
        host_say(h, 0, "%s: %.*s", player->name, (int)message->size, (const char *)message->bytes);
        return true;
    }
    order o;
    if (message->kind < MESSAGE_STRIKE || message->kind > MESSAGE_TAKE || message->size != sizeof o)
        return false;
    memcpy(&o, message->bytes, sizeof o);
    if (!isfinite(o.yaw + o.pitch) || o.item >= (uint32_t)h->level.item_count)
        return false;

    const fw_ray sight = {.origin = eyes_of(h->level.fighters, &player->mover),
                          .direction = direction_of(o.yaw, o.pitch),
                          .max_distance = REACH};
    if (message->kind == MESSAGE_CRAFT)
        packs_craft(h, player->id, (int)o.item);
    else if (message->kind == MESSAGE_STORE || message->kind == MESSAGE_TAKE)
        packs_use_chest(h, player->id, &sight, (int)o.item, message->kind == MESSAGE_STORE);
    else
        fights_attack(h, host_find_seat(h, player->id), sight, event->seen_at,
                      message->kind == MESSAGE_SHOOT);
    return true;
}

static void handle(host *h, const fw_event *event)
{
    if (event->kind == FW_EVENT_JOINED) {
        welcome(h, &event->player);
    } else if (event->kind == FW_EVENT_LEFT) {
        host_find_seat(h, event->player.id)->id = 0;
        host_say(h, 0, "%s has left", event->player.name);
    } else if (event->kind == FW_EVENT_MESSAGE && !obey(h, event)) {
        fw_server_kick(h->server, event->player.id, "it sent a message of another game", NULL);
    } else if (event->kind == FW_EVENT_EDIT_REFUSED) {
        seat *s = host_find_seat(h, event->player.id);
        host_say(h, s->id, "%s", s->refusal ? s->refusal : event->why);
        s->refusal = NULL;
    } else if (event->kind == FW_EVENT_CONTACT) {
        fights_land_shot(h, &event->entity, &event->hit);
    }
}

double host_update(host *h, double seconds)
{
    const double wait = fw_server_update(h->server, seconds);
    for (fw_event event; fw_server_poll(h->server, &event);)
        handle(h, &event);
    while (h->beats < fw_server_statistics(h->server).ticks * BEAT_RATE / FW_TICK_RATE) {
        h->beats++;
        fights_recover(h);
        enemies_act(h);
    }
    return wait;
}
