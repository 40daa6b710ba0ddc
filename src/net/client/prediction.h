/*
 * Client-side prediction of the player's own movement. When the server's state differs, the later
 * inputs are replayed from that state, and the jump is smoothed away on screen.
 *
 * Where the land is not ready the player stands still: no step is taken, and a replay waits.
 */
#ifndef FWI_NET_CLIENT_PREDICTION_H
#define FWI_NET_CLIENT_PREDICTION_H

#include "net/wire/input.h"
#include "world/ground/preparer.h"

/* Start from {0}. */
typedef struct fwi_prediction {
    fw_collider *collider;
    fwi_preparer *preparer;
    fw_mover_desc mover;
    uint8_t gait_number;     /* the server's number for `mover` */
    uint32_t skipped_states; /* in a row, because they were of another gait */
    fw_player player;        /* as it is drawn */

    /* Rings by the number of the input, of which the server has applied `inputs_done`. */
    fwi_input inputs[FWI_MAX_PENDING_INPUTS];
    fw_mover states[FWI_MAX_PENDING_INPUTS + 1]; /* after each input */
    uint64_t input_count, inputs_done;

    fw_vec3 previous; /* the position before the last step */
    fw_vec3 offset;   /* what is left to smooth away of the last correction */
    bool jump;        /* asked for since the last step */
    bool awaits_land; /* the pending inputs have yet to be replayed */
    uint64_t corrections;
} fwi_prediction;

/* Call it once. Destroy the prediction before `world`. */
fw_result fwi_prediction_set_world(fwi_prediction *prediction, const fw_world *world,
                                   fw_error *error);
void fwi_prediction_destroy(fwi_prediction *prediction);

/* Fails if no player could move by `mover`. */
fw_result fwi_prediction_set_mover(fwi_prediction *prediction, const fw_mover_desc *mover,
                                   fw_error *error);

/* Applies FWI_ITEM_GAIT. */
fw_result fwi_prediction_read_gait(fwi_prediction *prediction, fwi_reader *in, fw_error *error);

/* Starts from the player as the server has placed it. */
void fwi_prediction_enter(fwi_prediction *prediction, const fw_player *player);

/* The connection has ended: the player stands still, and its inputs are forgotten. */
void fwi_prediction_disconnect(fwi_prediction *prediction);

/* Remembers a jump until the next step, which may be several frames away. */
void fwi_prediction_latch_jump(fwi_prediction *prediction, bool jump);

/*
 * Takes a step, unless too many await the server or the land is not ready. `edits` were made on
 * this connection so far.
 */
void fwi_prediction_step(fwi_prediction *prediction, const fw_client_input *input, uint64_t edits);

/* Writes every input that the server has not applied, so a lost datagram needs no resending. */
void fwi_prediction_write_inputs(const fwi_prediction *prediction, fwi_writer *out);

/* Reads the player's own state from a datagram, and returns the position that the server gave. */
fw_vec3 fwi_prediction_reconcile(fwi_prediction *prediction, fwi_reader *in);

/* Updates `player` for a frame that is `fraction` of a step after the last step. */
void fwi_prediction_interpolate(fwi_prediction *prediction, double fraction, double seconds);

/* As fwi_mover_check_edits(), for the predicted position. */
fw_result fwi_prediction_check_edits(fwi_prediction *prediction, const fw_edit *edits,
                                     uint32_t count, fw_error *error);

#endif
