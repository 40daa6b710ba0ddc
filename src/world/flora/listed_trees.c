/*
 * From the lowest bit a tree has 13 each for x and z within its plot, 13 for its height over the
 * ground, 6 for its species, 8 for its yaw and 11 for its scale.
 */
#include "world/flora/listed_trees.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"
#include "world/flora/trees.h"

enum { STEPS_PER_METRE = 64, FIELD = 8191, GROUND = 4096, PLOT_SHIFT = 13, MIDDLE = 1 << 24 };

#define HIGHEST_LIFT 60.0

/* Like a float with 8 bits of fraction, from 1/16 up. */
static uint32_t pack_scale(double scale)
{
    const float narrow = (float)scale;
    uint32_t bits;
    memcpy(&bits, &narrow, sizeof bits);
    return (bits + 0x4000 - 0x3d800000) >> 15;
}

static double unpack_scale(uint32_t code)
{
    const uint32_t bits = (code << 15) + 0x3d800000;
    float scale;
    memcpy(&scale, &bits, sizeof scale);
    return scale;
}

static int64_t in_steps(double metres)
{
    return fwi_floor(metres * STEPS_PER_METRE + 0.5);
}

static uint64_t key_at(int64_t x, int64_t z)
{
    return (uint64_t)(z + MIDDLE) << 32 | (uint64_t)(x + MIDDLE);
}

static uint64_t key_of(const fw_listed_tree *tree)
{
    return key_at(in_steps(tree->x) >> PLOT_SHIFT, in_steps(tree->z) >> PLOT_SHIFT);
}

static fw_result read_tree(const fw_world *world, uint64_t index, fw_listed_tree *tree,
                           fw_error *error)
{
    const fw_tree_list *list = &world->desc->trees.list;
    *tree = (fw_listed_tree){0};
    if (!list->read(list->user, index, tree))
        return FWI_FAIL(error, FW_ERROR_FILE, "listed tree %llu could not be read",
                        (unsigned long long)index);
    tree->scale = tree->scale == 0 ? 1 : tree->scale;
    if (tree->alias > 0 && tree->alias <= list->alias_count)
        tree->species = list->aliases[tree->alias - 1].species;
    const char *fault = NULL;
    if (!fwi_in_range((fw_vec3){tree->x, tree->yaw, tree->z}))
        fault = "its place or its yaw is not a number within 1e9";
    else if (!(tree->scale >= 0.1 && tree->scale <= 10))
        fault = "its scale must be from 0.1 to 10";
    else if (tree->alias > list->alias_count)
        fault = "there is no alias of that number";
    else if (tree->species >= world->flora->species_count)
        fault = "there is no species of that number";
    else if (world->desc->ground == FW_GROUND_BLOCKS) {
        /* The place is centred before it is rounded, which could move it to the next block. */
        tree->x = floor(tree->x) + 0.5;
        tree->z = floor(tree->z) + 0.5;
    }
    return fault ? FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "listed tree %llu: %s",
                            (unsigned long long)index + 1, fault)
                 : FW_OK;
}

/* Plots by key while the list is read. */
typedef struct plot_table {
    fwi_plot *slots; /* a key of 0 is free */
    size_t capacity, count;
} plot_table;

static fwi_plot *probe(const plot_table *table, uint64_t key)
{
    for (uint64_t at = fwi_mix(key);; at++) {
        fwi_plot *slot = &table->slots[at & (table->capacity - 1)];
        if (slot->key == key || !slot->key)
            return slot;
    }
}

static bool make_room(plot_table *table, const fw_allocator *allocator)
{
    if (2 * table->count < table->capacity)
        return true;
    plot_table larger = {.capacity = table->capacity ? 2 * table->capacity : 64, table->count};
    larger.slots = fwi_alloc_zeroed(allocator, larger.capacity * sizeof(fwi_plot));
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].key)
            *probe(&larger, table->slots[i].key) = table->slots[i];
    fwi_free(*allocator, table->slots);
    *table = larger;
    return true;
}

/* The list is not empty, so the table has slots afterwards. */
static fw_result count_trees(const fwi_listed_trees *listed, const fw_world *world,
                             plot_table *table, fw_error *error)
{
    uint32_t i = 0;
    do {
        fw_listed_tree tree;
        const fw_result result = read_tree(world, i, &tree, error);
        if (result != FW_OK)
            return result;
        if (!make_room(table, &world->desc->allocator))
            return FWI_NO_MEMORY(error, "the listed trees");
        fwi_plot *plot = probe(table, key_of(&tree));
        table->count += !plot->key;
        *plot = (fwi_plot){key_of(&tree), plot->first + 1, 0};
    } while (++i < listed->count);
    return FW_OK;
}

static int by_key(const void *left, const void *right)
{
    const fwi_plot *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

/* Afterwards `first` in the table is where the plot's next tree goes. */
static void order_plots(fwi_listed_trees *listed, const plot_table *table)
{
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].key)
            listed->plots[listed->plot_count++] = table->slots[i];
    qsort(listed->plots, listed->plot_count, sizeof(fwi_plot), by_key);
    uint32_t next = 0;
    for (fwi_plot *plot = listed->plots; plot < listed->plots + listed->plot_count; plot++) {
        const uint32_t count = plot->first;
        probe(table, plot->key)->first = plot->first = next;
        next += count;
    }
    listed->plots[listed->plot_count] = (fwi_plot){UINT64_MAX, next, 0};
}

static fw_result place_trees(fwi_listed_trees *listed, const fw_world *world,
                             const plot_table *table, fw_error *error)
{
    for (uint32_t i = 0; i < listed->count; i++) {
        fw_listed_tree tree;
        const fw_result result = read_tree(world, i, &tree, error);
        if (result != FW_OK)
            return result;
        const int64_t x = in_steps(tree.x), z = in_steps(tree.z);
        fwi_footing ground;
        if (tree.y.enabled && !fwi_footing_at(world, (double)x / STEPS_PER_METRE,
                                              (double)z / STEPS_PER_METRE, &ground))
            return FWI_GENERATOR_FAILED(world, error);
        const double lift = tree.y.enabled ? tree.y.height - ground.foot.y : 0;
        fwi_plot *plot = probe(table, key_of(&tree));
        if (!(fabs(lift) <= HIGHEST_LIFT))
            return FWI_FAIL(error, FW_ERROR_LIMIT,
                            "listed tree %u: its y is %.0f m from the ground; the limit is %.0f",
                            i + 1, fabs(lift), HIGHEST_LIFT);
        if (!plot->key || plot->first >= listed->count)
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                            "listed tree %u: it moved between its two readings", i + 1);
        if (tree.alias)
            listed->aliases.of_trees[plot->first] = (uint16_t)tree.alias;
        const uint64_t yaw = (uint64_t)fwi_floor(tree.yaw / 360 * 256 + 0.5) & 255;
        *fwi_packed_tree_place(&listed->trees, plot->first++) =
            (uint64_t)(x & FIELD) | (uint64_t)(z & FIELD) << 13 |
            (uint64_t)(in_steps(lift) + GROUND) << 26 | (uint64_t)tree.species << 39 | yaw << 45 |
            (uint64_t)pack_scale(tree.scale) << 53;
    }
    return FW_OK;
}

static bool could_be_listed(const fw_world *world, const fw_listed_tree *tree)
{
    const bool centred = tree->x - floor(tree->x) == 0.5 && tree->z - floor(tree->z) == 0.5;
    return fwi_max(fabs(tree->x), fabs(tree->z)) <= FW_MAX_COORDINATE + 0.5 &&
           tree->alias <= world->flora->listed.aliases.count &&
           (centred || world->desc->ground != FW_GROUND_BLOCKS) &&
           fabs(tree->y.height) <= HIGHEST_LIFT && tree->species < world->flora->species_count &&
           tree->scale >= unpack_scale(pack_scale(0.1)) && tree->scale <= 10;
}

/* From the words alone, so that a stored list gives the same sums. */
static fw_result sum_up(fwi_listed_trees *listed, const fw_world *world, fw_error *error)
{
    if (!fwi_packed_trees_pack(&listed->trees, &world->desc->allocator))
        return FWI_NO_MEMORY(error, "the listed trees");
    for (uint32_t i = 0; i < listed->aliases.count; i++)
        if (listed->aliases.entries[i].species >= world->flora->species_count)
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                            "alias %u: there is no species of that number", i + 1);
    for (fwi_plot *plot = listed->plots; plot < listed->plots + listed->plot_count; plot++) {
        plot->crowns = 0;
        for (uint32_t i = plot->first; i < plot[1].first; i++) {
            const fw_listed_tree tree = fwi_listed_tree(listed, plot, i);
            if (!could_be_listed(world, &tree))
                return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                                "the listed tree near %.0f,%.0f has a value out of range", tree.x,
                                tree.z);
            const double height = tree.scale * world->flora->species[tree.species].height;
            plot->crowns += (float)(height * height);
            listed->highest_lift = fwi_max(listed->highest_lift, fabs(tree.y.height));
            listed->largest[tree.species] =
                fwi_maxf(listed->largest[tree.species], (float)tree.scale);
            listed->counts[tree.species]++;
        }
    }
    return FW_OK;
}

fw_result fwi_listed_init(fwi_listed_trees *listed, const fw_world *world, fw_error *error)
{
    const fw_tree_list *list = &world->desc->trees.list;
    const fw_allocator *allocator = &world->desc->allocator;
    if (list->count == 0)
        return FW_OK;
    if (list->count > FW_MAX_LISTED_TREES)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "%llu trees are listed; the limit is %d",
                        (unsigned long long)list->count, FW_MAX_LISTED_TREES);
    if (!list->read || fwi_block_source_is_given(&world->desc->blocks.source))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "trees.list needs a function to read it, and generated ground");
    listed->count = (uint32_t)list->count;
    plot_table table = {0};
    fw_result result =
        fwi_aliases_copy(&listed->aliases, list->aliases, list->alias_count, allocator, error);
    if (result == FW_OK && list->alias_count > 0) {
        listed->aliases.of_trees = fwi_alloc_zeroed(allocator, listed->count * sizeof(uint16_t));
        if (!listed->aliases.of_trees)
            result = FWI_NO_MEMORY(error, "the listed trees");
    }
    if (result == FW_OK)
        result = count_trees(listed, world, &table, error);
    if (result == FW_OK) {
        listed->plots = fwi_alloc(allocator, (table.count + 1) * sizeof(fwi_plot));
        if (!listed->plots || !fwi_packed_trees_init(&listed->trees, listed->count, allocator))
            result = FWI_NO_MEMORY(error, "the listed trees");
    }
    if (result == FW_OK) {
        order_plots(listed, &table);
        result = place_trees(listed, world, &table, error);
    }
    fwi_free(*allocator, table.slots);
    return result ? result : sum_up(listed, world, error);
}

fw_result fwi_listed_adopt(fwi_listed_trees *listed, fwi_listed_trees *stored,
                           const fw_world *world, fw_error *error)
{
    *listed = *stored;
    *stored = (fwi_listed_trees){0};
    if (listed->count == 0)
        return FW_OK;
    if (fwi_block_source_is_given(&world->desc->blocks.source))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "listed trees need generated ground");
    fwi_plot *plots = listed->plots;
    plots[listed->plot_count] = (fwi_plot){UINT64_MAX, listed->count, 0};
    bool ordered = plots[0].first == 0;
    for (uint32_t i = 0; i < listed->plot_count; i++)
        ordered &= plots[i].key < plots[i + 1].key && plots[i].first < plots[i + 1].first;
    if (!ordered)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the plots of the listed trees are out of order");
    return sum_up(listed, world, error);
}

void fwi_listed_destroy(fwi_listed_trees *listed, const fw_allocator *allocator)
{
    fwi_packed_trees_free(&listed->trees, allocator);
    fwi_aliases_destroy(&listed->aliases, allocator);
    fwi_free(*allocator, listed->plots);
}

/* The first plot, from `from` on, whose key is at least `key`. */
static const fwi_plot *seek(const fwi_listed_trees *listed, const fwi_plot *from, uint64_t key)
{
    for (const fwi_plot *end = listed->plots + listed->plot_count; from < end;) {
        const fwi_plot *middle = from + (end - from) / 2;
        if (middle->key < key)
            from = middle + 1;
        else
            end = middle;
    }
    return from;
}

static int64_t plot_at(double metres)
{
    return fwi_floor(fwi_clamp(metres, -2 * FW_MAX_COORDINATE, 2 * FW_MAX_COORDINATE) / FWI_PLOT);
}

bool fwi_listed_plots(const fwi_listed_trees *listed, fw_region region, fwi_plot_visitor visit,
                      void *user)
{
    const uint64_t first = key_at(plot_at(region.x0), plot_at(region.z0));
    const uint64_t last = key_at(plot_at(region.x1), plot_at(region.z1));
    if (!listed->count)
        return true;
    for (const fwi_plot *plot = seek(listed, listed->plots, first); plot->key <= last;) {
        const uint64_t row = plot->key >> 32;
        if ((uint32_t)plot->key < (uint32_t)first)
            plot = seek(listed, plot, row << 32 | (uint32_t)first);
        else if ((uint32_t)plot->key > (uint32_t)last)
            plot = seek(listed, plot, (row + 1) << 32 | (uint32_t)first);
        else if (!visit(user, plot++))
            return false;
    }
    return true;
}

fw_region fwi_plot_region(const fwi_plot *plot)
{
    const double x = ((double)(uint32_t)plot->key - MIDDLE) * FWI_PLOT;
    const double z = ((double)(plot->key >> 32) - MIDDLE) * FWI_PLOT;
    return (fw_region){x, z, x + FWI_PLOT, z + FWI_PLOT};
}

const fwi_plot *fwi_listed_plot_of(const fwi_listed_trees *listed, uint32_t index)
{
    uint32_t low = 0;
    for (uint32_t high = listed->plot_count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        *(listed->plots[middle].first <= index ? &low : &high) = middle;
    }
    return &listed->plots[low];
}

fw_listed_tree fwi_listed_tree(const fwi_listed_trees *listed, const fwi_plot *plot, uint32_t index)
{
    const uint64_t bits = fwi_packed_tree(&listed->trees, index);
    const fw_region region = fwi_plot_region(plot);
    return (fw_listed_tree){region.x0 + (double)(bits & FIELD) / STEPS_PER_METRE,
                            region.z0 + (double)(bits >> 13 & FIELD) / STEPS_PER_METRE,
                            {true, ((double)(bits >> 26 & FIELD) - GROUND) / STEPS_PER_METRE},
                            bits >> 39 & 63,
                            (double)(bits >> 45 & 255) * 360 / 256,
                            unpack_scale((uint32_t)(bits >> 53)),
                            listed->aliases.count ? listed->aliases.of_trees[index] : 0};
}

uint64_t fwi_listed_hash(const fwi_listed_trees *listed, uint64_t hash)
{
    for (uint32_t i = 0; i < listed->plot_count; i++)
        hash = fwi_hash(fwi_hash(hash, listed->plots[i].key), listed->plots[i].first);
    for (uint32_t i = 0; i < listed->count; i++)
        hash = fwi_hash(hash, fwi_packed_tree(&listed->trees, i));
    return fwi_aliases_hash(&listed->aliases, listed->count, hash);
}
