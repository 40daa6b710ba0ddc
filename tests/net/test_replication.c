/* Clients' records against the server's, word for word, while those come and go from its save. */
#include "net/fake_network.h"
#include "support/painting.h"

#include "io/fixture.h"
#include "net/server/server.h"

#include <farwood/save.h>

enum { CLIENTS = 3, SPREAD = 700, RADIUS = 8 /* records */ };

typedef struct pair {
    const fw_world *original, *copy;
    fwi_record_key centre;
    int shared;
} pair;

static bool is_due(const pair *p, fwi_record_key key)
{
    return key.level < fwi_content_levels(key) &&
           abs(key.x - (p->centre.x >> key.level)) <= RADIUS &&
           abs(key.y - (p->centre.y >> key.level)) <= RADIUS &&
           abs(key.z - (p->centre.z >> key.level)) <= RADIUS;
}

static void compare_below(pair *p, fwi_record_key key)
{
    fwi_record ours, theirs;
    (void)fwi_replication_read(p->original, key, &ours);
    (void)fwi_replication_read(p->copy, key, &theirs);
    const uint32_t count = fwi_words_count(theirs.words);
    if (count > 0 || is_due(p, key))
        assert_int_equal(count, fwi_words_count(ours.words));
    if (count > 0)
        assert_memory_equal(theirs.words->at, ours.words->at, count * sizeof(uint64_t));
    p->shared += count > 0;
    fwi_words_release(&fw_world_description(p->original)->allocator, ours.words);
    fwi_words_release(&fw_world_description(p->copy)->allocator, theirs.words);
    for (int i = 0; i < 8; i++)
        if ((ours.children | theirs.children) >> i & 1)
            compare_below(p, fwi_key_child(key, i));
}

static void assert_replicated(const network *w, const endpoint *s)
{
    assert_ok(s->result);
    pair p = {.original = w->world, .copy = world_of(s)};
    const fw_vec3 at = player_on_server(w, s).mover.position;
    fwi_replication_begin(p.original);
    fwi_replication_begin(p.copy);
    for (fwi_record_kind kind = 0; kind < FWI_RECORD_KINDS; kind++) {
        p.centre = fwi_replication_key_at(w->world, kind, at);
        compare_below(&p, fwi_key_top(kind));
    }
    fwi_replication_end(p.copy);
    fwi_replication_end(p.original);
    assert_true(p.shared > 100);
}

static void scatter_edits(fw_world *world, uint64_t *dice, int count)
{
    for (; count > 0; count--) {
        const double x = random_between(dice, -SPREAD, SPREAD);
        const double z = random_between(dice, -SPREAD, SPREAD);
        const fw_block_place place = {(int32_t)x, (int32_t)random_between(dice, -500, -20),
                                      (int32_t)z};
        if (count % 50 == 0)
            assert_ok(plant(world, (fw_plant_edit){.x = x, .z = z}, NULL));
        else if (fw_world_description(world)->ground == FW_GROUND_BLOCKS)
            assert_ok(set_block(world, place, FW_AIR));
        else
            assert_ok(raise_ground(world, x, z, 9, 0.1));
    }
}

static void roam(network *w, const endpoint *s, uint64_t *dice)
{
    const double x = random_between(dice, -SPREAD, SPREAD) / 2;
    const double z = random_between(dice, -SPREAD, SPREAD) / 2;
    const fw_mover there = {.position = {x, fw_world_height(w->world, x, z), z}};
    if (random_between(dice, 0, 1) < 0.1)
        assert_ok(fw_server_move(w->server, self_of(s)->id, &there, NULL));
    const fw_vec3 at = self_of(s)->mover.position;
    (void)fw_client_edit(s->client, &(fw_edit){FW_EDIT_PLANT, .plant = {.x = at.x + 3, .z = at.z}},
                         NULL, NULL);
}

TEST(clients_that_roam_and_stall_end_up_with_the_servers_records)
{
    for (fw_ground ground = 0; ground <= FW_GROUND_BLOCKS; ground++) {
        fw_world_desc desc = meadow(ground);
        desc.edit_mb = 1;
        fw_world *world = make_world(desc);
        fw_save *save;
        assert_ok(fw_save_create(ground ? "blocks.farwood" : "smooth.farwood", world,
                                 &(fw_save_desc){.no_threads = true}, &save, NULL));
        uint64_t dice = 1;
        scatter_edits(world, &dice, 8000);
        network *w = network_open(world, (fw_server_desc){.edit_rate = 1});
        w->lag = 0.1;
        w->loss = 0.1;
        for (int i = 0; i < CLIENTS; i++)
            network_join(w, (fw_client_desc){.edit_distance = 32 * RADIUS});
        for (int n = 0; n < 150; n++) {
            scatter_edits(world, &dice, n % 60 == 30 ? 3000 : 5);
            if (n % 7 == 0)
                assert_ok(fw_world_undo(world, NULL));
            if (n % 20 == 0)
                assert_ok(fw_save_commit(save, NULL, NULL));
            w->endpoints->frozen = n > 20 && n < 120;
            roam(w, &w->endpoints[n % CLIENTS], &dice);
            network_run(w, 1);
        }
        network_run(w, 8 * FW_TICK_RATE);
        assert_true(fw_world_edit_statistics(world).loads > 100);
        for (int i = 0; i < CLIENTS; i++)
            assert_replicated(w, &w->endpoints[i]);
        w->world = NULL; /* it is the save's */
        network_close(w);
        fw_save_close(save);
    }
}

static size_t held_by(const network *w, const endpoint *s)
{
    return fwi_held_count(&w->server->sessions.by_peer[s->peer]->records.held);
}

/* Undoing an edit empties its records, and the next commit removes them from the world. */
TEST(records_that_vanish_are_forgotten_and_arrive_again_when_they_come_back)
{
    for (fw_ground ground = 0; ground <= FW_GROUND_BLOCKS; ground++) {
        fw_world *world = make_world(meadow(ground));
        fw_save *save;
        assert_ok(fw_save_create(ground ? "gone-blocks.farwood" : "gone-smooth.farwood", world,
                                 &(fw_save_desc){.no_threads = true}, &save, NULL));
        network *w = network_open(world, (fw_server_desc){0});
        const endpoint *s = network_join(w, (fw_client_desc){0});
        uint64_t dice = 2;
        scatter_edits(world, &dice, 1000);
        for (int round = 0; round < 8; round++) { /* a tick may fall between any two steps */
            network_run(w, 10);
            assert_replicated(w, s);
            while (fw_world_undo(world, NULL) == FW_OK)
                continue;
            network_run(w, round & 1);
            assert_ok(fw_save_commit(save, NULL, NULL));
            if (round & 2) {
                network_run(w, 10);
                assert_true(held_by(w, s) <= 3); /* the top of each kind has no parent to drop it */
                assert_true(fw_world_edit_statistics(world_of(s)).resident_bytes < 1000);
            }
            while (round & 4 && fw_world_redo(world, NULL) == FW_OK)
                continue;
            scatter_edits(world, &dice, round & 4 ? 0 : 1000);
        }
        network_run(w, 10);
        assert_replicated(w, s);
        w->world = NULL; /* it is the save's */
        network_close(w);
        fw_save_close(save);
    }
}

TEST(a_client_with_its_own_description_gets_the_servers_placeholders)
{
    const fw_species_desc species[] = {{.name = "oak"}, {.name = "elm", .unscattered = true}};
    const fw_block_desc types[] = {{.name = "lead"}, {.name = "tin"}, {.name = "zinc"}};
    fw_world_desc with = meadow(FW_GROUND_BLOCKS);
    with.trees.species = species;
    with.trees.species_count = 2;
    with.blocks.types = types;
    with.blocks.type_count = 3;
    fw_world_desc without = with;
    without.trees.species_count = without.blocks.type_count = 1;

    fw_world *world = make_world(with);
    const fw_block_place tin = {3, 20, 0}, zinc = {4, 20, 0};
    uint64_t elm;
    assert_ok(set_block(world, tin, block_named(world, "tin")));
    assert_ok(set_block(world, zinc, block_named(world, "zinc")));
    assert_ok(plant(world, (fw_plant_edit){"elm", .x = 20, .z = 20}, &elm));
    fw_save *save;
    assert_ok(fw_save_create("gone.farwood", world, NULL, &save, NULL));
    assert_ok(fw_save_commit(save, NULL, NULL));
    fw_save_close(save);
    assert_ok(fw_save_open("gone.farwood", &(fw_save_desc){.world = &without, .replace = true},
                           &save, NULL));

    world = fw_save_world(save);
    network *w =
        network_open(world, (fw_server_desc){.hooks = {.admit = start_at_origin, .user = world}});
    for (int own = 0; own < 2; own++) {
        const endpoint *s = network_join(w, (fw_client_desc){.world = own ? &without : NULL});
        assert_ok(s->result);
        network_run(w, 60);
        assert_int_equal(fw_world_block(world_of(s), tin), block_named(world_of(s), "tin"));
        assert_int_equal(fw_world_block(world_of(s), zinc), block_named(world_of(s), "zinc"));
        fw_tree tree;
        assert_ok(fw_world_tree(world_of(s), elm, &tree, NULL));
        assert_string_equal(tree.species, "elm");
    }
    without.seed++;
    assert_contains(network_join(w, (fw_client_desc){.world = &without})->error.message,
                    "the worlds differ");
    w->world = NULL; /* it is the save's */
    network_close(w);
    fw_save_close(save);
}

TEST(paint_keeps_its_materials_on_clients_that_number_them_otherwise)
{
    const fw_material_desc rows[] = {{"tar", .color = {9, 9, 9, 255}},
                                     {"moss", .color = {0, 99, 0, 255}},
                                     {"chalk", .color = {250, 250, 250, 255}}};
    fw_world_desc with = meadow(FW_GROUND_SMOOTH), without = with, other = with;
    with.land = (fw_land_desc){rows, .material_count = 2};
    without.land = (fw_land_desc){rows + 1, .material_count = 1};
    other.land = (fw_land_desc){(fw_material_desc[]){rows[2], rows[1]}, .material_count = 2};
    fw_world *world = make_world(with);
    assert_ok(paint_line(world, "tar", 3, -30, 5, 30, 5));
    assert_ok(paint_line(world, "moss", 3, -30, 9, 30, 9));
    fw_save *save;
    assert_ok(fw_save_create("paint.farwood", world, NULL, &save, NULL));
    assert_ok(fw_save_commit(save, NULL, NULL));
    fw_save_close(save);
    assert_ok(fw_save_open("paint.farwood", &(fw_save_desc){.world = &without, .replace = true},
                           &save, NULL));

    world = fw_save_world(save);
    network *w =
        network_open(world, (fw_server_desc){.hooks = {.admit = start_at_origin, .user = world}});
    for (int own = 0; own < 2; own++) {
        const endpoint *s = network_join(w, (fw_client_desc){.world = own ? &other : NULL});
        assert_ok(s->result);
        const fw_map_point at = {own ? 3 : -3, 0};
        assert_ok(fw_client_edit(
            s->client, &(fw_edit){FW_EDIT_PAINT, .paint = {"moss", &at, 1, 2, 0}}, NULL, NULL));
        network_run(w, 60);
        assert_string_equal(fw_world_material(world, at.x, at.z), "moss");
        assert_string_equal(fw_world_material(world_of(s), -3, 0), "moss");
        assert_string_equal(fw_world_material(world_of(s), 20, 5), "tar");
        assert_string_equal(fw_world_material(world_of(s), 20, 9), "moss");
    }
    w->world = NULL; /* it is the save's */
    network_close(w);
    fw_save_close(save);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clients_that_roam_and_stall_end_up_with_the_servers_records),
        cmocka_unit_test(records_that_vanish_are_forgotten_and_arrive_again_when_they_come_back),
        cmocka_unit_test(a_client_with_its_own_description_gets_the_servers_placeholders),
        cmocka_unit_test(paint_keeps_its_materials_on_clients_that_number_them_otherwise),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
