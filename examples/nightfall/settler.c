#include "settler.h"

#include <stdio.h>

static void show(settler *s, const char *text, size_t size)
{
    memmove(s->chat + 1, s->chat, sizeof s->chat - sizeof *s->chat);
    s->chat->age = 0;
    (void)snprintf(s->chat->text, sizeof s->chat->text, "%.*s", (int)size, text);
}

static bool handle(settler *s, const fw_event *event, fw_error *error)
{
    const fw_message *message = &event->message;
    if (event->kind != FW_EVENT_MESSAGE || message->size == 0)
        return true;
    if (message->kind == MESSAGE_CHAT)
        show(s, message->bytes, message->size);
    return message->kind != MESSAGE_LEVEL ||
           level_parse("the host's level", message->bytes, message->size, &s->level, error);
}

bool settler_update(settler *s, double seconds, fw_error *error)
{
    if (fw_client_update(s->client, &s->input, seconds, error) != FW_OK)
        return false;
    for (chat_line *line = s->chat; line < s->chat + CHAT_LINES; line++)
        line->age += seconds;
    for (fw_event event; fw_client_poll(s->client, &event);)
        if (!handle(s, &event, error))
            return false;

    size_t count;
    const fw_player *players = fw_client_players(s->client, &count);
    if (count > 0 && !s->world) {
        s->world = fw_client_world(s->client);
        s->input = (fw_client_input){.yaw = players->yaw, .pitch = players->pitch};
    }
    s->self = count > 0 && s->level.item_count > 0 ? players : NULL;
    if (!s->self)
        return true;
    fw_client_value(s->client, s->self->id, "pack", &s->pack, sizeof s->pack);
    fw_client_value(s->client, s->self->id, "vitals", &s->vitals, sizeof s->vitals);
    const fw_ray sight = {.origin = eyes_of(s->level.fighters, &s->self->mover),
                          .direction = direction_of(s->input.yaw, s->input.pitch),
                          .max_distance = REACH,
                          .hits_passable = true};
    return fw_client_ray(s->client, &sight, &s->aimed_at, error) == FW_OK;
}

/* The edits show at once. The host charges for them, or refuses them and they are taken back. */
static void carry_out(settler *s, const fw_build_plan *plan)
{
    fw_error error;
    if (fw_client_edit_group(s->client, plan->edits, plan->count, NULL, &error) != FW_OK)
        show(s, error.message, strlen(error.message));
}

void settler_strike(settler *s)
{
    fw_build_plan plan;
    settler_order(s, MESSAGE_STRIKE);
    if (s->aimed_at.kind == FW_HIT_BLOCK &&
        fw_plan_break(s->world, s->aimed_at.place, &plan, NULL) == FW_OK)
        carry_out(s, &plan);
}

void settler_build(settler *s)
{
    fw_build_plan plan;
    uint16_t block;
    const fw_vec3 look = direction_of(s->input.yaw, s->input.pitch);
    if (s->aimed_at.kind != FW_HIT_BLOCK)
        return;
    if (fw_plan_use(s->world, s->aimed_at.place, &plan, NULL) == FW_OK ||
        (s->pack.counts[s->item] > 0 &&
         fw_world_find_block(s->world, s->level.items[s->item].name, &block) &&
         fw_plan_place(s->world, block, &s->aimed_at, look, &plan, NULL) == FW_OK))
        carry_out(s, &plan);
}

void settler_order(settler *s, message_kind kind)
{
    const order o = {(float)s->input.yaw, (float)s->input.pitch, (uint32_t)s->item};
    fw_client_send(s->client, &(fw_message){.kind = (uint16_t)kind, .bytes = &o, .size = sizeof o},
                   NULL);
}

void settler_say(settler *s, const char *text)
{
    const fw_message message = {.kind = MESSAGE_CHAT, .bytes = text, .size = strlen(text)};
    if (message.size > 0 && message.size <= MOST_CHAT)
        fw_client_send(s->client, &message, NULL);
}
