#include "net/wire/fields.h"

#include "base/maths.h"

void fwi_doubles_write(const double *numbers, size_t count, fwi_writer *out)
{
    for (size_t i = 0; i < count; i++)
        fwi_put_double(out, numbers[i]);
}

void fwi_doubles_read(fwi_reader *in, double *out, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        out[i] = fwi_get_double(in);
        in->failed |= !isfinite(out[i]);
    }
}

bool fwi_mover_is_valid(const fw_mover *mover)
{
    const fw_vec3 v = mover->velocity;
    return fwi_in_range(mover->position) && fabs(v.x) <= FW_MAX_SPEED &&
           fabs(v.y) <= FW_MAX_SPEED && fabs(v.z) <= FW_MAX_SPEED &&
           (unsigned)mover->stance <= FW_STANCE_FLYING;
}

void fwi_mover_write(const fw_mover *mover, fwi_writer *out)
{
    const fw_vec3 p = mover->position, v = mover->velocity;
    fwi_doubles_write((double[]){p.x, p.y, p.z, v.x, v.y, v.z}, 6, out);
    fwi_put_count(out, 2u * mover->stance + mover->crouching);
}

fw_mover fwi_mover_read(fwi_reader *in)
{
    double n[6];
    fwi_doubles_read(in, n, FWI_COUNT(n));
    const uint64_t posture = fwi_get_count(in, 2 * FW_STANCE_FLYING + 1);
    const fw_mover mover = {
        {n[0], n[1], n[2]}, {n[3], n[4], n[5]}, (fw_stance)(posture / 2), posture & 1};
    in->failed |= !fwi_mover_is_valid(&mover);
    return mover;
}

typedef struct gait_numbers {
    double n[17];
} gait_numbers;

static gait_numbers numbers_of(const fw_mover_desc *d)
{
    return (gait_numbers){{d->radius, d->height, d->speed, d->swim_speed, d->acceleration,
                           d->air_acceleration, d->gravity, d->jump_height, d->step_height,
                           d->max_slope, d->wade_depth, d->swims, d->climb_speed, d->sprint_speed,
                           d->crouch_speed, d->crouch_height, d->flies}};
}

void fwi_mover_desc_write(const fw_mover_desc *desc, fwi_writer *out)
{
    const gait_numbers numbers = numbers_of(desc);
    fwi_doubles_write(numbers.n, FWI_COUNT(numbers.n), out);
}

fw_mover_desc fwi_mover_desc_read(fwi_reader *in)
{
    gait_numbers numbers;
    fwi_doubles_read(in, numbers.n, FWI_COUNT(numbers.n));
    const double *n = numbers.n;
    return (fw_mover_desc){n[0], n[1],  n[2],       n[3],  n[4],  n[5],  n[6],  n[7],      n[8],
                           n[9], n[10], n[11] != 0, n[12], n[13], n[14], n[15], n[16] != 0};
}

bool fwi_mover_descs_are_equal(const fw_mover_desc *a, const fw_mover_desc *b)
{
    const gait_numbers of_a = numbers_of(a), of_b = numbers_of(b);
    for (size_t i = 0; i < FWI_COUNT(of_a.n); i++)
        if (of_a.n[i] != of_b.n[i])
            return false;
    return true;
}

void fwi_area_write(const fwi_area *area, fwi_writer *out)
{
    for (size_t k = 0; k < FWI_COUNT(area->focus); k++)
        fwi_put_signed(out, area->focus[k]);
    fwi_put_bytes(out, area->around, sizeof area->around);
    fwi_put_bytes(out, area->ahead, sizeof area->ahead);
    fwi_put_bytes(out, (uint8_t[]){area->heading, area->half_angle, area->trees}, 3);
}

fwi_area fwi_area_read(fwi_reader *in)
{
    fwi_area area;
    for (size_t k = 0; k < FWI_COUNT(area.focus); k++)
        area.focus[k] = (int32_t)fwi_get_signed(in, (int64_t)FW_MAX_COORDINATE / FWI_FOCUS_STEP);
    for (size_t level = 0; level < FWI_BLOCK_LEVELS; level++)
        area.around[level] = (uint8_t)fwi_get_fixed(in, 1);
    for (size_t level = 0; level < FWI_BLOCK_LEVELS; level++)
        area.ahead[level] = (uint8_t)fwi_get_fixed(in, 1);
    area.heading = (uint8_t)fwi_get_fixed(in, 1);
    area.half_angle = (uint8_t)fwi_get_fixed(in, 1);
    area.trees = (uint8_t)fwi_get_fixed(in, 1);
    return area;
}
