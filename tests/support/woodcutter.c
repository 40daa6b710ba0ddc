#include "support/woodcutter.h"

#include "support/test.h"

enum { MOST_EDITS = 1 << 15 };

typedef struct edit_list {
    fw_edit edits[MOST_EDITS];
    uint32_t count;
} edit_list;

static void add_edit(edit_list *list, fw_edit edit)
{
    assert_true(list->count < MOST_EDITS);
    list->edits[list->count++] = edit;
}

static bool mark_tree(void *user, const fw_tree *tree)
{
    if (!tree->fixture)
        add_edit(user, (fw_edit){FW_EDIT_FELL, .fell.id = tree->id});
    return true;
}

static edit_list *new_list(void)
{
    edit_list *list = calloc(1, sizeof *list);
    if (!list)
        FAIL("out of memory");
    return list;
}

static void make_edits(fw_world *world, edit_list *list)
{
    assert_true(list->count > 0);
    assert_ok(fw_world_edit(world, list->edits, list->count, NULL));
    free(list);
}

void clear_cut(fw_world *world, fw_region region)
{
    edit_list *list = new_list();
    assert_ok(fw_world_trees(world, region, mark_tree, list, NULL));
    make_edits(world, list);
}

void plant_rows(fw_world *world, fw_region region, const char *species, double spacing)
{
    edit_list *list = new_list();
    for (int row = 0; region.z0 + row * spacing < region.z1; row++)
        for (int n = 0; region.x0 + n * spacing < region.x1; n++)
            add_edit(list,
                     (fw_edit){FW_EDIT_PLANT, .plant = {species, region.x0 + n * spacing,
                                                        region.z0 + row * spacing, .yaw = 0}});
    make_edits(world, list);
}
