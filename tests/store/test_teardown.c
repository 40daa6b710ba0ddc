/* Destroying worlds, saves, clients and their users in the wrong order. */
#include "store/support.h"

#include "net/fake_network.h"

#include <stdio.h>

static const fw_block_place near_place = {3, 40, 3}, far_place = {90000, 40, 3};

typedef enum step { WORLD, VIEW, COLLIDER, SERVER, SAVE, STEPS } step;

typedef struct scene {
    heap heap;
    fw_world *world;
    fw_view *view;
    fw_collider *collider;
    network *network;
    fw_save *save;
} scene;

static fw_world_desc watched_meadow(heap *h)
{
    fw_world_desc desc = meadow(FW_GROUND_BLOCKS);
    desc.allocator = heap_allocator(h);
    desc.logger = listener();
    return desc;
}

static fw_result update_view(fw_view *view, fw_error *error)
{
    const fw_camera camera = camera_at(0, 45, 0, 0, 0);
    const fw_changes *changes = NULL;
    const fw_result result = fw_view_update(view, &camera, 0.01, &changes, error);
    assert_non_null(changes);
    return result;
}

static fw_view *make_view(const fw_world *world)
{
    fw_view *view;
    assert_ok(fw_view_create(world, &(fw_view_desc){.distance = 64}, &view, NULL));
    assert_ok(update_view(view, NULL));
    return view;
}

static void add_users(scene *s)
{
    s->view = make_view(s->world);
    assert_ok(fw_collider_create(s->world, NULL, &s->collider, NULL));
    s->network = network_open(s->world, (fw_server_desc){0});
    s->network->world = NULL; /* so that closing the network leaves it */
}

static bool has_users(const scene *s)
{
    return s->view || s->collider || s->network;
}

static void take_step(scene *s, step which)
{
    if (which == WORLD) {
        fw_world_destroy(s->world);
    } else if (which == VIEW) {
        fw_view_destroy(s->view);
        s->view = NULL;
    } else if (which == COLLIDER) {
        fw_collider_destroy(s->collider);
        s->collider = NULL;
    } else if (which == SERVER) {
        network_close(s->network);
        s->network = NULL;
    } else {
        fw_save_close(s->save);
        s->save = NULL;
    }
}

/* Uses whatever is left. `closer` is the function that has closed the world, or NULL. */
static void use_the_rest(const scene *s, const char *closer)
{
    fw_error error = {""};
    if (s->view) {
        assert_int_equal(update_view(s->view, &error), closer ? FW_ERROR_INVALID_ARGUMENT : FW_OK);
        assert_true(!closer || strstr(error.message, closer));
    }
    if (s->collider) {
        const fw_vec3 low = {far_place.x, 39, 2}, high = {far_place.x + 1, 41, 4};
        (void)fw_collider_shapes(s->collider, low, high, &(fw_shape_visitor){0}, NULL);
    }
    if (s->network)
        network_run(s->network, 2);
}

/* Fills in order number `n` of the first `count` steps. False if there are not that many orders. */
static bool nth_order(int n, int count, step *order)
{
    for (int i = 0; i < count; n /= ++i) {
        order[i] = order[n % (i + 1)];
        order[n % (i + 1)] = (step)i;
    }
    return n == 0;
}

TEST(a_world_and_its_users_can_be_destroyed_in_any_order)
{
    step order[STEPS] = {0};
    int n = 0;
    for (; nth_order(n, SAVE, order); n++) {
        scene s = {0};
        s.world = make_world(watched_meadow(&s.heap));
        add_users(&s);
        const char *closer = NULL;
        for (int i = 0; i < SAVE; i++) {
            const bool too_early = order[i] == WORLD && has_users(&s);
            closer = order[i] == WORLD ? "fw_world_destroy" : closer;
            (void)listener();
            take_step(&s, order[i]);
            assert_int_equal(strstr(heard(), "destroy those first") != NULL, too_early);
            use_the_rest(&s, closer);
        }
        assert_int_equal(s.heap.blocks, 0);
    }
    assert_int_equal(n, 24);
}

TEST(a_save_its_world_and_their_users_can_be_destroyed_in_any_order)
{
    const fw_world_desc plain = meadow(FW_GROUND_BLOCKS);
    fw_save *first = create_save(PATH, plain);
    assert_ok(set_block(fw_save_world(first), far_place, 1));
    commit(first);
    fw_save_close(first);

    step order[STEPS] = {0};
    int n = 0;
    for (; nth_order(n, STEPS, order); n++) {
        scene s = {0};
        const fw_world_desc desc = watched_meadow(&s.heap);
        s.save = open_save(PATH, (fw_save_desc){.world = &desc});
        s.world = fw_save_world(s.save);
        add_users(&s);
        const uint16_t block = (uint16_t)(1 + n % 3);
        assert_ok(set_block(s.world, near_place, block));

        /* If the world comes last, its memory is gone, and no function may be given its address. */
        for (int i = 0; i < STEPS - (order[STEPS - 1] == WORLD); i++) {
            const bool too_early = order[i] == SAVE && has_users(&s);
            if (order[i] == SAVE)
                assert_ok(fw_save_commit(s.save, NULL, NULL));
            (void)listener();
            take_step(&s, order[i]);
            assert_int_equal(strstr(heard(), "destroy those first") != NULL, too_early);
            assert_int_equal(strstr(heard(), "was ignored") != NULL, order[i] == WORLD);
            use_the_rest(&s, s.save ? NULL : "fw_save_close");
            if (order[i] != SAVE)
                continue;
            fw_save *again = open_save(PATH, (fw_save_desc){.world = &plain}); /* it is unlocked */
            assert_int_equal(fw_world_block(fw_save_world(again), near_place), block);
            assert_int_equal(fw_world_block(fw_save_world(again), far_place), 1);
            fw_save_close(again);
        }
        assert_int_equal(s.heap.blocks, 0);
    }
    assert_int_equal(n, 120);
}

TEST(a_server_whose_save_was_closed_sends_its_players_away)
{
    fw_save *save = create_save(PATH "2", lowland(FW_GROUND_BLOCKS));
    fw_world *world = fw_save_world(save);
    network *w = network_open(world, (fw_server_desc){0});
    w->world = NULL;
    const endpoint *s = network_join(w, (fw_client_desc){0});
    assert_ok(s->result);
    fw_save_close(save);
    network_run(w, 10);
    assert_int_not_equal(s->result, FW_OK);
    assert_non_null(strstr(w->log, "the server has stopped"));

    fw_view *view;
    fw_collider *collider;
    fw_server *server;
    assert_int_equal(fw_view_create(world, NULL, &view, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fw_collider_create(world, NULL, &collider, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fw_server_create(world, NULL, &server, NULL), FW_ERROR_INVALID_ARGUMENT);
    network_close(w);
}

TEST(a_client_its_world_and_its_view_can_be_destroyed_in_any_order)
{
    for (int view_first = 0; view_first < 2; view_first++) {
        heap h = {0};
        network *w = network_open(make_world(lowland(FW_GROUND_BLOCKS)), (fw_server_desc){0});
        endpoint *s = network_join(
            w, (fw_client_desc){.allocator = heap_allocator(&h), .logger = listener()});
        assert_ok(s->result);
        fw_view *view = make_view(world_of(s));
        fw_world_destroy((fw_world *)world_of(s));
        assert_non_null(strstr(heard(), "fw_client_destroy() destroys this world"));
        network_run(w, 5);
        assert_ok(s->result);
        assert_ok(update_view(view, NULL));

        if (view_first)
            fw_view_destroy(view);
        network_close(w);
        assert_int_equal(strstr(heard(), "destroy those first") != NULL, !view_first);
        if (!view_first) {
            assert_int_equal(update_view(view, NULL), FW_ERROR_INVALID_ARGUMENT);
            fw_view_destroy(view);
        }
        assert_int_equal(h.blocks, 0);
    }
}

TEST(a_closed_save_gives_errors_for_as_long_as_its_server_can_reach_it)
{
    fw_save *save = create_save(PATH "3", lowland(FW_GROUND_BLOCKS));
    fw_roster *roster;
    assert_ok(fw_roster_create(&(fw_roster_desc){.storage = fw_save_storage(save)}, &roster, NULL));
    network *w = network_open(fw_save_world(save), (fw_server_desc){.roster = roster});
    w->world = NULL;
    assert_ok(network_join(w, (fw_client_desc){0})->result);
    fw_save_close(save);
    fw_save_close(save);
    fw_error error;
    assert_int_equal(fw_save_put(save, "p0", "gone", 4, &error), FW_ERROR_INVALID_ARGUMENT);
    assert_non_null(strstr(error.message, "was closed"));
    assert_int_equal(fw_save_commit(save, NULL, NULL), FW_ERROR_INVALID_ARGUMENT);
    network_close(w);
    fw_roster_destroy(roster);
}

TEST(a_null_save_is_an_error)
{
    fw_error error;
    fw_save *save;
    size_t size;
    bool whole = true;
    const fw_result results[] = {fw_save_create(PATH, NULL, NULL, &save, NULL),
                                 fw_save_commit(NULL, NULL, NULL),
                                 fw_save_wait(NULL, NULL),
                                 fw_save_poll(NULL, &(fw_save_status){0}, NULL),
                                 fw_save_copy(NULL, PATH, NULL),
                                 fw_save_rescue(NULL, PATH, &whole, NULL),
                                 fw_save_put(NULL, "a", "b", 1, NULL),
                                 fw_save_get(NULL, "a", NULL, 0, &size, NULL),
                                 fw_save_keys(NULL, "", NULL, NULL, &error)};
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        assert_int_equal(results[i], FW_ERROR_INVALID_ARGUMENT);
    assert_string_equal(error.message, "the save is NULL");
    assert_false(whole);
    assert_null(fw_save_world(NULL));
    assert_null(fw_save_view_description(NULL));
    fw_save_close(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_and_its_users_can_be_destroyed_in_any_order),
        cmocka_unit_test(a_save_its_world_and_their_users_can_be_destroyed_in_any_order),
        cmocka_unit_test(a_server_whose_save_was_closed_sends_its_players_away),
        cmocka_unit_test(a_client_its_world_and_its_view_can_be_destroyed_in_any_order),
        cmocka_unit_test(a_closed_save_gives_errors_for_as_long_as_its_server_can_reach_it),
        cmocka_unit_test(a_null_save_is_an_error),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
