/* Entities in a server's storage: through restarts, crashes, copies and damage. */
#include "net/entity_support.h"

#include "io/fixture.h"

#include <stdio.h>

static fw_save *save;
static const fw_save_desc unthreaded = {.no_threads = true};

static network *serve_field(void)
{
    (void)remove("e.farwood");
    fw_world *world = open_field(FW_GROUND_SMOOTH);
    assert_ok(fw_save_create("e.farwood", world, &unthreaded, &save, NULL));
    network *w = network_open(world, (fw_server_desc){.storage = fw_save_storage(save)});
    w->rejoins = true;
    assert_ok(network_join(w, (fw_client_desc){0})->result);
    return w;
}

static void stop_serving(network *w)
{
    network_kill_server(w);
    fw_save_close(save);
    w->world = NULL;
}

/* The player is back once this returns. */
static void serve_again(network *w, const char *path)
{
    assert_ok(fw_save_open(path, &unthreaded, &save, NULL));
    network_restart(w, fw_save_world(save), (fw_server_desc){.storage = fw_save_storage(save)});
    network_run(w, 2);
    for (int tick = 0; tick < 300 && !stats_of(w->endpoints).playing; tick++)
        network_run(w, 1);
    assert_true(stats_of(w->endpoints).playing);
}

static void close_all(network *w)
{
    stop_serving(w);
    network_close(w);
}

/* The copy is what a crash would leave now. */
static void crash(network *w)
{
    (void)remove("crashed.farwood");
    assert_ok(fw_save_copy(save, "crashed.farwood", NULL));
    stop_serving(w);
    assert_int_equal(rename("crashed.farwood", "e.farwood"), 0);
    serve_again(w, "e.farwood");
}

static fw_entity_id add_chest(const network *w, double x, double z)
{
    return add_entity(w, (fw_entity_desc){.entity = {.kind = 9,
                                                     .position = {x, 20, z},
                                                     .yaw = 12.5,
                                                     .data = "oak",
                                                     .size = 4,
                                                     .private_data = "gold",
                                                     .private_size = 5},
                                          .size = {1, 1, 2},
                                          .solid = true,
                                          .saved = true});
}

static void assert_chest(const network *w, fw_entity_id id, double x, double z)
{
    const fw_entity chest = on_server(w, id);
    assert_true(chest.kind == 9 && chest.position.x == x && chest.position.z == z &&
                chest.yaw == 12.5);
    assert_string_equal(chest.data, "oak");
    assert_string_equal(chest.private_data, "gold");
    fw_hit hit;
    assert_ok(fw_world_ray(w->world, &(fw_ray){{x, 30, z}, .direction.y = -1}, &hit, NULL));
    assert_int_equal(hit.kind, FW_HIT_PROP);
}

TEST(saved_entities_wake_after_a_restart_when_a_player_comes)
{
    network *w = serve_field();
    const fw_entity_id near = add_chest(w, -3.25, 4), far = add_chest(w, 5000, -7000);
    const fw_entity_id removed = add_chest(w, 9, 9), unsaved = add_mover(w, 3, 3);
    fw_entity_desc desc = {.entity.position = on_ground(w, 0, 20),
                           .motion = FW_ENTITY_MOVER,
                           .mover.speed = 2,
                           .saved = true};
    const fw_entity_id sent = add_entity(w, desc);
    assert_ok(fw_server_send_entity(w->server, sent, on_ground(w, 12, 20), NULL));
    desc.entity.position = on_ground(w, 900, 0);
    desc.never_sleeps = true;
    const fw_entity_id roamer = add_entity(w, desc);
    steer(w, roamer, 1, 0);
    network_run(w, 45);
    assert_true(fw_server_remove_entity(w->server, removed));
    const double roamed = on_server(w, roamer).position.x;
    stop_serving(w);

    serve_again(w, "e.farwood");
    assert_int_equal(count_events(w, FW_EVENT_ENTITY_WOKE, NULL), 3);
    assert_int_equal(fw_server_statistics(w->server).entities, 3);
    assert_chest(w, near, -3.25, 4);
    network_run(w, 200);
    assert_non_null(on_client(w->endpoints, near));
    assert_int_equal(on_server(w, sent).journey, FW_JOURNEY_ARRIVED);
    assert_true(on_server(w, roamer).position.x > roamed + 13);
    assert_near(on_server(w, roamer).velocity.x, 2, 1e-6);

    /* A new entity in a square that was never loaded must not replace what is stored there. */
    const fw_entity_id added = add_chest(w, 5003, -7000);
    assert_true(added > roamer && added > unsaved);
    stop_serving(w);
    serve_again(w, "e.farwood");
    put_player(w, w->endpoints, on_ground(w, 5000, -6900));
    network_run(w, 2);
    assert_chest(w, far, 5000, -7000);
    assert_chest(w, added, 5003, -7000);
    close_all(w);
}

TEST(a_crash_loses_no_walker_doubles_none_and_repeats_no_id)
{
    enum { HERD = 60 };
    network *w = serve_field();
    uint64_t dice = 1;
    fw_entity_id ids[HERD], newest = 0;
    for (size_t i = 0; i < HERD; i++) {
        ids[i] = add_entity(w, (fw_entity_desc){.entity.position = on_ground(w, (double)i - 30, 30),
                                                .motion = FW_ENTITY_MOVER,
                                                .saved = true});
    }
    for (int round = 0; round < 5; round++) {
        for (size_t i = 0; i < HERD; i++)
            steer(w, ids[i], random_between(&dice, -1, 1), random_between(&dice, -1, 1));
        for (size_t tick = 20 + random_below(&dice, 30); tick > 0; tick--, network_run(w, 1))
            (void)count_events(w, FW_EVENT_ENTITY_WOKE, NULL);
        assert_true(fw_server_remove_entity(w->server, newest = add_mover(w, 0, 0)));
        crash(w);
        assert_int_equal(fw_server_statistics(w->server).entities, HERD);
        const fw_entity_id next = add_mover(w, 0, 0);
        assert_true(next > newest && fw_server_remove_entity(w->server, next));
    }
    for (size_t i = 0; i < HERD; i++)
        assert_true(fw_server_remove_entity(w->server, ids[i]));
    stop_serving(w);
    serve_again(w, "e.farwood");
    assert_int_equal(fw_server_statistics(w->server).entities, 0);
    close_all(w);
}

TEST(an_entity_and_an_edit_are_in_one_commit)
{
    network *w = serve_field();
    int kept = 0;
    for (int round = 0; round < 9; round++) {
        const double x = 10.0 * round - 40, before = fw_world_height(w->world, x, 50);
        assert_ok(
            fw_world_edit(w->world, &(fw_edit){FW_EDIT_RAISE, .raise = {x, 50, 3, 1}}, 1, NULL));
        const fw_entity_id id = add_chest(w, x, 50);
        network_run(w, round);
        crash(w);
        const bool is_there = fw_server_entity(w->server, id, NULL);
        assert_int_equal(is_there, fw_world_height(w->world, x, 50) > before + 0.5);
        kept += is_there;
    }
    assert_in_range(kept, 1, 8);
    close_all(w);
}

TEST(damage_to_one_entity_loses_no_other)
{
    network *w = serve_field();
    const fw_entity_id ids[] = {add_chest(w, 3, 3), add_chest(w, 6, 3), add_chest(w, 9, 3),
                                add_chest(w, 40, 3)};
    stop_serving(w);
    for (size_t at = 0; at < 4; at++) {
        static const char key[] = "farwood.entities.0.0";
        static uint8_t sound[999], bytes[999];
        static size_t size;
        assert_ok(fw_save_open("e.farwood", &unthreaded, &save, NULL));
        if (at == 0)
            assert_ok(fw_save_get(save, key, sound, sizeof sound, &size, NULL));
        memcpy(bytes, sound, size);
        bytes[size / 3 + (size_t[]){0, 2, 5, 30}[at]] ^= 0x10; /* mark, size, checksum, fields */
        assert_ok(fw_save_put(save, key, bytes, size, NULL));
        assert_ok(fw_save_commit(save, NULL, NULL));
        fw_save_close(save);
        *w->log = 0;
        serve_again(w, "e.farwood");
        assert_contains(w->log, key);
        for (size_t i = 0; i < COUNT(ids); i++)
            assert_int_equal(fw_server_entity(w->server, ids[i], NULL), i != 1);
        stop_serving(w);
    }
    network_close(w);
}

static bool reads_fail;

static fw_result get_unless_failing(void *user, const char *key, void *out_bytes, size_t capacity,
                                    size_t *out_size, fw_error *error)
{
    if (!reads_fail || !strstr(key, "entities"))
        return fw_save_get(user, key, out_bytes, capacity, out_size, error);
    (void)snprintf(error->message, sizeof error->message, "the disk is away");
    return FW_ERROR_FILE;
}

TEST(a_square_that_cannot_be_read_for_a_while_is_not_written_over)
{
    network *w = serve_field();
    const fw_entity_id old = add_chest(w, 900, 3);
    stop_serving(w);
    assert_ok(fw_save_open("e.farwood", &unthreaded, &save, NULL));
    fw_server_desc desc = {.storage = fw_save_storage(save)};
    desc.storage.get = get_unless_failing;
    network_restart(w, fw_save_world(save), desc);
    reads_fail = true;
    const fw_entity_id added = add_chest(w, 903, 3);
    fw_error error;
    assert_int_equal(fw_server_commit(w->server, &error), FW_ERROR_FILE);
    assert_contains(error.message, "the disk is away");
    reads_fail = false;
    stop_serving(w);
    serve_again(w, "e.farwood");
    put_player(w, w->endpoints, on_ground(w, 900, 0));
    network_run(w, 2);
    assert_chest(w, old, 900, 3);
    assert_chest(w, added, 903, 3);
    close_all(w);
}

TEST(a_check_passes_them_and_a_repair_keeps_them)
{
    network *w = serve_field();
    const fw_entity_id id = add_chest(w, -3, -4);
    stop_serving(w);
    fw_save_report report;
    assert_ok(fw_save_check("e.farwood", NULL, &report, NULL));
    assert_int_equal(report.problems, 0);
    assert_ok(fw_save_repair("e.farwood", "repaired.farwood", NULL, &report, NULL));
    serve_again(w, "repaired.farwood");
    assert_chest(w, id, -3, -4);
    close_all(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_entities_wake_after_a_restart_when_a_player_comes),
        cmocka_unit_test(a_crash_loses_no_walker_doubles_none_and_repeats_no_id),
        cmocka_unit_test(an_entity_and_an_edit_are_in_one_commit),
        cmocka_unit_test(damage_to_one_entity_loses_no_other),
        cmocka_unit_test(a_square_that_cannot_be_read_for_a_while_is_not_written_over),
        cmocka_unit_test(a_check_passes_them_and_a_repair_keeps_them),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
