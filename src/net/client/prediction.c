#include "net/client/prediction.h"

#include "base/error.h"
#include "base/maths.h"
#include "motion/edit_check.h"
#include "net/wire/fields.h"

#define SMOOTHING_SECONDS 0.1
#define MAX_SMOOTHED_METRES 4 /* a larger correction is a teleport */

enum { MAX_SKIPPED_STATES = 10 };

fw_result fwi_prediction_set_world(fwi_prediction *prediction, const fw_world *world,
                                   fw_error *error)
{
    const fw_result result = fw_collider_create(world, &(fw_collider_desc){.memory_mb = 1},
                                                &prediction->collider, error);
    return result == FW_OK ? fwi_preparer_create(world, &prediction->preparer, error) : result;
}

void fwi_prediction_destroy(fwi_prediction *prediction)
{
    fwi_preparer_destroy(prediction->preparer);
    fw_collider_destroy(prediction->collider);
}

fw_result fwi_prediction_set_mover(fwi_prediction *prediction, const fw_mover_desc *mover,
                                   fw_error *error)
{
    prediction->mover = *mover;
    fw_error cause;
    const fw_result result = fwi_mover_desc_check(prediction->collider, mover, &cause);
    return result == FW_OK ? FW_OK
                           : FWI_FAIL(error, result, "cannot move as the server's players do: %s",
                                      cause.message);
}

fw_result fwi_prediction_read_gait(fwi_prediction *prediction, fwi_reader *in, fw_error *error)
{
    prediction->gait_number = (uint8_t)fwi_get_fixed(in, 1);
    const fw_mover_desc gait = fwi_mover_desc_read(in);
    return in->failed ? FW_OK : fwi_prediction_set_mover(prediction, &gait, error);
}

void fwi_prediction_enter(fwi_prediction *prediction, const fw_player *player)
{
    prediction->gait_number = 0;
    prediction->awaits_land = false;
    prediction->player = *player;
    prediction->states[0] = player->mover;
    prediction->previous = player->mover.position;
}

void fwi_prediction_disconnect(fwi_prediction *prediction)
{
    prediction->player.mover.velocity = prediction->offset = (fw_vec3){0};
    prediction->input_count = prediction->inputs_done = 0;
}

void fwi_prediction_latch_jump(fwi_prediction *prediction, bool jump)
{
    prediction->jump |= jump;
}

static fw_mover *state_after(fwi_prediction *prediction, uint64_t input)
{
    return &prediction->states[input % FWI_COUNT(prediction->states)];
}

static const fw_mover *newest_state(fwi_prediction *prediction)
{
    return state_after(prediction, prediction->input_count);
}

static void simulate(fwi_prediction *prediction, uint64_t input)
{
    fw_mover *state = state_after(prediction, input);
    *state = *state_after(prediction, input - 1);
    fwi_input_apply(prediction->inputs[input % FWI_MAX_PENDING_INPUTS], prediction->collider,
                    &prediction->mover, state);
}

/* Runs the pending inputs from the server's state, or has the player stay in that state for now. */
static void replay(fwi_prediction *prediction)
{
    const fw_mover truth = *state_after(prediction, prediction->inputs_done);
    prediction->awaits_land = !fwi_is_prepared(prediction->preparer, truth.position);
    for (uint64_t n = prediction->inputs_done + 1; n <= prediction->input_count; n++) {
        if (prediction->awaits_land)
            *state_after(prediction, n) = truth;
        else
            simulate(prediction, n);
    }
}

void fwi_prediction_step(fwi_prediction *prediction, const fw_client_input *input, uint64_t edits)
{
    if (prediction->awaits_land)
        replay(prediction);
    prediction->previous = newest_state(prediction)->position;
    const bool has_land =
        !prediction->awaits_land && fwi_is_prepared(prediction->preparer, prediction->previous);
    (void)fwi_is_prepared(prediction->preparer, (fw_vec3){0}); /* where a gait is checked */
    fwi_preparer_update(prediction->preparer);
    if (!has_land || prediction->input_count - prediction->inputs_done == FWI_MAX_PENDING_INPUTS)
        return;
    fwi_input *packed = &prediction->inputs[++prediction->input_count % FWI_MAX_PENDING_INPUTS];
    *packed = fwi_input_pack(input);
    packed->buttons |= prediction->jump ? FWI_BUTTON_JUMP : 0;
    packed->edits = (uint8_t)edits;
    prediction->jump = false;
    prediction->player.yaw = fwi_input_unpack(*packed).yaw;
    prediction->player.pitch = fwi_input_unpack(*packed).pitch;
    simulate(prediction, prediction->input_count);
}

void fwi_prediction_write_inputs(const fwi_prediction *prediction, fwi_writer *out)
{
    fwi_put_count(out, prediction->inputs_done);
    fwi_put_count(out, prediction->input_count - prediction->inputs_done);
    for (uint64_t n = prediction->inputs_done + 1; n <= prediction->input_count; n++)
        fwi_put_bytes(out, &prediction->inputs[n % FWI_MAX_PENDING_INPUTS], sizeof(fwi_input));
}

static bool are_equal(fw_vec3 a, fw_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static void correct(fwi_prediction *prediction, const fw_mover *truth)
{
    const fw_vec3 was = newest_state(prediction)->position;
    *state_after(prediction, prediction->inputs_done) = *truth;
    prediction->corrections += !prediction->awaits_land; /* a wait was counted when it began */
    replay(prediction);
    const fw_vec3 shift = fwi_along(newest_state(prediction)->position, was, -1);
    prediction->previous = fwi_along(prediction->previous, shift, 1);
    prediction->offset = fwi_along(prediction->offset, shift, -1);
    if (fwi_dot(prediction->offset, prediction->offset) > MAX_SMOOTHED_METRES * MAX_SMOOTHED_METRES)
        prediction->offset = (fw_vec3){0};
}

fw_vec3 fwi_prediction_reconcile(fwi_prediction *prediction, fwi_reader *in)
{
    const uint64_t done = fwi_get_count(in, prediction->input_count);
    const bool has_gait = fwi_get_fixed(in, 1) == prediction->gait_number;
    const fw_mover truth = fwi_mover_read(in);
    in->failed |= done < prediction->inputs_done;
    if (in->failed)
        return (fw_vec3){0};
    prediction->inputs_done = done;

    /* A state can overtake its gait. A replay with the wrong gait would need correcting again. */
    if (!has_gait && ++prediction->skipped_states <= MAX_SKIPPED_STATES)
        return truth.position;
    prediction->skipped_states = 0;
    const fw_mover *predicted = state_after(prediction, done);
    if (!are_equal(predicted->position, truth.position) ||
        !are_equal(predicted->velocity, truth.velocity) || predicted->crouching != truth.crouching)
        correct(prediction, &truth);
    return truth.position;
}

void fwi_prediction_interpolate(fwi_prediction *prediction, double fraction, double seconds)
{
    fw_mover *drawn = &prediction->player.mover;
    *drawn = *newest_state(prediction);
    const fw_vec3 step = fwi_along(drawn->position, prediction->previous, -1);
    const bool settled = fwi_dot(prediction->offset, prediction->offset) < 1e-8;
    prediction->offset = fwi_along((fw_vec3){0}, prediction->offset,
                                   settled ? 0 : exp(-seconds / SMOOTHING_SECONDS));
    drawn->position = fwi_along(fwi_along(drawn->position, prediction->offset, 1), step,
                                fwi_clamp(fraction, 0, 1) - 1);
}

fw_result fwi_prediction_check_edits(fwi_prediction *prediction, const fw_edit *edits,
                                     uint32_t count, fw_error *error)
{
    return fwi_mover_check_edits(prediction->collider, &prediction->mover, newest_state(prediction),
                                 edits, count, error);
}
