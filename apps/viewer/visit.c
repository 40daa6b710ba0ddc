#include "viewer/visit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool visit_open(visit *v, const arguments *args, fw_view_desc *out_view, fw_error *error)
{
    const char *name = args->values[OPTION_NAME], *user = getenv("USER");
    v->address = args->values[OPTION_CONNECT];
    name = name ? name : user && *user ? user : "player";
    password room;
    const char *secret;
    if (!read_password(args, &room, &secret, error))
        return false;

    /* Without --name, a second viewer of the same user takes a number. */
    char numbered[FW_MAX_PLAYER_NAME + 1];
    int kept = (int)strnlen(name, FW_MAX_PLAYER_NAME - 2);
    while (kept > 0 && (name[kept] & 0xc0) == 0x80) /* only whole characters */
        kept--;
    fw_error cause = {"stopped"};
    for (int n = 1; n < 10; n++) {
        (void)snprintf(numbered, sizeof numbered, "%.*s %d", kept, name, n);
        if (!remote_open(&v->remote, args, v->address, n > 1 ? numbered : name, secret, error))
            return false;
        fw_client *client = v->remote.client;
        fw_result result = FW_OK;
        for (double last = clock_ms(); !result && !fw_client_world(client) && !stop_was_asked();) {
            sleep_ms(2);
            const double now = clock_ms();
            result = fw_client_update(client, NULL, (now - last) / 1000, &cause);
            show_progress("joining", fmin(fw_client_statistics(client).progress, 0.99));
            last = now;
        }
        show_progress("joining", 1);
        if (fw_client_world(client)) {
            *out_view = *fw_client_view_description(client);
            out_view->workers = args->settings.workers;
            return fw_view_desc_override(out_view, &args->settings.load, error) == FW_OK;
        }
        if (result != FW_ERROR_BUSY || args->values[OPTION_NAME])
            break;
        remote_close(&v->remote);
    }
    return REFUSE(error, "%s: %s", v->address, cause.message);
}

const fw_player *visit_self(const visit *v)
{
    return fw_client_players(v->remote.client, &(size_t){0});
}

bool visit_step(visit *v, const fw_client_input *input, double seconds, fw_error *error)
{
    v->lost = fw_client_update(v->remote.client, input, seconds, &v->error) != FW_OK;
    v->seconds += v->lost ? 0 : seconds;
    size_t count;
    (void)fw_client_players(v->remote.client, &count);
    v->most_others = count - 1 > v->most_others ? (uint32_t)count - 1 : v->most_others;
    const fw_client_stats stats = fw_client_statistics(v->remote.client);
    const bool refused = stats.refusals > v->refusals;
    v->refusals = stats.refusals;
    return !refused || REFUSE(error, "The edit was taken back: %s.", stats.refusal);
}

size_t visit_figures(const visit *v, figure *out, size_t capacity)
{
    size_t count;
    const fw_player *players = fw_client_players(v->remote.client, &count);
    size_t made = 0;
    for (const fw_player *p = players + 1; !v->lost && p < players + count && made < capacity; p++)
        out[made++] = (figure){p->mover.position,
                               p->yaw,
                               p->pitch,
                               4.5 * v->seconds + p->id,
                               hypot(p->mover.velocity.x, p->mover.velocity.z),
                               p->id,
                               p->name};
    return made;
}
