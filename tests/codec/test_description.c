/* A world's description as parts: it comes back the same, and bad bytes are refused. */
#include "support/hooks.h"
#include "support/house.h"
#include "support/test.h"
#include "support/worlds.h"

#include "base/hash.h"
#include "codec/description.h"
#include "world/world.h"

#ifdef WITH_PRESETS
#include <farwood/io.h>
#endif

#include <stdio.h>

typedef struct part {
    char name[FWI_MAX_PART_NAME + 1];
    uint8_t *bytes;
    size_t size;
} part;

typedef struct shelf {
    part parts[32];
    size_t count;
    size_t room; /* writing fails beyond this many parts; 0 for no limit */
} shelf;

static part *find_part(shelf *s, const char *name)
{
    for (size_t i = 0; i < s->count; i++)
        if (strcmp(s->parts[i].name, name) == 0)
            return &s->parts[i];
    return NULL;
}

static fw_result put_part(void *user, const char *name, const void *bytes, size_t size,
                          fw_error *error)
{
    shelf *s = user;
    if (s->room && s->count == s->room) {
        *error = (fw_error){"the shelf is full"};
        return FW_ERROR_FILE;
    }
    assert_true(s->count < COUNT(s->parts) && !find_part(s, name));
    part *p = &s->parts[s->count++];
    (void)snprintf(p->name, sizeof p->name, "%s", name);
    p->bytes = memcpy(test_malloc(size), bytes, size);
    p->size = size;
    return FW_OK;
}

static fw_result size_part(void *user, const char *name, uint64_t *out_size, fw_error *error)
{
    const part *p = find_part(user, name);
    if (!p) {
        *error = (fw_error){"no such part"};
        return FW_ERROR_FORMAT;
    }
    *out_size = p->size;
    return FW_OK;
}

static fw_result get_part(void *user, const char *name, void *out, size_t size, fw_error *error)
{
    (void)error;
    const part *p = find_part(user, name);
    assert_int_equal(size, p->size);
    memcpy(out, p->bytes, size);
    return FW_OK;
}

static void clear(shelf *s)
{
    while (s->count > 0)
        test_free(s->parts[--s->count].bytes);
}

static fw_result store(const fw_world *world, const fw_view_desc *view, shelf *s, fw_error *error)
{
    return fwi_description_write(world, view, &(fwi_part_sink){put_part, s}, error);
}

static fw_result load(shelf *s, const fw_world_desc *host, fw_world **out, fw_view_desc *out_view,
                      fw_error *error)
{
    return fwi_description_read(&(fwi_part_source){size_part, get_part, s}, host, out, out_view,
                                error);
}

static shelf shelve(fw_world_desc desc)
{
    shelf s = {0};
    fw_world *world = make_world(desc);
    assert_ok(store(world, NULL, &s, NULL));
    fw_world_destroy(world);
    return s;
}

static bool hash_tree(void *user, const fw_tree *tree)
{
    const double values[] = {tree->position.x, tree->position.y, tree->position.z,  tree->yaw,
                             tree->scale,      tree->height,     tree->trunk_radius};
    uint64_t *hash = user;
    *hash = fwi_hash_text(fwi_hash(*hash, tree->id), tree->species);
    for (size_t i = 0; i < COUNT(values); i++)
        *hash = fwi_hash_double(*hash, values[i]);
    return true;
}

static uint64_t hash_trees(const fw_world *world, double reach)
{
    uint64_t hash = 0;
    assert_ok(
        fw_world_trees(world, (fw_region){-reach, -reach, reach, reach}, hash_tree, &hash, NULL));
    return hash;
}

static void assert_same_model(const fwi_model *a, const fwi_model *b)
{
    const fw_model *m = &a->shown, *n = &b->shown;
    assert_int_equal(m->vertex_count, n->vertex_count);
    assert_memory_equal(m->vertices, n->vertices, m->vertex_count * sizeof *m->vertices);
    for (int tier = 0; tier < FW_MODEL_TIERS; tier++) {
        assert_int_equal(m->index_counts[tier], n->index_counts[tier]);
        assert_memory_equal(m->indices[tier], n->indices[tier],
                            m->index_counts[tier] * sizeof(uint32_t));
    }
    assert_true(m->texture.width == n->texture.width && m->texture.height == n->texture.height);
    if (m->texture.rgba)
        assert_memory_equal(m->texture.rgba, n->texture.rgba,
                            (size_t)4 * m->texture.width * m->texture.height);
    assert_true(a->radius == b->radius && a->low == b->low && a->top_area == b->top_area &&
                a->side_area == b->side_area && a->color[1] == b->color[1]);
}

static void assert_same_flora(const fwi_flora *a, const fwi_flora *b)
{
    assert_int_equal(a->model_count, b->model_count);
    for (uint32_t i = 0; i < a->model_count; i++)
        assert_same_model(a->models[i], b->models[i]);
    assert_memory_equal(a->reaches, b->reaches, sizeof a->reaches);
    assert_true(a->listed.highest_lift == b->listed.highest_lift);
    assert_memory_equal(a->listed.counts, b->listed.counts, sizeof a->listed.counts);
    if (a->listed.count)
        assert_memory_equal(a->listed.plots, b->listed.plots,
                            (a->listed.plot_count + 1) * sizeof(fwi_plot));
    for (uint32_t i = 0; i < a->species_count; i++)
        assert_int_equal(a->species[i].collision, b->species[i].collision);
}

static void assert_same_geometry(const fw_block_geometry *a, const fw_block_geometry *b)
{
    assert_true(a->box_count == b->box_count && a->face_count == b->face_count);
    assert_memory_equal(a->boxes, b->boxes, a->box_count * sizeof *a->boxes);
    for (uint32_t n = 0; n < a->face_count; n++)
        assert_memory_equal(&a->faces[n], &b->faces[n], offsetof(fw_shape_face, side));
}

static void assert_same_blocks(const fw_registry *a, const fw_registry *b)
{
    assert_int_equal(a->type_count, b->type_count);
    for (uint32_t id = 0; id < a->type_count; id++) {
        const fw_block_type *s = &a->types[id], *t = &b->types[id];
        assert_string_equal(s->name ? s->full_name : "", t->name ? t->full_name : "");
        assert_true(s->falls == t->falls && s->climbable == t->climbable && s->renews == t->renews);
        assert_true(s->absorption == t->absorption && s->flow_reach == t->flow_reach &&
                    s->flow_delay == t->flow_delay);
        assert_memory_equal(s->light, t->light, sizeof s->light);
        if (s->shape != FW_BLOCK_CUBE)
            assert_same_geometry(s->variants, t->variants);
        assert_true(s->look == t->look && s->solid == t->solid && s->liquid == t->liquid);
        assert_memory_equal(s->colors, t->colors, sizeof s->colors);
        for (int face = 0; face < 6; face++)
            assert_int_equal(s->tiles[face] ? s->tiles[face]->first_cell : UINT32_MAX,
                             t->tiles[face] ? t->tiles[face]->first_cell : UINT32_MAX);
    }
    for (uint32_t level = 0; a->atlas && level < a->atlas->level_count; level++) {
        const size_t side = a->atlas->side >> level;
        assert_memory_equal(a->atlas->levels[level], b->atlas->levels[level], side * side * 4);
    }
}

/* Returns how many parts it took. */
static size_t round_trip(fw_world_desc desc)
{
    const fw_view_desc view = {900, FW_QUALITY_MEDIUM,        77, 300, 64, true,
                               40,  .workers.thread_count = 3};
    const fw_world_desc host = {.source = {desc.source.heights, .user = desc.source.user},
                                .blocks.source = {.blocks = desc.blocks.source.blocks},
                                .undo_mb = 5};
    fw_world *world = make_world(desc), *copy;
    shelf first = {0}, second = {0};
    fw_view_desc seen;
    fw_error error;
    if (store(world, &view, &first, &error) || load(&first, &host, &copy, &seen, &error))
        FAIL("%s", error.message);
    assert_true(seen.distance == 900 && seen.quality == FW_QUALITY_MEDIUM && seen.memory_mb == 77 &&
                seen.tree_distance == 300 && seen.tree_cell == 64 && seen.no_wind &&
                seen.detail_distance == 40 && seen.workers.thread_count == 0);
    assert_int_equal(fw_world_description(copy)->undo_mb, 5);
    assert_int_equal(fw_world_fingerprint(world), fw_world_fingerprint(copy));
    const fw_georeference *place = &fw_world_description(copy)->georeference;
    assert_true(place->placed == desc.georeference.placed &&
                place->latitude == desc.georeference.latitude &&
                place->south[1] == desc.georeference.south[1]);
    assert_string_equal(place->system, desc.georeference.system);
    assert_int_equal(hash_trees(world, 60), hash_trees(copy, 60));
    assert_same_flora(world->flora, copy->flora);
    assert_same_blocks(fw_world_registry(world), fw_world_registry(copy));

    assert_ok(store(copy, &seen, &second, NULL));
    const size_t count = first.count;
    assert_int_equal(second.count, count);
    for (size_t i = 0; i < count; i++) {
        assert_string_equal(first.parts[i].name, second.parts[i].name);
        assert_int_equal(first.parts[i].size, second.parts[i].size);
        assert_memory_equal(first.parts[i].bytes, second.parts[i].bytes, first.parts[i].size);
    }
    clear(&first);
    clear(&second);
    fw_world_destroy(world);
    fw_world_destroy(copy);
    return count;
}

TEST(a_generated_world_is_one_part)
{
    assert_int_equal(round_trip((fw_world_desc){0}), 1);
    assert_int_equal(round_trip(wooded_mountains()), 1);
    assert_int_equal(round_trip(faceted_island()), 1);
    assert_int_equal(round_trip(rugged_blocks()), 1);
    const fw_block_desc lava = {.name = "lava", .passable = true, .liquid = true};
    assert_int_equal(round_trip((fw_world_desc){.ground = FW_GROUND_BLOCKS,
                                                .blocks = {.types = &lava, .type_count = 1}}),
                     1);
#ifdef WITH_PRESETS
    for (uint32_t i = 0; fw_preset_name(i); i++) {
        fw_world_file *file;
        assert_ok(fw_world_file_load(fw_preset_name(i), NULL, &file, NULL));
        round_trip(file->world);
        fw_world_file_destroy(file);
    }
#endif
}

TEST(what_is_solid_of_a_species_comes_back)
{
    const fw_species_desc species[] = {{"house", .model = house_model(), .height = 3},
                                       {"oak", .collision = FW_COLLISION_BOX}};
    round_trip((fw_world_desc){.trees = {.species = species, .species_count = COUNT(species)}});
}

TEST(every_feature_comes_back_and_shared_shapes_are_stored_once)
{
    assert_int_equal(round_trip(rich_smooth()), 12);
    assert_int_equal(round_trip(rich_blocks()), 7);
    assert_int_equal(round_trip(shaped_blocks()), 3);
    assert_int_equal(round_trip(rich_land()), 7);

    fw_world_desc desc = rugged_blocks();
    fw_atlas *atlas;
    const fw_texture stone = {"stone", rich_smooth().trees.mask, false};
    assert_ok(fw_atlas_create(&(fw_atlas_desc){.textures = &stone, 1}, &atlas, NULL));
    desc.blocks.atlas = atlas;
    assert_int_equal(round_trip(desc), 1 + atlas->level_count);
    fw_atlas_destroy(atlas);
}

static bool hovering_tree(void *user, uint64_t index, fw_listed_tree *out)
{
    rich_smooth().trees.list.read(user, index + 2, out);
    out->x = -2000 - out->x; /* where the great cliff is level at 0 */
    out->y = (fw_level){index < 100, (double)index * 1.19 - 59.003};
    return true;
}

TEST(long_arrays_are_cut_into_slices)
{
    fw_world_desc desc = great_cliff();
    desc.trees.list = (fw_tree_list){hovering_tree, .count = (1 << 18) + 1};
    assert_int_equal(round_trip(desc), 4);
}

static uint64_t fingerprint_of(fw_world_desc desc)
{
    fw_world *world = make_world(desc);
    const uint64_t fingerprint = fw_world_fingerprint(world);
    fw_world_destroy(world);
    return fingerprint;
}

static bool tree_with_alias(void *user, uint64_t index, fw_listed_tree *out)
{
    (void)user;
    *out = (fw_listed_tree){.x = (double)index, .alias = (uint32_t)(index % 3)};
    return true;
}

TEST(aliases_and_the_place_on_earth_come_back)
{
    fw_species_alias aliases[] = {{"Tilia sp.", 1}, {"イチョウ", 2}};
    fw_world_desc desc = {.trees.list = {tree_with_alias, NULL, 50, aliases, COUNT(aliases)}};
    const uint64_t unplaced = fingerprint_of(desc);
    desc.georeference = (fw_georeference){
        true, true, {7, 46}, {1e-5, 1e-9}, {2e-9, -9e-6}, "EPSG:4326", true, 46, 7};
    assert_int_equal(round_trip(desc), 4);
    assert_int_equal(fingerprint_of(desc), unplaced);
    aliases[1].name = "Ginkgo";
    assert_int_not_equal(fingerprint_of(desc), unplaced);

    fw_world *world;
    aliases[1].name = "two\nlines";
    assert_int_equal(fw_world_create(&desc, &world, NULL), FW_ERROR_INVALID_ARGUMENT);
    aliases[1] = (fw_species_alias){"Ginkgo", 3};
    assert_int_equal(fw_world_create(&desc, &world, NULL), FW_ERROR_INVALID_ARGUMENT);
}

TEST(defaults_beyond_the_range_of_their_keys_come_back)
{
    const fw_species_desc species[] = {{.name = "cactus"}, {"rock", .height = 200}};
    round_trip((fw_world_desc){.trees = {.height = 0.1, .species = species, .species_count = 2}});
}

static void slab(void *user, const fw_axis *x, const fw_axis *y, const fw_axis *z, uint16_t *out)
{
    (void)user;
    for (size_t n = 0; n < (size_t)x->count * y->count * z->count; n++)
        out[n] = 1;
}

static void assert_refused(shelf *s, fw_result expected, const char *words)
{
    heap h = {0};
    fw_world *world;
    fw_error error;
    const fw_world_desc host = {.allocator = heap_allocator(&h)};
    assert_int_equal(load(s, &host, &world, NULL, &error), expected);
    assert_null(world);
    assert_int_equal(h.blocks, 0);
    assert_contains(error.message, words);
}

TEST(a_world_made_with_a_callback_needs_it_again)
{
    const fw_world_desc descs[] = {
        great_cliff(),
        {.ground = FW_GROUND_BLOCKS,
         .blocks.source = {slab, NULL, .min_height = -9, .max_height = 3}}};
    const char *const names[] = {"source.heights", "blocks.source.blocks"};
    for (size_t i = 0; i < COUNT(descs); i++) {
        round_trip(descs[i]);
        shelf s = shelve(descs[i]);
        assert_refused(&s, FW_ERROR_INVALID_ARGUMENT, names[i]);
        clear(&s);
    }

    /* And one made without does not take it. */
    shelf s = shelve(wooded_mountains());
    fw_world *world;
    assert_ok(load(&s, &descs[0], &world, NULL, NULL));
    assert_null(fw_world_description(world)->source.heights);
    fw_world_destroy(world);
    clear(&s);
}

/* A change here is a change of the save format. */
TEST(the_bytes_of_version_1_are_pinned)
{
    const fw_world_desc descs[] = {rich_smooth(), rich_blocks()};
    const uint64_t pinned[] = {0xd5df55f87b151523, 0x19c44ebbde111fa8};
    for (size_t i = 0; i < COUNT(descs); i++) {
        shelf s = shelve(descs[i]);
        uint64_t hash = 0;
        for (const part *p = s.parts; p < s.parts + s.count; p++) {
            hash = fwi_hash_text(hash, p->name);
            for (size_t n = 0; n < p->size; n++)
                hash = fwi_hash(hash, p->bytes[n]);
        }
        clear(&s);
        assert_int_equal(hash, pinned[i]);
    }
}

#define REFUSED_AFTER(s, from, to, words) refused_after(s, from, to, sizeof(from) - 1, words)

static void refused_after(shelf *s, const char *from, const char *to, size_t size,
                          const char *words)
{
    const part *p = find_part(s, "world");
    size_t at = 0;
    while (memcmp(p->bytes + at, from, size) != 0)
        assert_true(++at + size <= p->size);
    memcpy(p->bytes + at, to, size);
    assert_refused(s, FW_ERROR_FORMAT, words);
    memcpy(p->bytes + at, from, size);
}

TEST(what_is_unknown_or_too_large_is_refused_by_name)
{
    shelf s = shelve(rich_smooth());
    REFUSED_AFTER(&s, "trees.density", "trees.destiny", "field \"trees.destiny\"");
    REFUSED_AFTER(&s, "clumping", "cl\xff\nping",
                  "species has the unknown or repeated field \"cl? ping\"");
    REFUSED_AFTER(&s, "cell_x", "cell_z", "repeated field \"cell_z\"");
    REFUSED_AFTER(&s, "generator\0\4\0\0\0\1", "generator\0\4\0\0\0\x63", "world.generator is 99");
    REFUSED_AFTER(&s, "width\0\4\0\0\0\x28\0", "width\0\4\0\0\0\1\x80", "the limit is 32768");
    REFUSED_AFTER(&s, "width\0\4\0\0\0\x28\0", "width\0\4\0\0\0\0\x80", "part heightmap.0 has");
    REFUSED_AFTER(&s, "model\0\4\0\0\0\1", "model\0\4\0\0\0\3", "model in species is 3");
    clear(&s);
    s = shelve(rich_blocks());
    REFUSED_AFTER(&s, "cross", "crass", "look in block_types is the unknown \"crass\"");
    clear(&s);
    s = shelve(rich_land());
    REFUSED_AFTER(&s, "cover", "clove", "materials has the unknown or repeated field \"clove\"");
    REFUSED_AFTER(&s, "width\0\4\0\0\0\3", "width\0\4\0\0\0\4", "part material2.texture.0 has");
    REFUSED_AFTER(&s, "size_y\0\4\0\0\0\3", "size_y\0\4\0\0\0\2", "outside its size");
    REFUSED_AFTER(&s, "generator\0\4\0\0\0\2", "generator\0\4\0\0\0\1", "no table of biomes");
    clear(&s);
}

TEST(the_tables_come_back_with_their_data_and_with_unset_fields_unset)
{
    const fw_world_desc desc = rich_land();
    shelf s = shelve(desc);
    fw_world *world;
    assert_ok(load(&s, NULL, &world, NULL, NULL));
    clear(&s);
    const fw_land_desc *land = &fw_world_description(world)->land;
    assert_memory_equal(land->materials[1].texture.rgba, desc.land.materials[1].texture.rgba, 24);
    assert_true(land->materials[0].texture_size == 0 && land->materials[1].color[3] == 0);
    assert_true(land->biomes->temperature.enabled && !land->biomes->woods.enabled);
    assert_string_equal(land->biomes->species, "birch 2, pine");
    assert_null(land->biomes->soil);
    const fw_voxels *voxels = land->structures->voxels;
    assert_true(voxels->count == 4 && voxels->voxels[2].color == 200);
    assert_memory_equal(voxels->palette, desc.land.structures->voxels->palette,
                        sizeof voxels->palette);
    fw_world_destroy(world);
}

/* Whatever is accepted must work, and be good to store. */
static bool survives(shelf *s)
{
    heap h = {0};
    fw_world *world;
    fw_error error;
    const fw_result result =
        load(s, &(fw_world_desc){.allocator = heap_allocator(&h)}, &world, NULL, &error);
    /* A query under generator 2 would solve a continent in each of many worlds. */
    if (result == FW_OK && fw_world_description(world)->generator == 1) {
        hash_trees(world, 8);
        fw_hit hit;
        assert_ok(fw_world_ray(world, &(fw_ray){{1, 400, 2}, {0.1, -1, 0}, .max_distance = 500},
                               &hit, NULL));
    } else if (result != FW_OK) {
        assert_int_equal(result, FW_ERROR_FORMAT);
        assert_null(world);
    }
    fw_world_destroy(world);
    assert_int_equal(h.blocks, 0);
    return result == FW_OK;
}

TEST(every_truncation_is_refused)
{
    shelf shelves[] = {shelve(rich_smooth()), shelve(rich_blocks()), shelve(shaped_blocks()),
                       shelve(rich_land())};
    for (shelf *s = shelves; s < shelves + COUNT(shelves); s++) {
        for (part *p = s->parts; p < s->parts + s->count; p++) {
            const size_t size = p->size;
            for (p->size = 0; p->size < size; p->size++)
                assert_false(survives(s));
        }
        assert_true(survives(s));
        clear(s);
    }
}

TEST(changed_bytes_give_an_error_or_a_world)
{
    shelf shelves[] = {shelve(rich_smooth()), shelve(rich_blocks()), shelve(shaped_blocks()),
                       shelve(rich_land())};
    uint64_t seed = 1;
    for (shelf *s = shelves; s < shelves + COUNT(shelves); s++) {
        enum { ROUNDS = 1500 };
        int accepted = 0;
        for (size_t round = 0; round < ROUNDS; round++) {
            const part *p = round % 3 ? find_part(s, "world") : &s->parts[round / 3 % s->count];
            uint8_t *byte = &p->bytes[(size_t)random_between(&seed, 0, (double)p->size)];
            const uint8_t before = *byte;
            *byte ^= (uint8_t)(round % 2 ? (int)random_between(&seed, 1, 256)
                                         : 1 << (int)random_between(&seed, 0, 8));
            accepted += survives(s);
            *byte = before;
        }
        assert_in_range(accepted, ROUNDS / 20, ROUNDS / 2);
        clear(s);
    }
}

TEST(each_failing_allocation_or_write_is_reported_and_leaks_nothing)
{
    fw_world_desc descs[] = {rich_smooth(), rich_blocks(), shaped_blocks(), rich_land()};
    for (fw_world_desc *desc = descs; desc < descs + COUNT(descs); desc++) {
        heap h = {0};
        desc->allocator = heap_allocator(&h);
        fw_world *world = make_world(*desc);
        const long blocks = h.blocks;
        shelf s = {0};
        fw_error error;
        fw_result result = FW_ERROR_FILE;
        for (s.room = 1; result != FW_OK; s.room++) {
            clear(&s);
            result = store(world, NULL, &s, &error);
            assert_true(result == FW_OK || result == FW_ERROR_FILE);
            assert_string_equal(error.message, "the shelf is full");
        }
        for (long n = 1; n == 1 || result != FW_OK; n++) {
            clear(&s);
            h.failing_call = h.calls + n;
            result = store(world, NULL, &s, &error);
            assert_int_equal(result, h.calls < h.failing_call ? FW_OK : FW_ERROR_OUT_OF_MEMORY);
            assert_int_equal(h.blocks, blocks);
        }
        fw_world_destroy(world);
        for (long n = 1; n == 1 || result != FW_OK; n++) {
            h.failing_call = h.calls + n;
            result = load(&s, desc, &world, NULL, &error);
            assert_int_equal(result, h.calls < h.failing_call ? FW_OK : FW_ERROR_OUT_OF_MEMORY);
            fw_world_destroy(world);
            assert_int_equal(h.blocks, 0);
        }
        clear(&s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_generated_world_is_one_part),
        cmocka_unit_test(what_is_solid_of_a_species_comes_back),
        cmocka_unit_test(every_feature_comes_back_and_shared_shapes_are_stored_once),
        cmocka_unit_test(aliases_and_the_place_on_earth_come_back),
        cmocka_unit_test(long_arrays_are_cut_into_slices),
        cmocka_unit_test(defaults_beyond_the_range_of_their_keys_come_back),
        cmocka_unit_test(a_world_made_with_a_callback_needs_it_again),
        cmocka_unit_test(the_bytes_of_version_1_are_pinned),
        cmocka_unit_test(what_is_unknown_or_too_large_is_refused_by_name),
        cmocka_unit_test(the_tables_come_back_with_their_data_and_with_unset_fields_unset),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(changed_bytes_give_an_error_or_a_world),
        cmocka_unit_test(each_failing_allocation_or_write_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
