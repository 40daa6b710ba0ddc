/*
 * The client's own steps and edits. Its world is always the server's last word with the pending
 * edits on top: for each update they are undone, and those still unanswered are made again.
 */
#include "net/client.h"

#include "base/maths.h"
#include "codec/differences.h"

#define EASING_SECONDS 0.1
#define FARTHEST_EASED 4 /* metres; more is a teleport */

static fw_mover *state_after(fw_client *client, uint64_t input)
{
    return &client->states[input % FWI_COUNT(client->states)];
}

static void advance(fw_client *client, uint64_t input)
{
    fw_mover *state = state_after(client, input);
    *state = *state_after(client, input - 1);
    fwi_input_apply(client->inputs[input % FWI_MOST_INPUTS], client->collider, &client->mover,
                    state);
}

void fwi_prediction_step(fw_client *client, const fw_client_input *input)
{
    client->before = *state_after(client, client->input_count);
    if (client->phase != FWI_IN_PLAY ||
        client->input_count - client->inputs_done == FWI_MOST_INPUTS)
        return;
    fwi_input *packed = &client->inputs[++client->input_count % FWI_MOST_INPUTS];
    *packed = fwi_input_pack(input);
    packed->jump |= client->jump;
    packed->edits = (uint8_t)(client->stats.edits - client->earlier_edits);
    client->jump = false;
    client->shown->yaw = fwi_input_unpack(*packed).yaw;
    client->shown->pitch = fwi_input_unpack(*packed).pitch;
    advance(client, client->input_count);
}

static bool are_equal(fw_vec3 a, fw_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

void fwi_prediction_snapshot(fw_client *client, fwi_reader *in)
{
    const uint64_t tick = fwi_get_count(in, UINT64_C(1) << 48);
    const uint64_t done = fwi_get_count(in, client->input_count);
    const fw_mover truth = fwi_mover_read(in);
    in->failed |= done < client->inputs_done;
    if (in->failed)
        return;
    client->inputs_done = done;
    fw_mover *predicted = state_after(client, done);
    if (!are_equal(predicted->position, truth.position) ||
        !are_equal(predicted->velocity, truth.velocity)) {
        const fw_vec3 was = state_after(client, client->input_count)->position;
        *predicted = truth;
        for (uint64_t n = done + 1; n <= client->input_count; n++)
            advance(client, n);
        const fw_vec3 jump = fwi_along(state_after(client, client->input_count)->position, was, -1);
        client->before.position = fwi_along(client->before.position, jump, 1);
        client->drift = fwi_along(client->drift, jump, -1);
        if (fwi_dot(client->drift, client->drift) > FARTHEST_EASED * FARTHEST_EASED)
            client->drift = (fw_vec3){0};
        client->stats.corrections++;
    }
    fwi_neighbours_snapshot(client, tick, truth.position, in);
}

void fwi_prediction_show(fw_client *client, double seconds)
{
    fw_mover *shown = &client->shown->mover;
    *shown = *state_after(client, client->input_count);
    const fw_vec3 step = fwi_along(shown->position, client->before.position, -1);
    const bool settled = fwi_dot(client->drift, client->drift) < 1e-8;
    client->drift =
        fwi_along((fw_vec3){0}, client->drift, settled ? 0 : exp(-seconds / EASING_SECONDS));
    shown->position = fwi_along(fwi_along(shown->position, client->drift, 1), step,
                                fwi_clamp(client->time * FW_TICK_RATE, 0, 1) - 1);
}

fw_result fw_client_edit(fw_client *client, const fw_edit *edit, uint64_t *out_number,
                         fw_error *error)
{
    fw_client_stats *stats = &client->stats;
    if (!stats->playing)
        return FWI_FAIL(error, FW_ERROR_NETWORK, "there is no connection to a server");
    if (!edit || edit->kind == FW_EDIT_STAMP)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "a client sends any edit but a stamp");
    if (stats->edits - stats->answered == FW_MAX_PENDING_EDITS)
        return FWI_FAIL(error, FW_ERROR_BUSY, "%d edits await the server already",
                        FW_MAX_PENDING_EDITS);
    /* The server would refuse it too, but only after the player had been shown its way out. */
    fw_result result = fw_mover_check_edit(client->collider, &client->mover,
                                           state_after(client, client->input_count), edit, error);
    if (result == FW_OK)
        result = fw_world_edit(client->world, edit, 1, error);
    if (result != FW_OK)
        return result;

    /* It is kept as the server will read it, with no pointer of the caller's. */
    fwi_writer *out = fwi_message_begin(&client->scratch, FWI_EDIT);
    fwi_put_count(out, client->input_count);
    const size_t start = out->size;
    fwi_edit_write(edit, out);
    fwi_reader in = {out->buffer.data, out->size, out->failed};
    (void)fwi_get_bytes(&in, start);
    client->pending[++stats->edits % FW_MAX_PENDING_EDITS] = fwi_edit_read(client->world, &in);
    fwi_client_send(client);
    if (out_number)
        *out_number = stats->edits;
    return FW_OK;
}

static void read_record(fw_client *client, fwi_record_key key, fwi_reader *in)
{
    fwi_record before;
    fwi_words *words;
    (void)fwi_mirror_read(client->world, key, &before);
    fw_result result = fwi_difference_read(client->world, &before, in, &words);
    fwi_words_release(&fw_world_description(client->world)->allocator, before.words);
    if (result == FW_OK && !fwi_mirror_put(client->world, key, words))
        result = FW_ERROR_OUT_OF_MEMORY;
    if (result == FW_ERROR_OUT_OF_MEMORY) {
        fwi_client_fail(client, result, "out of memory for the server's edits");
    } else if (result != FW_OK) {
        client->stats.desynced = true;
        fwi_client_fail(client, FW_ERROR_NETWORK, "the edits here no longer match the server's");
    } else if (fw_world_edit_statistics(client->world).resident_bytes >
               client->desc.memory_mb * UINT64_C(1000000)) {
        fwi_client_fail(client, FW_ERROR_LIMIT, "the server's edits exceed the limit of %u MB",
                        client->desc.memory_mb);
    }
}

void fwi_prediction_answer(fw_client_stats *stats, const char *refusal)
{
    stats->answered++;
    stats->refused = stats->refused << 1 | (refusal != NULL);
    if (refusal) {
        stats->refusals++;
        stats->refusal = refusal;
    }
}

static void read_verdict(fw_client_stats *stats, fwi_reader *in)
{
    static const char *const reasons[FWI_VERDICTS] = {
        [FWI_TOO_FAR] = "it is out of reach",
        [FWI_TOO_FAST] = "edits came too fast",
        [FWI_FORBIDDEN] = "the server's rules forbid it",
        [FWI_IMPOSSIBLE] = "the server could not make it",
        [FWI_BURIES] = "it would bury a player"};
    const uint64_t verdict = fwi_get_count(in, FWI_VERDICTS - 1);
    in->failed |= stats->answered == stats->edits;
    if (!in->failed)
        fwi_prediction_answer(stats, reasons[verdict]);
}

/* The server counts from the start of this connection. */
static void read_saved(fw_client *client, fwi_reader *in)
{
    fw_client_stats *stats = &client->stats;
    const uint64_t edits = fwi_get_count(in, stats->answered - client->earlier_edits);
    const uint64_t accepted =
        fwi_get_count(in, stats->answered - stats->refusals - client->earlier_accepted);
    if (in->failed || client->earlier_edits + edits < stats->saved)
        return;
    stats->saved = client->earlier_edits + edits;
    client->accepted_and_settled = client->earlier_accepted + accepted;
}

static void start_playing(fw_client *client)
{
    client->phase = FWI_IN_PLAY;
    client->has_played = client->stats.playing = true;
    client->stats.rejoins += client->stats.interruption != NULL;
    client->stats.interruption = NULL;
    client->shown_count = fwi_maxu(client->shown_count, 1);
    client->time = 0; /* so that the host sees where it looks before it gives an input */
}

static void read_item(fw_client *client, fwi_item_kind kind, fwi_record_key *last_key,
                      fwi_reader *in)
{
    if (kind == FWI_ITEM_RECORD || kind == FWI_ITEM_FORGET) {
        const fwi_record_key key = fwi_key_read(client->world, last_key, in);
        if (!in->failed && kind == FWI_ITEM_RECORD)
            read_record(client, key, in);
        else if (!in->failed)
            fwi_mirror_forget(client->world, key);
    } else if (kind == FWI_ITEM_VERDICT) {
        read_verdict(&client->stats, in);
    } else if (kind == FWI_ITEM_SAVED) {
        read_saved(client, in);
    } else if (kind == FWI_ITEM_PLAYER) {
        fwi_neighbours_item(client, in);
    } else if (kind == FWI_ITEM_START) {
        start_playing(client);
    } else if (kind == FWI_ITEM_SERVED) {
        fwi_areas_set_served(&client->areas, fwi_get_count(in, client->sent_areas));
    } else if (kind == FWI_ITEM_SAVE_FAILING) {
        client->stats.save_failing = fwi_get_count(in, 1);
    } else {
        in->failed = true;
    }
}

void fwi_prediction_update(fw_client *client, fwi_reader *in)
{
    fwi_record_key last_key = {0};
    bool rewound = false;
    fwi_mirror_begin(client->world);
    while (in->left > 0 && !in->failed && client->result == FW_OK) {
        const fwi_item_kind kind = (fwi_item_kind)fwi_get_count(in, FWI_ITEM_SAVE_FAILING);
        if (kind <= FWI_ITEM_VERDICT && !rewound) {
            rewound = true;
            if (!fwi_mirror_rewind(client->world)) {
                fwi_client_fail(client, FW_ERROR_OUT_OF_MEMORY,
                                "out of memory for the server's edits");
                break;
            }
        }
        read_item(client, kind, &last_key, in);
    }
    /* One that no longer applies will be refused. */
    for (uint64_t n = client->stats.answered + 1; rewound && n <= client->stats.edits; n++)
        (void)fw_world_edit(client->world, &client->pending[n % FW_MAX_PENDING_EDITS], 1, NULL);
    fwi_mirror_end(client->world);
}
