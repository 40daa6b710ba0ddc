/* The targets for lines of `farwood edit`, and for what a save holds. */
#include "fuzz.h"

#include "cli/edit_line.h"

#include "base/maths.h"
#include "codec/description.h"
#include "codec/records.h"
#include "support/survey.h"
#include "world/edits/replication.h"

#include <stdio.h>

static bool is_short(const fw_map_point *points, uint32_t count, double width)
{
    for (uint32_t i = 1; i < count; i++)
        if (hypot(points[i].x - points[0].x, points[i].z - points[0].z) > 200)
            return false;
    return width <= 100;
}

/* Large ones are legal, and only slow. */
static bool is_small(const fw_edit *e)
{
    const fw_block_box *box = &e->fill.box;
    if (e->kind == FW_EDIT_FILL)
        return fabs((double)box->high.x - box->low.x) + fabs((double)box->high.y - box->low.y) +
                   fabs((double)box->high.z - box->low.z) <
               200;
    if (e->kind == FW_EDIT_RAISE || e->kind == FW_EDIT_FLATTEN)
        return !((e->kind == FW_EDIT_RAISE ? e->raise.radius : e->flatten.radius) > 100);
    if (e->kind == FW_EDIT_PAINT)
        return is_short(e->paint.points, e->paint.point_count, e->paint.width);
    if (e->kind == FW_EDIT_ROAD)
        return is_short(e->road.points, e->road.point_count, e->road.width);
    if (e->kind == FW_EDIT_RAMP)
        return fwi_distance(e->ramp.from, e->ramp.to) < 200 && e->ramp.width <= 100 &&
               fabs(e->ramp.from.y) < 100;
    if (e->kind == FW_EDIT_LAKE)
        return e->lake.drain || e->lake.level < -5;
    if (e->kind == FW_EDIT_SMOOTH)
        return e->smooth.radius <= 100;
    return e->kind != FW_EDIT_STAMP;
}

/* A byte for the kind of ground, and lines. */
static bool run_edits(const uint8_t *bytes, size_t size)
{
    char text[512] = "", *rest = text;
    if (size == 0 || size > sizeof text)
        return false;
    memcpy(text, bytes + 1, size - 1);
    fw_world *world = fuzz_world(bytes[0] & 1);
    bool taken = true;
    for (char *next; (next = strsep(&rest, "\n"));) {
        edit_line line;
        fw_error error = {""};
        fw_result result = edit_line_parse(next, world, &line, &error) ? FW_OK : FW_ERROR_FORMAT;
        if (result == FW_OK && line.kind == LINE_EDIT && is_small(&line.edit))
            result = fw_world_edit(world, &line.edit, 1, &error);
        else if (result == FW_OK && (line.kind == LINE_UNDO || line.kind == LINE_REDO))
            result = (line.kind == LINE_UNDO ? fw_world_undo : fw_world_redo)(world, &error);
        edit_line_release(&line);
        taken &= accepted(result, &error);
    }
    question(world);
    fw_world_destroy(world);
    return taken;
}

static void seed_edits(seed_sink add)
{
    seed_text(add, "1set 1 2 3 brick\nFILL -3 0 -40 2 9 2 air # pit\nundo\nredo\n"
                   "stamp \"a b.vox\" 1 2 3\nplant pine 3 4 90 1\ncommit\n");
    seed_text(add, "0raise 1 2 9 3.5\nlower 1e1 2 4 1\nflatten 0 0 8 -2\nplant tree 1 1\nundo\n");
    seed_text(add, "0road sand 4 90% 0 0 20 9 3 18\nramp 0 ~ 0 9 ~2 9 3\nsmooth 1 2 9 0.5\nundo\n");
    seed_text(add, "0paint road 3 0 0 9 9\nerase 2 4 4\nlower 0 0 9 20\nlake 0 0 ~1\ndrain 0 0\n");
}

static void put_with_ancestors(fw_world *world, fwi_record record)
{
    fwi_replication_begin(world);
    for (int level = FWI_TOP_LEVEL; level > record.key.level; level--) {
        fwi_record_key above = record.key;
        while (above.level < level)
            above = fwi_key_parent(above);
        assert_true(fwi_replication_put(world, above, NULL));
    }
    assert_true(fwi_replication_put(world, record.key, record.words));
    fwi_replication_end(world);
}

static uint8_t kind_of(uint8_t bits)
{
    if (bits & 16)
        return bits & 8 ? FWI_CANOPY_RECORD : bits & 2 ? FWI_PAINT_RECORD : FWI_LAKE_RECORD;
    if (bits & 8)
        return bits & 2 ? FWI_PRIVATE_DATA_RECORD : FWI_PUBLIC_DATA_RECORD;
    return bits & 2 ? FWI_TREE_RECORD : bits & 1 ? FWI_BLOCK_RECORD : FWI_GROUND_RECORD;
}

/* Bytes for the ground and the kind, and for the level, and then a record at the origin. */
static bool run_record(const uint8_t *bytes, size_t size)
{
    if (size < 2)
        return false;
    fwi_summary summary;
    (void)fwi_summary_read(&(fwi_reader){bytes, size, false}, &summary);

    const fw_ground ground = bytes[0] & 1;
    fwi_record record = {
        .key = {.kind = kind_of(bytes[0]), .level = bytes[1] % (FWI_TOP_LEVEL + 1)}};
    fw_world *world = fuzz_world(ground);
    fw_error error = {""};
    const bool taken = accepted(
        fwi_record_read(world, (fwi_reader){bytes + 2, size - 2, false}, &record, &error), &error);
    if (taken) {
        put_with_ancestors(world, record);
        question(world);
        (void)survey_hash(world, 4);
    }
    fw_world_destroy(world);
    return taken;
}

static void seed_records(seed_sink add)
{
    static fwi_record_scratch scratch;
    const fw_allocator allocator = {0};
    for (uint8_t n = 0; n < 28; n += n < 16 ? 1 : 2) {
        fw_world *world = fuzz_world(n & 1);
        uint64_t dice = n;
        for (int i = 0; i < 12; i++) {
            const fw_edit edit = random_edit(world, &dice, 5);
            (void)fw_world_edit(world, &edit, 1, NULL); /* some are of species that it lacks */
        }
        assert_ok(
            fw_world_edit(world, &(fw_edit){FW_EDIT_PLANT, .plant = {.x = 3, .z = 3}}, 1, NULL));
        const fw_edit sign[] = {{FW_EDIT_SET, .set.block = 1},
                                {FW_EDIT_DATA, .data = {{0}, "a sign", 6, n & 2}}};
        (void)fw_world_edit(world, sign, 2, NULL); /* smooth ground refuses it */
        const fw_map_point line[] = {{0, 0}, {3, 2}};
        const fw_edit pond[] = {{FW_EDIT_FLATTEN, .flatten = {2, 2, 20, 40}},
                                {FW_EDIT_RAISE, .raise = {2, 2, 6, -5}},
                                {FW_EDIT_LAKE, .lake = {2, 2, .level = 39}},
                                {FW_EDIT_PAINT, .paint = {"sand", line, 2, .width = 2}},
                                {FW_EDIT_PAINT, .paint = {"road", line, 1, 2, 0.5}}};
        if (n & 16)
            assert_ok(fw_world_edit(world, pond, COUNT(pond), NULL));
        const fwi_record_key key = {.kind = kind_of(n), .level = n >> 2 & 1};
        fwi_writer out = {.allocator = &allocator};
        fwi_record record;
        fwi_replication_begin(world);
        const bool found = fwi_replication_read(world, key, &record);
        fwi_replication_end(world);
        if (found) {
            fwi_put_bytes(&out, (uint8_t[]){n, key.level}, 2);
            fwi_record_write(world, &record, &scratch, &out);
            fwi_words_release(&fw_world_description(world)->allocator, record.words);
        }
        fw_world_destroy(world);
        assert_true(found || n < 16);
        if (found)
            add(out.buffer.data, out.size);
        fwi_free(allocator, out.buffer.data);
    }
}

/* Parts follow each other: a name, 2 bytes for a size, and that many. */
static fw_result find_part(fwi_reader in, const char *name, fwi_reader *out, fw_error *error)
{
    while (in.left > 0 && !in.failed) {
        const char *text = fwi_get_text(&in);
        const size_t size = (size_t)fwi_get_fixed(&in, 2), there = size < in.left ? size : in.left;
        *out = (fwi_reader){fwi_get_bytes(&in, there), there, false};
        if (!in.failed && strcmp(text, name) == 0)
            return FW_OK;
    }
    *error = (fw_error){"no such part"};
    return FW_ERROR_FORMAT;
}

static fw_result size_part(void *user, const char *name, uint64_t *out_size, fw_error *error)
{
    fwi_reader part = {0};
    const fw_result result = find_part(*(fwi_reader *)user, name, &part, error);
    *out_size = part.left;
    return result;
}

static fw_result read_part(void *user, const char *name, void *out, size_t size, fw_error *error)
{
    fwi_reader part = {0};
    assert_ok(find_part(*(fwi_reader *)user, name, &part, error));
    assert_int_equal(size, part.left);
    if (size)
        memcpy(out, part.bytes, size);
    return FW_OK;
}

static fw_result write_part(void *user, const char *name, const void *bytes, size_t size,
                            fw_error *error)
{
    (void)error;
    fwi_put_text(user, name);
    fwi_put_fixed(user, size, 2);
    fwi_put_bytes(user, bytes, size);
    return FW_OK;
}

static bool run_description(const uint8_t *bytes, size_t size)
{
    const fwi_part_source source = {size_part, read_part, &(fwi_reader){bytes, size, false}};
    fw_world *world;
    fw_view_desc view;
    fw_error error = {""};
    const bool taken =
        accepted(fwi_description_read(&source, &(fw_world_desc){.allocator = fuzz_allocator()},
                                      &world, &view, &error),
                 &error);
    if (taken)
        question(world);
    fw_world_destroy(world);
    return taken;
}

static void seed_descriptions(seed_sink add)
{
    const fw_allocator allocator = {0};
    fw_world_desc descs[] = {rich_smooth(), rich_blocks(), rich_land(), {.land = rich_land().land}};
    descs[3].land.biome_count = descs[3].land.ore_count = descs[3].land.structure_count = 0;
    descs[0].heightmap.width = descs[0].heightmap.height = 3;
    for (size_t i = 0; i < COUNT(descs); i++) {
        fw_world *world = make_world(descs[i]);
        fwi_writer out = {.allocator = &allocator};
        assert_ok(fwi_description_write(world, NULL, &(fwi_part_sink){write_part, &out}, NULL));
        add(out.buffer.data, out.size);
        fwi_free(allocator, out.buffer.data);
        fw_world_destroy(world);
    }
}

const fuzz_target edit_target = {"edit", run_edits, seed_edits, 200},
                  record_target = {"record", run_record, seed_records, 300},
                  description_target = {"description", run_description, seed_descriptions, 200};
