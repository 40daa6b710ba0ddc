/* docs/formats/save.md specifies these bytes. */
#include "codec/records.h"

#include <farwood/edit.h>

#include "assets/blocks/builtin_blocks.h"
#include "base/error.h"
#include "base/hash.h"
#include "codec/blends.h"
#include "world/blocks/blocks.h"
#include "world/edits/coarse_cell.h"
#include "world/edits/disturbances.h"
#include "world/edits/plots.h"

enum { GROUND_PLACES = FWI_CHUNK * FWI_CHUNK, LEAST_RUN_BYTES = 3, LEAST_PLANTING_BYTES = 8 };

#define FARTHEST_CELL (INT64_C(1) << 36)

static void write_runs(const fw_world *world, const fwi_record *record, fwi_record_scratch *scratch,
                       fwi_writer *out)
{
    const bool blocks = record->key.kind == FWI_BLOCK_RECORD;
    const uint32_t count = fwi_words_count(record->words);
    fwi_named_materials named;
    named.count = 0;
    fwi_put_count(out, count);
    for (uint32_t n = 0, next = 0; n < count; n++) {
        const uint64_t run = record->words->at[n];
        fwi_put_count(out, fwi_run_first(run) - next);
        fwi_put_count(out, fwi_run_last(run) - fwi_run_first(run));
        next = fwi_run_last(run) + 1;
        if (record->key.kind == FWI_PAINT_RECORD) {
            fwi_blend_write(world->materials, (uint32_t)run, &named, out);
            continue;
        }
        if (!blocks) {
            fwi_put_fixed(out, run,
                          record->key.kind == FWI_FLOW_RECORD ? sizeof(uint16_t)
                                                              : sizeof(uint32_t));
            continue;
        }
        uint16_t *first_use = &scratch->first_use[(uint16_t)run];
        fwi_put_count(out, *first_use);
        if (*first_use == 0) {
            const uint16_t block = (uint16_t)run;
            fwi_put_text(out,
                         block == FW_NO_BLOCK ? "" : world->registry->shown.types[block].full_name);
            *first_use = (uint16_t)(n + 1);
        }
        if (record->key.level > 0)
            fwi_put_count(out, (uint16_t)(run >> 16));
    }
    for (uint32_t n = 0; blocks && n < count; n++)
        scratch->first_use[(uint16_t)record->words->at[n]] = 0;
}

static void write_plantings(const fw_world *world, const fwi_words *words, fwi_writer *out)
{
    fwi_put_count(out, fwi_words_count(words) / FWI_PLANTING_WORDS);
    for (uint32_t at = 0; at < fwi_words_count(words); at += FWI_PLANTING_WORDS) {
        const fwi_planting p = fwi_planting_at(words, at);
        fwi_put_fixed(out, p.id, sizeof p.id);
        if (!fwi_is_planted(p.id))
            continue;
        fwi_put_text(out, world->flora->species[p.species].desc->name);
        const double numbers[] = {p.x, p.z, p.yaw, p.scale};
        for (size_t i = 0; i < FWI_COUNT(numbers); i++)
            fwi_put_double(out, numbers[i]);
        fwi_put_signed(out, p.foot);
    }
}

void fwi_data_record_write(const fwi_words *words, fwi_writer *out)
{
    fwi_put_count(out, fwi_data_size(words));
    fwi_put_bytes(out, fwi_data_bytes(words), fwi_data_size(words));
}

bool fwi_data_record_read(const fw_world *world, fwi_record_key key, fwi_reader *in,
                          fwi_words **out)
{
    const bool is_block = key.level == 0 && fwi_in_range((fw_vec3){key.x, 0, key.z}) &&
                          fabs((double)key.y + fwi_blocks_base(world)) <= FW_MAX_HEIGHT;
    const uint32_t size = (uint32_t)fwi_get_count(in, is_block ? FW_MAX_BLOCK_DATA : 0);
    const uint8_t *bytes = fwi_get_bytes(in, size);
    in->failed |= !fwi_is_blocks(world);
    const bool has_any = size > 0 && !in->failed;
    *out = has_any ? fwi_data_create(&world->desc->allocator, bytes, size) : NULL;
    return *out || !has_any;
}

void fwi_record_write(const fw_world *world, const fwi_record *record, fwi_record_scratch *scratch,
                      fwi_writer *out)
{
    fwi_put_fixed(out, record->children, 1);
    if (record->key.kind == FWI_TREE_RECORD)
        write_plantings(world, record->words, out);
    else if (fwi_kind_is_data(record->key.kind))
        fwi_data_record_write(record->words, out);
    else
        write_runs(world, record, scratch, out);
}

typedef struct reading {
    const fw_world *world;
    fwi_reader in;
    fwi_record *record;
    fwi_used_names *names; /* if set, only the record's names are read, into this */
    fw_error *error;
} reading;

static fw_result lacks(const reading *r, fwi_name_kind kind, const char *name)
{
    if (r->names) {
        fwi_used_names_add(r->names, kind, name);
        return FW_OK;
    }
    return FWI_FAIL(r->error, FW_ERROR_FORMAT, "it has the %s \"%.80s\", which this world lacks",
                    kind == FWI_BLOCK_NAME     ? "block"
                    : kind == FWI_SPECIES_NAME ? "species"
                                               : "material",
                    name);
}

static fw_result read_block(reading *r, uint32_t *out_value)
{
    fwi_reader *in = &r->in;
    const fwi_record *record = r->record;
    const uint64_t first_use = fwi_get_count(in, record->words->count);
    const char *name = first_use ? NULL : fwi_get_text(in);
    *out_value = name ? fwi_registry_find(r->world->registry, name)
                      : (uint16_t)record->words->at[first_use - 1];
    if (*out_value == FW_NO_BLOCK && !in->failed && name && *name) {
        *out_value = FWI_STONE; /* a coarse record must stay writable, to list its new children */
        if (record->key.level == 0)
            return lacks(r, FWI_BLOCK_NAME, name);
    }
    if (record->key.level > 0)
        *out_value |= (uint32_t)fwi_get_count(in, UINT16_MAX) << 16;
    in->failed |= !fwi_coarse_is_valid(*out_value, record->key.level);
    return FW_OK;
}

static uint32_t read_height(fwi_reader *in)
{
    const uint32_t value = (uint32_t)fwi_get_fixed(in, sizeof value);
    in->failed |= !(fabsf(fwi_run_height(value)) <= FW_MAX_HEIGHT);
    return value;
}

static uint32_t read_canopy_cell(fwi_reader *in)
{
    const uint32_t value = (uint32_t)fwi_get_fixed(in, sizeof value);
    in->failed |= value == FWI_UNEDITED;
    return value;
}

static uint32_t read_sim_value(fwi_reader *in, fwi_record_key key)
{
    const int64_t wide = (int64_t)FW_MAX_COORDINATE / FWI_CHUNK + 2,
                  tall = 3 * (int64_t)FW_MAX_HEIGHT / FWI_CHUNK;
    const fwi_cells limits = {{-wide, -tall, -wide}, {wide, tall, wide}, 0};
    const uint32_t value =
        (uint32_t)fwi_get_fixed(in, key.kind == FWI_FLOW_RECORD ? sizeof(uint16_t) : sizeof value);
    in->failed |= value == FWI_UNEDITED || !fwi_key_overlaps(key, &limits);
    return value;
}

static fw_result read_runs(reading *r)
{
    fwi_reader *in = &r->in;
    const fwi_record *record = r->record;
    const bool blocks = record->key.kind == FWI_BLOCK_RECORD;
    const bool ground = fwi_kind_is_on_lattice(record->key.kind);
    const uint32_t places = ground                                   ? GROUND_PLACES
                            : record->key.kind == FWI_PENDING_RECORD ? FWI_PENDING_PLACES
                                                                     : FWI_CHUNK_BLOCKS;
    fwi_words *words = record->words;
    fw_result result = FW_OK;
    fwi_named_materials named;
    named.count = 0;
    in->failed |= ground == fwi_is_blocks(r->world) && record->key.kind != FWI_CANOPY_RECORD;
    for (uint32_t next = 0; result == FW_OK && !in->failed && words->count < words->capacity;) {
        const uint32_t first = next + (uint32_t)fwi_get_count(in, places);
        next = first + (uint32_t)fwi_get_count(in, places) + 1;
        in->failed |= next > places;
        uint32_t value = 0;
        if (blocks)
            result = read_block(r, &value);
        else if (record->key.kind == FWI_PAINT_RECORD)
            value = fwi_blend_read(r->world->materials, &named, in);
        else if (record->key.kind == FWI_CANOPY_RECORD)
            value = read_canopy_cell(in);
        else
            value = ground ? read_height(in) : read_sim_value(in, record->key);
        words->at[words->count++] = fwi_run(first, next - 1, value);
    }
    /* A coarse record must stay writable, as one of blocks does. */
    for (uint32_t i = 0; i < named.count && result == FW_OK && !in->failed; i++)
        if (named.lacking[i] && record->key.level == 0)
            result = lacks(r, FWI_MATERIAL_NAME, named.lacking[i]);
    return result;
}

static fw_result read_planted(reading *r, fwi_planting *p)
{
    fwi_reader *in = &r->in;
    const fw_world *world = r->world;
    const char *name = fwi_get_text(in);
    p->species = fwi_flora_find(world->flora, name);
    p->x = fwi_get_double(in);
    p->z = fwi_get_double(in);
    p->yaw = fwi_get_double(in);
    p->scale = fwi_get_double(in);
    p->foot = (int32_t)fwi_get_signed(in, 2 * (int64_t)FW_MAX_HEIGHT);
    in->failed |= !fwi_planting_fits(p, r->record->key);
    if (in->failed)
        return FW_OK;
    if (p->species == FW_MAX_SPECIES) {
        p->species = 0;
        return lacks(r, FWI_SPECIES_NAME, name);
    }
    p->scale = fwi_min(p->scale, world->flora->species[p->species].desc->max_scale);
    return FW_OK;
}

static fw_result read_plantings(reading *r)
{
    fwi_reader *in = &r->in;
    fwi_words *words = r->record->words;
    fw_result result = FW_OK;
    while (result == FW_OK && !in->failed && words->count < words->capacity) {
        fwi_planting p = {.id = fwi_get_fixed(in, sizeof p.id)};
        in->failed |= words->count > 0 && p.id <= words->at[words->count - FWI_PLANTING_WORDS];
        if (fwi_is_planted(p.id))
            result = read_planted(r, &p);
        memcpy(&words->at[words->count], &p, sizeof p);
        words->count += FWI_PLANTING_WORDS;
    }
    return result;
}

static fw_result read_contents(reading *r)
{
    fwi_reader *in = &r->in;
    fwi_record *record = r->record;
    if (fwi_kind_is_data(record->key.kind))
        return fwi_data_record_read(r->world, record->key, in, &record->words)
                   ? FW_OK
                   : FWI_NO_MEMORY(r->error, "edits");
    const bool trees = record->key.kind == FWI_TREE_RECORD;
    const bool has_contents =
        record->key.level < (trees || fwi_kind_is_sim(record->key.kind) ? 1 : FWI_BLOCK_LEVELS);
    const size_t most = in->left / (trees ? LEAST_PLANTING_BYTES : LEAST_RUN_BYTES);
    const uint32_t count = (uint32_t)fwi_get_count(in, has_contents ? most : 0);
    if (count == 0)
        return FW_OK;
    record->words =
        fwi_words_create(&r->world->desc->allocator, count * (trees ? FWI_PLANTING_WORDS : 1));
    if (!record->words)
        return FWI_NO_MEMORY(r->error, "edits");
    return trees ? read_plantings(r) : read_runs(r);
}

static fw_result read_record(reading *r)
{
    const fw_allocator *allocator = &r->world->desc->allocator;
    fwi_reader *in = &r->in;
    fwi_record *record = r->record;
    const fwi_record_key key = record->key;
    record->children = (uint8_t)fwi_get_fixed(in, 1);
    record->words = NULL;
    in->failed |= (key.level == 0 && record->children) || in->left > FWI_MOST_RECORD_BYTES;
    fw_result result = read_contents(r);
    if (result == FW_OK && (in->failed || in->left > 0))
        result = FWI_FAIL(r->error, FW_ERROR_FORMAT, "its contents make no sense");
    if (result != FW_OK) {
        fwi_words_release(allocator, record->words);
        *record = (fwi_record){.key = key};
    }
    return result;
}

fw_result fwi_record_read(const fw_world *world, fwi_reader in, fwi_record *record, fw_error *error)
{
    return read_record(&(reading){world, in, record, NULL, error});
}

fw_result fwi_record_read_names(const fw_world *world, fwi_reader in, fwi_record_key key,
                                fwi_used_names *names, fw_error *error)
{
    fwi_record record = {.key = key};
    const fw_result result = read_record(&(reading){world, in, &record, names, error});
    fwi_used_names_add_record(names, world, &record);
    fwi_words_release(&world->desc->allocator, record.words);
    return result;
}

/* Bit 3 of a summary's flags says that a tree was planted, and the kinds have the others. */
enum { PLANTED_BIT = 3 };

static int bit_of_kind(int kind)
{
    return kind + (kind >= PLANTED_BIT);
}

void fwi_summary_write(const fwi_summary *summary, fwi_writer *out)
{
    uint64_t flags = (uint64_t)summary->planted << PLANTED_BIT;
    for (int kind = 0; kind < FWI_RECORD_KINDS; kind++)
        flags |= (uint64_t)summary->has_top[kind] << bit_of_kind(kind);
    fwi_put_count(out, flags);
    for (size_t kind = 0; kind < FWI_COUNT(summary->bounds); kind++) {
        for (int k = 0; k < 3; k++) {
            fwi_put_signed(out, summary->bounds[kind].low[k]);
            fwi_put_signed(out, summary->bounds[kind].high[k]);
        }
    }
    fwi_put_double(out, summary->lowest);
    fwi_put_double(out, summary->highest);
}

bool fwi_summary_read(fwi_reader *in, fwi_summary *out)
{
    const uint64_t flags = fwi_get_count(in, (2 << FWI_RECORD_KINDS) - 1);
    *out = (fwi_summary){.planted = flags >> PLANTED_BIT & 1};
    for (int kind = 0; kind < FWI_RECORD_KINDS; kind++)
        out->has_top[kind] = flags >> bit_of_kind(kind) & 1;
    for (size_t kind = 0; kind < FWI_COUNT(out->bounds); kind++) {
        for (int k = 0; k < 3; k++) {
            const int64_t most = k == 1 ? 4 * (int64_t)FW_MAX_HEIGHT : FARTHEST_CELL - 1;
            out->bounds[kind].low[k] = fwi_get_signed(in, most);
            out->bounds[kind].high[k] = fwi_get_signed(in, most);
        }
    }
    out->lowest = (float)fwi_clamp(fwi_get_double(in), -FW_MAX_HEIGHT, FW_MAX_HEIGHT);
    out->highest = (float)fwi_clamp(fwi_get_double(in), -FW_MAX_HEIGHT, FW_MAX_HEIGHT);
    return !in->failed;
}

fwi_summary fwi_summary_of_anything(void)
{
    const int64_t far = FARTHEST_CELL - 1, tall = 3 * (int64_t)FW_MAX_HEIGHT;
    return (fwi_summary){
        {{{-far, -tall, -far}, {far, tall, far}, 0}, {{-far, 0, -far}, {far, 1, far}, 0}},
        (float)-FW_MAX_HEIGHT,
        (float)FW_MAX_HEIGHT,
        .planted = true};
}

uint64_t fwi_records_lattice(const fw_world *world)
{
    return fwi_is_blocks(world) ? fwi_hash(1, (uint64_t)(int64_t)fwi_blocks_base(world))
                                : fwi_hash_double(fwi_hash_double(2, world->cell_x), world->cell_z);
}
