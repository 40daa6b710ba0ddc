/*
 * A seeded model of a careless user, who edits, commits, kills, copies, restores, links, renames,
 * deletes, reads and fills the disk, in any order. It is compared with what was acknowledged.
 *
 * CARELESS_SEQUENCES sets how many sequences run.
 */
#include "store/disk.h"
#include "store/support.h"

#include <stdio.h>
#include <unistd.h>

enum { NAMES = 3, PLACES = 24, STEPS = 60, READERS = 2, MOST_FILES = STEPS + 1, NO_FILE = -1 };

static const char *const names[NAMES] = {"a.farwood", "b.farwood", "c.farwood"};

/* What a save holds. Places are far apart or close together, and 0 leaves one as generated. */
typedef struct state {
    uint8_t heights[PLACES];
    uint32_t value;
} state;

typedef struct reader {
    fw_save *save;
    int file;
    state expected;
    bool may_fail; /* its file was overwritten, or had no room for it */
} reader;

typedef struct model {
    uint64_t dice;
    int named[NAMES]; /* the file that has each name */
    state files[MOST_FILES];
    int file_count;

    fw_save *writer;
    int writer_name, writer_file;
    state edited, written; /* in its world, and in its file when it last looked */
    bool overwritten, disk_full;
    reader readers[READERS];
} model;

static long acknowledged_commits, rescues;

static int pick(model *m, int count)
{
    return (int)random_between(&m->dice, 0, count);
}

static fw_block_place place_of(int index, int height)
{
    return (fw_block_place){index % 3 + index / 3 * 5000, 200 + height, 0};
}

/* False if it cannot be read. */
static bool read_state(fw_save *save, state *out)
{
    *out = (state){0};
    for (int i = 0; i < PLACES; i++) {
        uint16_t column[4];
        if (fw_world_blocks(fw_save_world(save), (fw_block_box){place_of(i, 0), place_of(i, 3)},
                            column, NULL) != FW_OK)
            return false;
        for (int k = 0; k < 4; k++)
            out->heights[i] += column[k] != FW_AIR;
    }
    const fw_result result =
        fw_save_get(save, "value", &out->value, sizeof out->value, &(size_t){0}, NULL);
    return result == FW_OK || result == FW_ERROR_NOT_FOUND;
}

static bool are_equal(const state *a, const state *b)
{
    return a->value == b->value && memcmp(a->heights, b->heights, sizeof a->heights) == 0;
}

static state state_of(const char *path)
{
    state found;
    fw_save *save = open_save(path, (fw_save_desc){.read_only = true});
    assert_true(read_state(save, &found));
    fw_save_close(save);
    return found;
}

static void assert_holds(const char *path, const state *expected)
{
    const state found = state_of(path);
    assert_true(are_equal(&found, expected));
}

static void edit(model *m)
{
    fw_world *world = fw_save_world(m->writer);
    for (int n = pick(m, 6); n >= 0; n--) {
        const int i = pick(m, PLACES), height = pick(m, 2) ? pick(m, 5) : 0;
        const fw_edit edits[] = {
            {FW_EDIT_FILL, .fill = {{place_of(i, 0), place_of(i, 3)}, FW_AIR}},
            {FW_EDIT_FILL, .fill = {{place_of(i, 0), place_of(i, height - 1)}, 1}}};
        assert_ok(fw_world_edit(world, edits, height ? 2 : 1, NULL));
        m->edited.heights[i] = (uint8_t)height;
    }
    m->edited.value++;
    assert_ok(fw_save_put(m->writer, "value", &m->edited.value, sizeof m->edited.value, NULL));
}

static void let_readers_fail(model *m, int file)
{
    for (reader *r = m->readers; r < m->readers + READERS; r++)
        r->may_fail |= r->file == file;
}

static int name_of(const model *m, int file)
{
    for (int name = 0; name < NAMES; name++)
        if (m->named[name] == file)
            return name;
    return NO_FILE;
}

/*
 * A commit that was not acknowledged is in the file wholly or not at all. It is never in a file
 * that was overwritten, unless that was by a copy of itself.
 */
static void learn_outcome(model *m)
{
    const int name = name_of(m, m->writer_file);
    if (name == NO_FILE)
        return;
    const state found = state_of(names[name]);
    state *before = &m->files[m->writer_file];
    if (are_equal(&found, before))
        return;
    assert_true(are_equal(before, &m->written) && are_equal(&found, &m->edited));
    *before = m->written = found;
}

static bool try_commit(model *m)
{
    assert_ok(fw_save_commit(m->writer, NULL, NULL));
    const bool durable = fw_save_wait(m->writer, NULL) == FW_OK;
    const bool in_place = m->named[m->writer_name] == m->writer_file;
    assert_true(durable ? in_place
                        : !in_place || m->overwritten || m->disk_full || disk_has_failed());
    if (m->disk_full || disk_has_failed())
        let_readers_fail(m, m->writer_file);
    if (!durable) {
        learn_outcome(m);
        return false;
    }
    m->files[m->writer_file] = m->written = m->edited;
    m->overwritten = false; /* by a copy of itself, then */
    acknowledged_commits++;
    return true;
}

static void set_disk_full(model *m, bool full)
{
    const int name = name_of(m, m->writer_file);
    m->disk_full = full && name != NO_FILE;
    disk_limit_files(m->disk_full ? (uint64_t)size_of(names[name]) + 4096 * (uint64_t)pick(m, 8)
                                  : 0);
}

static void close_writer(model *m)
{
    fw_save_close(m->writer);
    m->writer = NULL;
    disk_fail_at(0, DISK_CRASHES);
    set_disk_full(m, false);
}

/* As the programs end. */
static void quit(model *m)
{
    if (!try_commit(m)) {
        set_disk_full(m, false);
        assert_ok(fw_save_rescue(m->writer, "rescued.farwood", NULL, NULL));
        assert_holds("rescued.farwood", &m->edited);
        assert_int_equal(remove("rescued.farwood"), 0);
        rescues++;
    }
    close_writer(m);
}

static void kill_writer(model *m)
{
    disk_fail_at(1 + pick(m, 12), DISK_CRASHES);
    if (pick(m, 2))
        try_commit(m);
    if (!disk_has_failed())
        disk_fail_at(1, DISK_CRASHES);
    close_writer(m);
}

static void open_writer(model *m, int name)
{
    fw_save *save;
    const fw_result result =
        fw_save_open(names[name], &(fw_save_desc){.no_threads = pick(m, 2)}, &save, NULL);
    const bool taken = m->writer && m->named[name] == m->writer_file;
    assert_int_equal(result, taken ? FW_ERROR_BUSY : FW_OK);
    if (m->writer) {
        fw_save_close(save);
        return;
    }
    m->writer = save;
    m->writer_name = name;
    m->writer_file = m->named[name];
    m->overwritten = false;
    assert_true(read_state(save, &m->edited) && are_equal(&m->edited, &m->files[m->writer_file]));
    m->written = m->edited;
}

/* By cp, over whatever has that name. */
static void copy(model *m, int from, int to)
{
    copy_file(names[from], names[to]);
    if (m->named[to] == NO_FILE)
        m->named[to] = m->file_count++;
    m->files[m->named[to]] = m->files[m->named[from]];
    m->overwritten |= m->named[to] == m->writer_file;
    let_readers_fail(m, m->named[to]);
}

static void back_up(model *m, int from, int to)
{
    set_disk_full(m, false);
    fw_save *source = open_save(names[from], (fw_save_desc){.read_only = true});
    assert_ok(fw_save_copy(source, names[to], NULL));
    fw_save_close(source);
    m->files[m->named[to] = m->file_count++] = m->files[m->named[from]];
}

static void end_reader(reader *r)
{
    state found;
    if (r->save)
        assert_true(read_state(r->save, &found) ? are_equal(&found, &r->expected) : r->may_fail);
    fw_save_close(r->save);
    r->save = NULL;
}

static void start_reader(model *m, int name)
{
    reader *r = &m->readers[pick(m, READERS)];
    end_reader(r);
    *r = (reader){open_save(names[name], (fw_save_desc){.read_only = true}), m->named[name],
                  m->files[m->named[name]], false};
}

static void handle_files(model *m, int from)
{
    const int to = (from + 1 + pick(m, NAMES - 1)) % NAMES, roll = pick(m, 10);
    const bool is_free = m->named[to] == NO_FILE;
    if (m->named[from] == m->named[to] || roll == 0) {
        assert_int_equal(remove(names[to]) == 0, !is_free);
        m->named[to] = NO_FILE;
    } else if (roll < 4) {
        copy(m, from, to);
    } else if (roll < 6) {
        assert_int_equal(rename(names[from], names[to]), 0);
        m->named[to] = m->named[from];
        m->named[from] = NO_FILE;
    } else if (roll < 8 && is_free) {
        assert_int_equal(link(names[from], names[to]), 0);
        m->named[to] = m->named[from];
    } else if (is_free) {
        back_up(m, from, to);
    }
}

static void step(model *m)
{
    int name = pick(m, NAMES);
    while (m->named[name] == NO_FILE)
        name = (name + 1) % NAMES;
    const int roll = pick(m, 100);
    if (roll < 5 || (roll < 60 && !m->writer)) {
        open_writer(m, name);
    } else if (roll < 45) {
        edit(m);
        if (pick(m, 4))
            try_commit(m);
    } else if (roll < 50) {
        kill_writer(m);
    } else if (roll < 55) {
        quit(m);
    } else if (roll < 60) {
        set_disk_full(m, !m->disk_full);
    } else if (roll < 80) {
        handle_files(m, name);
    } else if (roll < 90) {
        start_reader(m, name);
    } else {
        assert_holds(names[name], &m->files[m->named[name]]);
    }
}

static void run_sequence(uint64_t seed)
{
    model m = {seed * 0x9e3779b97f4a7c15u, {0, NO_FILE, NO_FILE}, .file_count = 1};
    fw_world_desc desc = lowland(FW_GROUND_BLOCKS);
    desc.trees.density = 0;
    fw_save_close(create_save(names[0], desc));
    for (int n = 0; n < STEPS; n++)
        step(&m);
    if (m.writer)
        quit(&m);
    for (int i = 0; i < READERS; i++)
        end_reader(&m.readers[i]);
    for (int name = 0; name < NAMES; name++) {
        if (m.named[name] == NO_FILE)
            continue;
        assert_holds(names[name], &m.files[m.named[name]]);
        assert_string_equal(problems_of(names[name]), "");
        assert_int_equal(remove(names[name]), 0);
    }
}

TEST(no_acknowledged_commit_is_lost_whatever_the_user_does)
{
    const char *asked = getenv("CARELESS_SEQUENCES");
    const long sequences = asked ? strtol(asked, NULL, 10) : 40;
    disk_really_sync(false);
    for (long seed = 1; seed <= sequences; seed++)
        run_sequence((uint64_t)seed);
    print_message("%ld sequences of %d steps: %ld commits acknowledged, %ld rescues\n", sequences,
                  STEPS, acknowledged_commits, rescues);
    assert_true(acknowledged_commits > 3 * sequences && rescues > sequences / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_acknowledged_commit_is_lost_whatever_the_user_does),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
