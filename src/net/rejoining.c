/* What a client does between losing its server and playing on it again. */
#include "net/client.h"

#include "base/maths.h"

#define PAUSE_SECONDS 0.25 /* before each try */

static void report_lost(fw_client *client, uint64_t count)
{
    const fw_logger *logger = &client->desc.logger;
    client->stats.lost += count;
    if (count == 0 || !logger->warn)
        return;
    fw_error line;
    fwi_explain(&line, "%llu %s may be lost: the connection ended before the server had saved %s",
                (unsigned long long)count, count == 1 ? "edit" : "edits",
                count == 1 ? "it" : "them");
    logger->warn(logger->user, line.message);
}

static uint64_t count_unsaved(const fw_client *client)
{
    return client->stats.answered - client->stats.refusals - client->accepted_and_settled;
}

void fwi_rejoining_give_up(fw_client *client, bool server_runs)
{
    const fw_client_stats *stats = &client->stats;
    report_lost(client, stats->edits - stats->answered + (server_runs ? 0 : count_unsaved(client)));
}

/*
 * Edits are not sent again. Nothing tells whether the server made one before it answered, or saved
 * one before it said so, and to raise the ground or plant a tree twice would be wrong too.
 */
void fwi_rejoining_enter(fw_client *client, bool same_run)
{
    fw_client_stats *stats = &client->stats;
    fwi_rejoining_give_up(client, same_run);
    if (!same_run)
        client->accepted_and_settled += count_unsaved(client);
    while (stats->answered < stats->edits)
        fwi_prediction_answer(stats, "the connection was lost");
    client->server_gone = false;
    client->earlier_edits = stats->edits;
    client->earlier_accepted = stats->answered - stats->refusals;
}

bool fwi_rejoining_begin(fw_client *client, fw_result result, const char *why)
{
    if (!client->has_played || !client->desc.transport.reconnect ||
        client->desc.rejoin_seconds <= FW_NONE)
        return false;
    fw_client_stats *stats = &client->stats;
    if (!stats->interruption) {
        fwi_explain(&client->interruption, "%s", why);
        stats->interruption = client->interruption.message;
        client->interruption_result = result;
        client->interrupted_seconds = 0;
    }
    stats->playing = stats->save_failing = false;
    client->phase = FWI_PAUSING;
    client->silence = 0;
    client->shown->mover.velocity = (fw_vec3){0};
    client->shown_count = 1;
    fwi_areas_set_served(&client->areas, 0);
    return true;
}

static void dial_again(fw_client *client)
{
    const fw_transport *transport = &client->desc.transport;
    client->silence = 0;
    if (!transport->reconnect(transport->user))
        return;
    fwi_link_destroy(&client->link);
    fwi_link_init(&client->link, transport, 0, &client->desc.allocator);
    fwi_joining_end(client);
    client->phase = FWI_DIALLING;
    client->hung_up = false;
    client->input_count = client->inputs_done = client->latest_tick = client->sent_areas = 0;
    client->neighbour_end = 0;
    if (client->neighbours.data)
        memset(client->neighbours.data, 0, client->neighbours.size);
    client->drift = (fw_vec3){0};
}

void fwi_rejoining_update(fw_client *client, double seconds)
{
    if (!client->stats.interruption)
        return;
    client->interrupted_seconds += seconds;
    if (client->phase != FWI_PAUSING) /* a try that is under way may finish */
        return;
    if (client->interrupted_seconds > client->desc.rejoin_seconds)
        fwi_client_fail(client, client->interruption_result, "%s", client->interruption.message);
    else if (client->silence >= PAUSE_SECONDS)
        dial_again(client);
}
