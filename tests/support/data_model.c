#include "support/data_model.h"

#include "support/quarry.h"
#include "support/test.h"

data_model *data_model_create(fw_world *world, uint64_t seed)
{
    data_model *m = calloc(1, sizeof *m);
    m->world = world;
    m->dice = seed;
    m->box = box_from(-3, -3, -3, MODEL_SIDE - 4, MODEL_SIDE - 4, MODEL_SIDE - 4);
    return m;
}

static int32_t roll(data_model *m, int32_t count)
{
    return (int32_t)random_between(&m->dice, 0, count);
}

static fw_block_place any_place(data_model *m)
{
    const int32_t x = roll(m, MODEL_SIDE), y = roll(m, MODEL_SIDE), z = roll(m, MODEL_SIDE);
    return (fw_block_place){m->box.low.x + x, m->box.low.y + y, m->box.low.z + z};
}

static uint16_t any_block(data_model *m)
{
    static const char *const names[] = {"air",
                                        "stone",
                                        "dirt",
                                        "planks_stairs",
                                        "planks_stairs[half=top]",
                                        "planks_stairs[facing=west]"};
    return block_named(m->world, names[roll(m, COUNT(names))]);
}

static const uint8_t *bytes_of(carried c)
{
    static uint8_t bytes[FW_MAX_BLOCK_DATA];
    uint64_t dice = c.seed;
    for (uint32_t i = 0; i < c.size; i++)
        bytes[i] = (uint8_t)random_between(&dice, 0, 256);
    return bytes;
}

/* A few seeds, so that equal bytes turn private and public. */
static void change_data(data_model *m, bool joined, carried *state)
{
    const fw_block_place at = any_place(m);
    const uint32_t seed = (uint32_t)roll(m, 12);
    carried c = {seed, seed == 11 ? 3000 : 3 * seed, (uint32_t)roll(m, 2)};
    c = c.size && fw_world_block(m->world, at) != FW_AIR ? c : (carried){0};
    const fw_edit edit = {FW_EDIT_DATA, .data = {at, bytes_of(c), c.size, c.is_private},
                          .joined = joined};
    assert_ok(fw_world_edit(m->world, &edit, 1, NULL));
    state[place_in(m->box, at.x, at.y, at.z)] = c;
}

static bool note_tree(void *id, const fw_tree *tree)
{
    *(uint64_t *)id = tree->id;
    return false;
}

static void change_blocks(data_model *m, bool joined)
{
    const fw_block_place at = any_place(m);
    const fw_block_box box = {at, {at.x + 1, at.y + 1, at.z + 1}};
    uint16_t blocks[256];
    for (int i = 0; i < 8; i++)
        blocks[i] = any_block(m);
    const fw_voxel voxels[] = {{.color = 1}, {.x = 1, .y = 1, .color = 2}};
    const fw_voxels model = {.voxels = voxels, .count = COUNT(voxels)};
    uint64_t tree = 0;
    assert_ok(fw_world_trees(m->world, (fw_region){-4, -4, 4, 4}, note_tree, &tree, NULL));
    const fw_edit edits[] = {{FW_EDIT_SET, .set = {at, blocks[0]}},
                             {FW_EDIT_FILL, .fill = {box, blocks[0]}},
                             {FW_EDIT_WRITE, .write = {box, blocks}},
                             {FW_EDIT_STAMP, .stamp = {&model, at, blocks}},
                             tree ? (fw_edit){FW_EDIT_FELL, .fell = {tree}}
                                  : (fw_edit){FW_EDIT_PLANT, .plant = {.x = at.x, .z = at.z}}};
    fw_edit edit = edits[roll(m, COUNT(edits))];
    edit.joined = joined;
    assert_ok(fw_world_edit(m->world, &edit, 1, NULL));
}

static void edit_once(data_model *m, bool joined, carried *state)
{
    if (roll(m, 4) > 0) {
        change_data(m, joined, state);
        return;
    }
    uint16_t *before = read_blocks(m->world, m->box);
    change_blocks(m, joined);
    uint16_t *after = read_blocks(m->world, m->box);
    const fw_block_type *types = fw_world_registry(m->world)->types;
    for (size_t n = 0; n < MODEL_BLOCKS; n++) {
        const bool same_type = types[before[n]].base == types[after[n]].base;
        m->dropped += state[n].size && !same_type;
        m->kept += state[n].size && same_type && before[n] != after[n];
        state[n] = same_type ? state[n] : (carried){0};
    }
    free(before);
    free(after);
}

void data_model_step(data_model *m)
{
    const int32_t choice = roll(m, 10);
    if (choice < 2 && m->now > 0) {
        assert_ok(fw_world_undo(m->world, NULL));
        m->now--;
    } else if (choice < 6 && m->now < m->newest) {
        assert_ok(fw_world_redo(m->world, NULL));
        m->now++;
    } else {
        assert_true(m->now + 1 < MODEL_STEPS);
        memcpy(m->states[m->now + 1], m->states[m->now], sizeof *m->states);
        m->newest = ++m->now;
        for (int32_t i = 0, count = 1 + roll(m, 8); i < count; i++)
            edit_once(m, i > 0, m->states[m->now]);
    }
}

typedef struct comparison {
    const data_model *model;
    bool with_private;
    bool seen[MODEL_BLOCKS];
} comparison;

static void compare(const comparison *c, const fw_block_data *data)
{
    const data_model *m = c->model;
    carried due = m->states[m->now][place_in(m->box, data->place.x, data->place.y, data->place.z)];
    due = due.is_private && !c->with_private ? (carried){0} : due;
    assert_int_equal(data->size, due.size);
    assert_int_equal(data->is_private, due.is_private);
    if (due.size > 0)
        assert_memory_equal(data->bytes, bytes_of(due), due.size);
}

static bool compare_visited(void *user, const fw_block_data *data)
{
    comparison *c = user;
    compare(c, data);
    bool *seen = &c->seen[place_in(c->model->box, data->place.x, data->place.y, data->place.z)];
    assert_false(*seen);
    *seen = true;
    return true;
}

void assert_data_as_modelled(const data_model *m, const fw_world *world, bool with_private)
{
    static uint8_t buffer[FW_MAX_BLOCK_DATA];
    comparison c = {m, with_private, {0}};
    assert_ok(fw_world_block_data_in(world, m->box, compare_visited, &c, NULL));
    EACH_BLOCK(m->box)
    {
        fw_block_data data;
        assert_ok(fw_world_block_data(world, (fw_block_place){x, y, z}, buffer, sizeof buffer,
                                      &data, NULL));
        compare(&c, &data);
        assert_int_equal(c.seen[place_in(m->box, x, y, z)], data.size > 0);
    }
}

fw_result set_text(fw_world *world, fw_block_place place, const char *text, bool is_private)
{
    const fw_edit edit = {FW_EDIT_DATA, .data = {place, text, (uint32_t)strlen(text), is_private}};
    return fw_world_edit(world, &edit, 1, NULL);
}

const char *text_at(const fw_world *world, fw_block_place place)
{
    static char text[FW_MAX_BLOCK_DATA + 1];
    fw_block_data data;
    assert_ok(fw_world_block_data(world, place, text, FW_MAX_BLOCK_DATA, &data, NULL));
    text[data.size] = '\0';
    return text;
}
