#include "net/wire/input.h"

#include "base/maths.h"

enum { FULL_MOVE = 127 };

static int8_t to_byte(double value, double most)
{
    return (int8_t)(isnan(value) ? 0 : fwi_floor(fwi_clamp(value, -most, most) + 0.5));
}

fwi_input fwi_input_pack(const fw_client_input *input)
{
    fw_vec3 move = fwi_is_finite(input->mover.move) ? input->mover.move : (fw_vec3){0};
    move = fwi_dot(move, move) > 1 ? fwi_unit(move) : move;
    const double turns = isfinite(input->yaw) ? input->yaw / 360 : 0;
    return (fwi_input){
        {to_byte(move.x * FULL_MOVE, FULL_MOVE), to_byte(move.y * FULL_MOVE, FULL_MOVE),
         to_byte(move.z * FULL_MOVE, FULL_MOVE)},
        (uint8_t)(input->mover.jump * FWI_BUTTON_JUMP | input->mover.sprint * FWI_BUTTON_SPRINT |
                  input->mover.crouch * FWI_BUTTON_CROUCH),
        (uint8_t)(fwi_floor((turns - floor(turns)) * 256 + 0.5) & 255),
        to_byte(input->pitch, 90),
        0};
}

fw_client_input fwi_input_unpack(fwi_input input)
{
    const fw_vec3 move = {input.move[0], input.move[1], input.move[2]};
    return (fw_client_input){{.move = fwi_along((fw_vec3){0}, move, 1.0 / FULL_MOVE),
                              .jump = input.buttons & FWI_BUTTON_JUMP,
                              .sprint = input.buttons & FWI_BUTTON_SPRINT,
                              .crouch = input.buttons & FWI_BUTTON_CROUCH},
                             input.yaw * (360.0 / 256),
                             fwi_clamp(input.pitch, -90, 90)};
}

void fwi_input_apply(fwi_input input, fw_collider *collider, const fw_mover_desc *desc,
                     fw_mover *mover)
{
    const fw_client_input wanted = fwi_input_unpack(input);
    (void)fw_mover_step(collider, desc, &wanted.mover, FWI_STEP_SECONDS, mover, NULL);
}

fw_result fwi_mover_desc_check(fw_collider *collider, const fw_mover_desc *desc, fw_error *error)
{
    const fw_result result = fw_mover_walkable(collider, desc, (fw_vec3){0}, &(bool){0}, error);
    return result == FW_ERROR_INVALID_ARGUMENT ? result : FW_OK;
}
