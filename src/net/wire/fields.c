#include "net/wire/fields.h"

#include "base/maths.h"

static void put_doubles(const double *numbers, size_t count, fwi_writer *out)
{
    for (size_t i = 0; i < count; i++)
        fwi_put_double(out, numbers[i]);
}

static void get_doubles(fwi_reader *in, double *out, size_t count)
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
    put_doubles((double[]){p.x, p.y, p.z, v.x, v.y, v.z}, 6, out);
    fwi_put_count(out, 2u * mover->stance + mover->crouching);
}

fw_mover fwi_mover_read(fwi_reader *in)
{
    double n[6];
    get_doubles(in, n, FWI_COUNT(n));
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
    put_doubles(numbers.n, FWI_COUNT(numbers.n), out);
}

fw_mover_desc fwi_mover_desc_read(fwi_reader *in)
{
    gait_numbers numbers;
    get_doubles(in, numbers.n, FWI_COUNT(numbers.n));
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

static void put_place(fw_block_place place, fwi_writer *out)
{
    fwi_put_signed(out, place.x);
    fwi_put_signed(out, place.y);
    fwi_put_signed(out, place.z);
}

static fw_block_place get_place(fwi_reader *in)
{
    int32_t at[3];
    for (int k = 0; k < 3; k++)
        at[k] = (int32_t)fwi_get_signed(in, (int64_t)FW_MAX_COORDINATE);
    return (fw_block_place){at[0], at[1], at[2]};
}

void fwi_edit_write(const fw_edit *e, fwi_writer *out)
{
    fwi_put_count(out, e->kind);
    if (e->kind == FW_EDIT_SET) {
        put_place(e->set.place, out);
        fwi_put_count(out, e->set.block);
    } else if (e->kind == FW_EDIT_FILL) {
        put_place(e->fill.box.low, out);
        put_place(e->fill.box.high, out);
        fwi_put_count(out, e->fill.block);
    } else if (e->kind == FW_EDIT_DATA) {
        put_place(e->data.place, out);
        fwi_put_count(out, e->data.size);
        fwi_put_bytes(out, e->data.bytes, e->data.size);
    } else if (e->kind == FW_EDIT_RAISE) {
        put_doubles((double[]){e->raise.x, e->raise.z, e->raise.radius, e->raise.amount}, 4, out);
    } else if (e->kind == FW_EDIT_FLATTEN) {
        const fw_flatten_edit *f = &e->flatten;
        put_doubles((double[]){f->x, f->z, f->radius, f->height}, 4, out);
    } else if (e->kind == FW_EDIT_PLANT) {
        put_doubles((double[]){e->plant.x, e->plant.z, e->plant.yaw, e->plant.scale}, 4, out);
        fwi_put_text(out, e->plant.species ? e->plant.species : "");
    } else {
        fwi_put_fixed(out, e->fell.id, sizeof e->fell.id);
    }
}

static const char *get_species(const fw_world *world, fwi_reader *in)
{
    const fw_trees_desc *trees = &fw_world_description(world)->trees;
    const char *name = fwi_get_text(in);
    for (uint32_t i = 0; i < trees->species_count; i++)
        if (!*name || strcmp(name, trees->species[i].name) == 0)
            return trees->species[i].name;
    in->failed = true;
    return NULL;
}

fw_edit fwi_edit_read(const fw_world *world, fwi_reader *in)
{
    fw_edit e = {.kind = (fw_edit_kind)fwi_get_count(in, FW_EDIT_DATA)};
    double n[4] = {0};
    if (e.kind == FW_EDIT_RAISE || e.kind == FW_EDIT_FLATTEN || e.kind == FW_EDIT_PLANT)
        get_doubles(in, n, FWI_COUNT(n));
    if (e.kind == FW_EDIT_SET) {
        e.set.place = get_place(in);
        e.set.block = (uint16_t)fwi_get_count(in, UINT16_MAX);
    } else if (e.kind == FW_EDIT_FILL) {
        e.fill.box.low = get_place(in);
        e.fill.box.high = get_place(in);
        e.fill.block = (uint16_t)fwi_get_count(in, UINT16_MAX);
    } else if (e.kind == FW_EDIT_DATA) {
        e.data = (fw_block_data){.place = get_place(in)};
        e.data.size = (uint32_t)fwi_get_count(in, FW_MAX_CLIENT_DATA);
        e.data.bytes = fwi_get_bytes(in, e.data.size);
    } else if (e.kind == FW_EDIT_RAISE) {
        e.raise = (fw_raise_edit){n[0], n[1], n[2], n[3]};
    } else if (e.kind == FW_EDIT_FLATTEN) {
        e.flatten = (fw_flatten_edit){n[0], n[1], n[2], n[3]};
    } else if (e.kind == FW_EDIT_PLANT) {
        e.plant = (fw_plant_edit){get_species(world, in), n[0], n[1], n[2], n[3], NULL};
    } else {
        e.fell.id = fwi_get_fixed(in, sizeof e.fell.id);
        in->failed |= e.kind != FW_EDIT_FELL;
    }
    return e;
}

void fwi_edit_keep(fwi_kept_edit *kept, const fw_edit *edit)
{
    kept->edit = *edit;
    if (edit->kind == FW_EDIT_DATA && edit->data.bytes)
        kept->edit.data.bytes = memcpy(kept->bytes, edit->data.bytes, edit->data.size);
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
