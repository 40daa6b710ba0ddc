/* A player's input for one step, in the form that both ends simulate. */
#ifndef FWI_NET_WIRE_INPUT_H
#define FWI_NET_WIRE_INPUT_H

#include <farwood/client.h>

#include "net/wire/protocol.h"

enum { FWI_BUTTON_JUMP = 1, FWI_BUTTON_SPRINT = 2, FWI_BUTTON_CROUCH = 4 };

/* These are the bytes that are sent. The client predicts from them, so it rounds as the server. */
typedef struct fwi_input {
    int8_t move[3];
    uint8_t buttons, yaw;
    int8_t pitch;
    uint8_t edits; /* how many edits the player made before this input, modulo 256 */
} fwi_input;

/* Accepts any numbers, even NaN. */
fwi_input fwi_input_pack(const fw_client_input *input);
fw_client_input fwi_input_unpack(fwi_input input);

/* Moves `mover` by one step. It stays where it is if a record that it needs cannot be loaded. */
void fwi_input_apply(fwi_input input, fw_collider *collider, const fw_mover_desc *desc,
                     fw_mover *mover);

/* Fails if `desc` is one that fwi_input_apply() could never move. */
fw_result fwi_mover_desc_check(fw_collider *collider, const fw_mover_desc *desc, fw_error *error);

#endif
