#include "net/wire/edit_fields.h"

#include "base/maths.h"
#include "world/edits/replication.h"

#define FARTHEST_SPREAD 64.0 /* metres */

enum { MOST_EDIT_NUMBERS = 8 };

/* The doubles that follow an edit's kind. The list ends at the first NULL. */
typedef struct edit_numbers {
    double *at[MOST_EDIT_NUMBERS + 1];
} edit_numbers;

static edit_numbers numbers_in(fw_edit *e)
{
    switch (e->kind) {
    case FW_EDIT_RAISE:
        return (edit_numbers){{&e->raise.x, &e->raise.z, &e->raise.radius, &e->raise.amount}};
    case FW_EDIT_FLATTEN:
        return (edit_numbers){
            {&e->flatten.x, &e->flatten.z, &e->flatten.radius, &e->flatten.height}};
    case FW_EDIT_PLANT:
        return (edit_numbers){{&e->plant.x, &e->plant.z, &e->plant.yaw, &e->plant.scale}};
    case FW_EDIT_PAINT:
        return (edit_numbers){{&e->paint.width, &e->paint.strength}};
    case FW_EDIT_ROAD:
        return (edit_numbers){{&e->road.width, &e->road.max_grade, &e->road.bank_reach}};
    case FW_EDIT_SMOOTH:
        return (edit_numbers){{&e->smooth.x, &e->smooth.z, &e->smooth.radius, &e->smooth.strength}};
    case FW_EDIT_RAMP:
        return (edit_numbers){{&e->ramp.from.x, &e->ramp.from.y, &e->ramp.from.z, &e->ramp.to.x,
                               &e->ramp.to.y, &e->ramp.to.z, &e->ramp.width, &e->ramp.bank_reach}};
    case FW_EDIT_LAKE:
        return (edit_numbers){{&e->lake.x, &e->lake.z, &e->lake.level, &e->lake.max_radius}};
    default:
        return (edit_numbers){0};
    }
}

fwi_edit_line fwi_edit_line_of(const fw_edit *e)
{
    if (e->kind == FW_EDIT_PAINT)
        return (fwi_edit_line){e->paint.material, e->paint.points, e->paint.point_count,
                               e->paint.width};
    if (e->kind == FW_EDIT_ROAD)
        return (fwi_edit_line){e->road.material, e->road.points, e->road.point_count,
                               e->road.width};
    return (fwi_edit_line){0};
}

void fwi_edit_set_line(fw_edit *e, fwi_edit_line line)
{
    if (e->kind == FW_EDIT_PAINT) {
        e->paint.material = line.material;
        e->paint.points = line.points;
        e->paint.point_count = line.count;
        e->paint.width = line.width;
    } else if (e->kind == FW_EDIT_ROAD) {
        e->road.material = line.material;
        e->road.points = line.points;
        e->road.point_count = line.count;
        e->road.width = line.width;
    }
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

static void put_line(fwi_edit_line line, fwi_writer *out)
{
    fwi_put_text(out, line.material ? line.material : "");
    fwi_put_count(out, line.count);
    for (uint32_t i = 0; i < line.count; i++)
        fwi_doubles_write((double[]){line.points[i].x, line.points[i].z}, 2, out);
}

static void get_line(fwi_reader *in, fwi_kept_edit *out)
{
    const char *material = fwi_get_text(in);
    const size_t size = strlen(material) + 1;
    in->failed |= size > sizeof out->material;
    fwi_edit_line line = fwi_edit_line_of(&out->edit);
    line.material = size > 1 && !in->failed ? memcpy(out->material, material, size) : NULL;
    line.count = (uint32_t)fwi_get_count(in, FW_MAX_CLIENT_POINTS);
    line.points = out->points;
    for (uint32_t i = 0; i < line.count; i++) {
        fwi_doubles_read(in, &out->points[i].x, 1);
        fwi_doubles_read(in, &out->points[i].z, 1);
    }
    fwi_edit_set_line(&out->edit, line);
}

void fwi_edit_write(const fw_edit *edit, fwi_writer *out)
{
    fw_edit e = *edit;
    if (e.kind == FW_EDIT_LAKE && e.lake.drain) /* its level is unused, and so may be anything */
        e.lake.level = 0;
    fwi_put_count(out, e.kind);
    const edit_numbers numbers = numbers_in(&e);
    for (size_t i = 0; numbers.at[i]; i++)
        fwi_put_double(out, *numbers.at[i]);
    if (e.kind == FW_EDIT_SET) {
        put_place(e.set.place, out);
        fwi_put_count(out, e.set.block);
    } else if (e.kind == FW_EDIT_FILL) {
        put_place(e.fill.box.low, out);
        put_place(e.fill.box.high, out);
        fwi_put_count(out, e.fill.block);
    } else if (e.kind == FW_EDIT_DATA) {
        put_place(e.data.place, out);
        fwi_put_count(out, e.data.size);
        fwi_put_bytes(out, e.data.bytes, e.data.size);
    } else if (e.kind == FW_EDIT_PLANT) {
        fwi_put_text(out, e.plant.species ? e.plant.species : "");
    } else if (e.kind == FW_EDIT_FELL) {
        fwi_put_fixed(out, e.fell.id, sizeof e.fell.id);
    } else if (e.kind == FW_EDIT_PAINT || e.kind == FW_EDIT_ROAD) {
        put_line(fwi_edit_line_of(&e), out);
    } else if (e.kind == FW_EDIT_LAKE) {
        fwi_put_count(out, e.lake.drain);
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

void fwi_edit_read(const fw_world *world, fwi_reader *in, fwi_kept_edit *out)
{
    fw_edit *e = memset(&out->edit, 0, sizeof out->edit);
    e->kind = (fw_edit_kind)fwi_get_count(in, FW_EDIT_LAKE);
    const edit_numbers numbers = numbers_in(e);
    for (size_t i = 0; numbers.at[i]; i++)
        fwi_doubles_read(in, numbers.at[i], 1);
    if (e->kind == FW_EDIT_SET) {
        e->set.place = get_place(in);
        e->set.block = (uint16_t)fwi_get_count(in, UINT16_MAX);
    } else if (e->kind == FW_EDIT_FILL) {
        e->fill.box.low = get_place(in);
        e->fill.box.high = get_place(in);
        e->fill.block = (uint16_t)fwi_get_count(in, UINT16_MAX);
    } else if (e->kind == FW_EDIT_DATA) {
        e->data.place = get_place(in);
        e->data.size = (uint32_t)fwi_get_count(in, FW_MAX_CLIENT_DATA);
        const uint8_t *bytes = fwi_get_bytes(in, e->data.size);
        e->data.bytes = bytes ? memcpy(out->bytes, bytes, e->data.size) : NULL;
    } else if (e->kind == FW_EDIT_PLANT) {
        e->plant.species = get_species(world, in);
    } else if (e->kind == FW_EDIT_FELL) {
        e->fell.id = fwi_get_fixed(in, sizeof e->fell.id);
    } else if (e->kind == FW_EDIT_PAINT || e->kind == FW_EDIT_ROAD) {
        get_line(in, out);
    } else if (e->kind == FW_EDIT_LAKE) {
        e->lake.drain = fwi_get_count(in, 1);
    } else {
        in->failed |= !numbers.at[0]; /* the kinds that remain are only numbers, or are not sent */
    }
}

static void confine_to(double *limit, double most)
{
    *limit = *limit == 0 ? most : fwi_min(*limit, most);
}

void fwi_edit_confine(const fw_world *world, fw_edit *edit)
{
    /* On a fine lattice it is four records. */
    const double spread =
        fwi_min(FARTHEST_SPREAD, 4 * fwi_replication_grid(world, FWI_GROUND_RECORD).size.x);
    if (edit->kind == FW_EDIT_ROAD)
        confine_to(&edit->road.bank_reach, spread);
    else if (edit->kind == FW_EDIT_RAMP)
        confine_to(&edit->ramp.bank_reach, spread);
    else if (edit->kind == FW_EDIT_LAKE)
        confine_to(&edit->lake.max_radius, spread);
}
