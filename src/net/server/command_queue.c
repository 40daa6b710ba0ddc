#include "net/server/command_queue.h"

#define CLOCK_TOLERANCE 1.02 /* a client's clock may run this much faster than the server's */
#define INPUT_BURST (1.5 * FW_TICK_RATE)

void fwi_commands_init(fwi_command_queue *queue)
{
    *queue = (fwi_command_queue){.input_limit = {0, FW_TICK_RATE * CLOCK_TOLERANCE, INPUT_BURST}};
}

void fwi_commands_start(fwi_command_queue *queue, double edits_per_second)
{
    queue->edit_limit =
        (fwi_token_bucket){edits_per_second + 1, edits_per_second, 2 * edits_per_second + 1};
}

void fwi_commands_pass_time(fwi_command_queue *queue, double seconds)
{
    fwi_bucket_refill(&queue->input_limit, seconds);
    fwi_bucket_refill(&queue->edit_limit, seconds);
}

void fwi_commands_read_inputs(fwi_command_queue *queue, bool playing, fwi_reader *in)
{
    const uint64_t before = fwi_get_count(in, queue->inputs_done);
    const uint64_t count = fwi_get_count(in, playing ? FWI_MAX_PENDING_INPUTS : 0);
    for (uint64_t number = before + 1; number <= before + count; number++) {
        const uint8_t *bytes = fwi_get_bytes(in, sizeof(fwi_input));
        if (bytes && number == queue->inputs_received + 1)
            memcpy(&queue->inputs[++queue->inputs_received % FWI_MAX_PENDING_INPUTS], bytes,
                   sizeof(fwi_input));
    }
}

void fwi_commands_read_edit(fwi_command_queue *queue, const fw_world *world, uint64_t messages,
                            fwi_reader *in)
{
    in->failed |= queue->edits_received - queue->edits_done == FW_MAX_PENDING_EDITS;
    if (in->failed)
        return;
    const size_t at = (queue->edits_received + 1) % FW_MAX_PENDING_EDITS;
    const uint64_t after_input = fwi_get_count(in, queue->inputs_done + FWI_MAX_PENDING_INPUTS);
    fwi_edit_read(world, in, &queue->edits[at].kept);
    const uint64_t earlier = queue->edits_received - queue->edits_ready; /* of its group */
    const bool continues = fwi_get_count(in, earlier + 1 < FW_MAX_EDIT_GROUP);
    const uint64_t seen_ms = fwi_get_count(in, UINT64_MAX), number = fwi_get_count(in, UINT64_MAX);
    in->failed |=
        (continues || earlier > 0) && !fwi_edit_can_be_grouped(&queue->edits[at].kept.edit);
    if (!fwi_is_read_whole(in))
        return;
    queue->edits_received++;
    queue->edits[at].after_input = after_input;
    queue->edits[at].after_message = messages;
    queue->edits[at].seen_ms = seen_ms;
    queue->edits[at].number = number;
    queue->edits[at].continues = continues;
    if (!continues)
        queue->edits_ready = queue->edits_received;
}

/* Banks and a lake's shores lie beyond the player's reach, so they are more work. */
static int tokens_for(const fw_edit *edit)
{
    return edit->kind == FW_EDIT_ROAD || edit->kind == FW_EDIT_RAMP || edit->kind == FW_EDIT_LAKE
               ? 10
               : 1;
}

/* One token lets a whole group in, so that a slow rate cannot shut a large one out for good. */
static fwi_command take_group(fwi_command_queue *queue, fw_edit *out_edits)
{
    const bool is_too_fast = fwi_bucket_is_empty(&queue->edit_limit);
    fwi_command command = {.kind = is_too_fast ? FWI_COMMAND_EDIT_TOO_FAST : FWI_COMMAND_EDIT};
    for (bool continues = true; continues;) {
        const size_t at = ++queue->edits_done % FW_MAX_PENDING_EDITS;
        out_edits[command.edit_count++] = queue->edits[at].kept.edit;
        continues = queue->edits[at].continues;
        command.seen_ms = queue->edits[at].seen_ms;
        command.last_number = queue->edits[at].number;
        for (int n = is_too_fast ? 0 : tokens_for(&queue->edits[at].kept.edit); n > 0; n--)
            fwi_bucket_charge(&queue->edit_limit);
    }
    return command;
}

fwi_command fwi_commands_next(fwi_command_queue *queue, double now, uint64_t handled_messages,
                              fw_edit out_edits[FW_MAX_EDIT_GROUP])
{
    const size_t at = (queue->edits_done + 1) % FW_MAX_PENDING_EDITS;
    if (queue->edits_done < queue->edits_ready &&
        queue->edits[at].after_input <= queue->inputs_done &&
        queue->edits[at].after_message <= handled_messages)
        return take_group(queue, out_edits);
    const fwi_input input = queue->inputs[(queue->inputs_done + 1) % FWI_MAX_PENDING_INPUTS];
    if (queue->inputs_done == queue->inputs_received || input.edits != (uint8_t)queue->edits_done)
        return (fwi_command){.kind = FWI_COMMAND_NONE};
    if (!fwi_bucket_take(&queue->input_limit))
        return (fwi_command){.kind = FWI_COMMAND_INPUT_TOO_FAST};
    queue->inputs_done++;
    queue->last_input_at = now;
    return (fwi_command){FWI_COMMAND_INPUT, .input = input};
}
