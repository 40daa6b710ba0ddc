/*
 * One player's inputs and edits, which arrive on different channels. They come out in the order
 * in which the player made them, and no faster than the rate limits allow.
 */
#ifndef FWI_NET_SERVER_COMMAND_QUEUE_H
#define FWI_NET_SERVER_COMMAND_QUEUE_H

#include "net/wire/edit_fields.h"
#include "net/wire/input.h"
#include "net/wire/token_bucket.h"

/* Inputs and edits are each numbered from 1, and wait in a ring. */
typedef struct fwi_command_queue {
    fwi_input inputs[FWI_MAX_PENDING_INPUTS];
    uint64_t inputs_received, inputs_done;
    struct {
        fwi_kept_edit kept;
        uint64_t after_input, after_message;
        uint64_t seen_ms, number; /* as the client gave them */
        bool continues;           /* the next edit is of the same group */
    } edits[FW_MAX_PENDING_EDITS];
    uint64_t edits_received, edits_done;
    uint64_t edits_ready; /* the last edit whose whole group has arrived */
    fwi_token_bucket input_limit, edit_limit;
    double last_input_at; /* when an input last came out */
} fwi_command_queue;

typedef struct fwi_command {
    enum {
        FWI_COMMAND_NONE,
        FWI_COMMAND_INPUT,
        FWI_COMMAND_INPUT_TOO_FAST, /* the input stays in the queue */
        FWI_COMMAND_EDIT,
        FWI_COMMAND_EDIT_TOO_FAST /* the edits have left the queue, and must be refused */
    } kind;
    fwi_input input;
    uint32_t edit_count;
    uint64_t seen_ms, last_number; /* of the edits */
} fwi_command;

void fwi_commands_init(fwi_command_queue *queue);

/* Call it when the player enters the world. */
void fwi_commands_start(fwi_command_queue *queue, double edits_per_second);

void fwi_commands_pass_time(fwi_command_queue *queue, double seconds);

/* Reads the inputs of a datagram, which must have none unless its client is `playing`. */
void fwi_commands_read_inputs(fwi_command_queue *queue, bool playing, fwi_reader *in);

/* `messages` of the game have arrived before the edit. */
void fwi_commands_read_edit(fwi_command_queue *queue, const fw_world *world, uint64_t messages,
                            fwi_reader *in);

/*
 * A group of edits goes into `out_edits`. Their data is valid until the queue next reads an edit.
 * An edit waits until the messages before it are among the `handled_messages`.
 */
fwi_command fwi_commands_next(fwi_command_queue *queue, double now, uint64_t handled_messages,
                              fw_edit out_edits[FW_MAX_EDIT_GROUP]);

#endif
