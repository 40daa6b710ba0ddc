#include "server/roster_commands.h"

#include "server/control_socket.h"
#include "server/hosted_world.h"
#include "server/log.h"

#include <stdio.h>
#include <string.h>

static const struct {
    option option;
    const char *verb;
} commands[] = {{OPTION_LIST, "list"},
                {OPTION_FREE_NAME, "free"},
                {OPTION_CLEAR_VALUES, "clear"},
                {OPTION_BAN, "ban"},
                {OPTION_UNBAN, "unban"}};

static size_t count_commands(const arguments *args)
{
    size_t count = 0;
    for (size_t i = 0; i < COUNT(commands); i++)
        count += args->values[commands[i].option] != NULL;
    return count;
}

bool has_roster_command(const arguments *args)
{
    return count_commands(args) > 0;
}

typedef struct listing {
    const fw_roster *roster;
    cJSON *names, *bans, *playing;
} listing;

static bool list_name(void *user, const char *name)
{
    const listing *list = user;
    char key[FW_KEY_DIGITS + 1];
    const bool known = fw_roster_owner(list->roster, name, key, NULL) == FW_OK;
    cJSON_AddStringToObject(list->names, name, known ? key : "damaged");
    return true;
}

static bool list_ban(void *user, const char *key)
{
    cJSON_AddItemToArray(((const listing *)user)->bans, cJSON_CreateString(key));
    return true;
}

static bool list_player(void *user, const fw_player *player)
{
    cJSON_AddItemToArray(((const listing *)user)->playing, cJSON_CreateString(player->name));
    return true;
}

static bool list_all(const fw_roster *roster, const fw_server *server, cJSON *report,
                     fw_error *error)
{
    listing list = {.roster = roster};
    list.names = cJSON_AddObjectToObject(report, "names");
    list.bans = cJSON_AddArrayToObject(report, "banned");
    list.playing = cJSON_AddArrayToObject(report, "playing");
    if (server)
        fw_server_players(server, list_player, &list);
    return fw_roster_names(roster, list_name, &list, error) == FW_OK &&
           fw_roster_bans(roster, list_ban, &list, error) == FW_OK;
}

/* No name is as long as a key. */
static bool set_ban(fw_roster *roster, const char *name_or_key, bool banned, cJSON *report,
                    fw_error *error)
{
    char owner[FW_KEY_DIGITS + 1];
    const bool is_name = strlen(name_or_key) <= FW_MAX_PLAYER_NAME;
    const char *key = is_name ? owner : name_or_key;
    if ((is_name && fw_roster_owner(roster, name_or_key, owner, error) != FW_OK) ||
        (banned ? fw_roster_ban : fw_roster_unban)(roster, key, error) != FW_OK)
        return false;
    cJSON_AddStringToObject(report, banned ? "banned" : "unbanned", key);
    return true;
}

/* A name has the values of its owner, and those of guests. They need not be readable. */
static bool clear_values(fw_save *save, const char *name, cJSON *report, fw_error *error)
{
    static const char *const holders[] = {"player", "guest"};
    bool found = false;
    for (size_t i = 0; i < COUNT(holders) && strlen(name) <= FW_MAX_PLAYER_NAME; i++) {
        char key[32 + FW_MAX_PLAYER_NAME];
        (void)snprintf(key, sizeof key, "farwood.values.%s.%s", holders[i], name);
        if (fw_save_get(save, key, NULL, 0, &(size_t){0}, NULL) == FW_ERROR_NOT_FOUND)
            continue;
        if (fw_save_put(save, key, NULL, 0, error) != FW_OK)
            return false;
        found = true;
    }
    if (!found)
        return REFUSE(error, "the name \"%.80s\" has no values", name);
    cJSON_AddStringToObject(report, "cleared", name);
    return true;
}

/* `server` is NULL if none runs. */
static bool carry_out(fw_save *save, fw_roster *roster, const fw_server *server, const char *verb,
                      const char *subject, cJSON *report, fw_error *error)
{
    if (strcmp(verb, "list") == 0)
        return list_all(roster, server, report, error);
    if (strcmp(verb, "ban") == 0 || strcmp(verb, "unban") == 0)
        return set_ban(roster, subject, strcmp(verb, "ban") == 0, report, error);
    if (strcmp(verb, "clear") == 0)
        return clear_values(save, subject, report, error);
    if (strcmp(verb, "free") != 0)
        return REFUSE(error, "the server does not know the command \"%.80s\"", verb);
    if (fw_roster_free_name(roster, subject, error) != FW_OK)
        return false;
    cJSON_AddStringToObject(report, "freed", subject);
    return true;
}

static const char *text_at(const cJSON *object, const char *key)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
    return text ? text : "";
}

cJSON *answer_roster_command(void *hosted, const cJSON *request)
{
    hosted_world *host = hosted;
    const char *verb = text_at(request, "verb"), *subject = text_at(request, "subject");
    cJSON *reply = cJSON_CreateObject();
    fw_error error, cause;
    bool ok = carry_out(host->loaded.save, fw_server_roster(host->server), host->server, verb,
                        subject, reply, &error);
    if (ok && strcmp(verb, "list") != 0) {
        log_line("the operator's command: %s \"%s\"", verb, subject);
        ok = fw_server_commit(host->server, &cause) == FW_OK ||
             REFUSE(&error, "in force, but NOT SAVED: %s", cause.message);
    }
    if (!ok)
        cJSON_AddStringToObject(reply, "error", error.message);
    return reply;
}

static bool carry_out_on_file(const arguments *args, const char *verb, const char *subject,
                              cJSON *report, fw_error *error)
{
    const bool writes = !args->values[OPTION_LIST];
    loaded_world w;
    if (!open_save(&args->settings, args->words[0], writes ? TO_WRITE : TO_READ, &w, error))
        return false;
    fw_roster *roster;
    const bool ok = fw_roster_create(&(fw_roster_desc){.storage = fw_save_storage(w.save)}, &roster,
                                     error) == FW_OK &&
                    carry_out(w.save, roster, NULL, verb, subject, report, error) &&
                    (!writes || (fw_save_commit(w.save, NULL, error) == FW_OK &&
                                 fw_save_wait(w.save, error) == FW_OK));
    fw_roster_destroy(roster);
    return close_world(&w, ok);
}

static bool ask_server(int connection, const char *verb, const char *subject, cJSON *report,
                       fw_error *error)
{
    cJSON *request = cJSON_CreateObject();
    cJSON_AddStringToObject(request, "verb", verb);
    cJSON_AddStringToObject(request, "subject", subject);
    cJSON *reply = control_ask(connection, request);
    cJSON_Delete(request);
    if (!reply)
        return REFUSE(error, "the server did not answer; it may still carry out the command");
    const bool ok = !*text_at(reply, "error") || REFUSE(error, "%s", text_at(reply, "error"));
    for (const cJSON *item = reply->child; item; item = item->next)
        cJSON_AddItemToObject(report, item->string, cJSON_Duplicate(item, true));
    cJSON_Delete(reply);
    return ok;
}

status run_roster_command(const arguments *args, cJSON *report, fw_error *error)
{
    if (count_commands(args) > 1)
        return MISUSED(error,
                       "give only one of --list, --free-name, --clear-values, --ban and --unban");
    size_t which = 0;
    while (!args->values[commands[which].option])
        which++;
    const char *verb = commands[which].verb, *subject = args->values[commands[which].option];
    const int connection = control_connect(args->words[0]);
    const bool ok = connection >= 0 ? ask_server(connection, verb, subject, report, error)
                                    : carry_out_on_file(args, verb, subject, report, error);
    return ok ? STATUS_DONE : STATUS_FAILED;
}
