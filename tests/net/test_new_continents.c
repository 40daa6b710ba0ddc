/* Neither a server's tick nor a client's update solves a continent, or waits for one. */
#include "net/entity_support.h"

#include "base/regions.h"
#include "base/thread.h"
#include "net/server/edit_rules.h"
#include "net/server/server.h"

#include <farwood/geography.h>

#include <time.h>

enum { LARGE_BLOCK = 200000, PATIENCE_MS = 60000 };

/* An allocator that stops other threads while it is shut, so a solve lasts as long as a test likes.
 */
typedef struct gate {
    pthread_t owner;
    atomic_bool is_shut;
} gate;

static void pause_briefly(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

static void *allocate_at_gate(void *user, size_t size)
{
    gate *g = user;
    if (size >= LARGE_BLOCK && !pthread_equal(pthread_self(), g->owner)) {
        /* If the owner waited for this solve, the gate opens at last, and the test fails. */
        for (int ms = 0; g->is_shut && ms < PATIENCE_MS; ms++)
            pause_briefly();
    }
    return malloc(size);
}

static void release_at_gate(void *user, void *block)
{
    (void)user;
    free(block);
}

static fw_allocator gate_allocator(gate *g)
{
    g->owner = pthread_self();
    return (fw_allocator){allocate_at_gate, release_at_gate, g};
}

static bool is_ready_at(const fw_world *world, fw_vec3 at, double reach)
{
    return fw_world_is_ready(world, fwi_square_around(at, reach));
}

static fw_vec3 unready_place(const fw_world *world, fw_vec3 from)
{
    while (is_ready_at(world, from, 0))
        from.x += 1000;
    return from;
}

static void run_until_ready(network *w, const fw_world *world, fw_vec3 at)
{
    for (int ms = 0; !is_ready_at(world, at, 4096); ms++) {
        assert_true(ms < PATIENCE_MS);
        pause_briefly();
        if (ms % 20 == 0)
            network_run(w, 1);
    }
}

static void teleport_among(fw_ground ground)
{
    gate on_server_side = {0}, on_client_side = {0};
    const fw_world_desc desc = {
        .generator = 2, .ground = ground, .allocator = gate_allocator(&on_server_side)};
    network *w = network_open(make_world(desc), (fw_server_desc){.sim = &(fw_sim_desc){0}});
    w->lag = 0.05;
    endpoint *s = network_join(w, (fw_client_desc){.allocator = gate_allocator(&on_client_side)});
    s->input.mover.move.x = 1;
    network_run(w, 20);

    const fw_vec3 far = unready_place(w->world, (fw_vec3){5e6, 6000, -3e6});
    on_server_side.is_shut = on_client_side.is_shut = true;
    const uint64_t corrections = stats_of(s).corrections;
    put_player(w, s, far);
    /* The client still takes itself to be at the spawn, so this edit arrives for the old place. */
    const fw_vec3 old = self_of(s)->mover.position;
    const fw_block_place under = {(int32_t)old.x, (int32_t)old.y - 5, (int32_t)old.z};
    const fw_edit edit = ground == FW_GROUND_BLOCKS
                             ? (fw_edit){FW_EDIT_SET, .set = {under, FW_AIR}}
                             : (fw_edit){FW_EDIT_RAISE, .raise = {old.x - 9, old.z, 2, 1}};
    assert_ok(fw_client_edit(s->client, &edit, NULL, NULL));
    const fw_vec3 beside = {far.x + 5, far.y, far.z}, above = {far.x, far.y + 9, far.z};
    const fw_entity_id mover =
        add_entity(w, (fw_entity_desc){.entity.position = beside, .motion = FW_ENTITY_MOVER});
    const fw_entity_id ball = add_entity(
        w,
        (fw_entity_desc){.entity.position = above, .motion = FW_ENTITY_BODY, .body.gravity = 10});

    network_run(w, 3 * FW_TICK_RATE);
    assert_false(is_ready_at(w->world, far, 0) || is_ready_at(world_of(s), far, 0));
    assert_true(fwi_distance(player_on_server(w, s).mover.position, far) == 0);
    assert_true(fwi_distance(self_of(s)->mover.position, far) == 0);
    assert_true(on_server(w, mover).position.y == far.y &&
                on_server(w, ball).position.y == above.y);
    assert_int_equal(stats_of(s).answered, 0);

    on_client_side.is_shut = false;
    run_until_ready(w, world_of(s), far);
    on_server_side.is_shut = false;
    run_until_ready(w, w->world, far);
    network_run(w, 2 * FW_TICK_RATE);
    assert_true(player_on_server(w, s).mover.position.y < far.y - 1);
    assert_true(on_server(w, mover).position.y < far.y);
    assert_true(on_server(w, ball).position.y < above.y);
    assert_int_equal(stats_of(s).answered, 1);
    assert_int_equal(stats_of(s).corrections, corrections + 1); /* the teleport itself */

    assert_ok(s->result);
    network_close(w);
}

THREADED_TEST(a_teleported_player_and_the_entities_there_wait_for_the_land)
{
    teleport_among(FW_GROUND_SMOOTH);
    if (!RACE_CHECKING)
        teleport_among(FW_GROUND_BLOCKS);
}

static void teleport_where_edits_are(fw_ground ground)
{
    gate on_client_side = {0};
    network *w = network_open(make_world((fw_world_desc){.generator = 2, .ground = ground}),
                              (fw_server_desc){0});
    endpoint *s = network_join(w, (fw_client_desc){.allocator = gate_allocator(&on_client_side)});
    fw_vec3 far = unready_place(w->world, (fw_vec3){5e6, 0, -3e6});
    far.y = fw_world_height(w->world, far.x, far.z);
    const fw_block_place under = {(int32_t)far.x + 9, (int32_t)far.y - 1, (int32_t)far.z};
    const fw_edit edit = ground == FW_GROUND_BLOCKS
                             ? (fw_edit){FW_EDIT_SET, .set = {under, FW_AIR}}
                             : (fw_edit){FW_EDIT_RAISE, .raise = {far.x + 9, far.z, 4, 1}};
    assert_ok(fw_world_edit(w->world, &edit, 1, NULL));
    run_until_ready(w, w->world, far);

    on_client_side.is_shut = true;
    put_player(w, s, far);
    network_run(w, FW_TICK_RATE);
    assert_true(fw_world_edit_statistics(world_of(s)).resident_bytes > 0);
    assert_false(is_ready_at(world_of(s), far, 0));
    on_client_side.is_shut = false;
    assert_true(fw_world_height(world_of(s), far.x + 9.5, far.z + 0.5) ==
                fw_world_height(w->world, far.x + 9.5, far.z + 0.5));
    network_close(w);
}

TEST(a_client_takes_in_edits_for_land_that_it_has_not_solved)
{
    teleport_where_edits_are(FW_GROUND_SMOOTH);
    teleport_where_edits_are(FW_GROUND_BLOCKS);
}

TEST(a_client_cannot_have_the_server_look_for_a_tree_on_another_continent)
{
    network *w = network_open(make_world((fw_world_desc){.generator = 2}), (fw_server_desc){0});
    endpoint *s = network_join(w, (fw_client_desc){0});
    const fw_vec3 far = unready_place(w->world, (fw_vec3){5e6, 0, -3e6});
    const double side = fw_world_description(w->world)->trees.spacing;
    /* The id of a scattered tree is its square. */
    const uint64_t id =
        (uint64_t)(far.x / side + (1 << 30)) << 31 | (uint64_t)(far.z / side + (1 << 30));
    const fwi_edit_rules rules = {w->world, .hooks = &(fw_server_hooks){0}, .reach = 12};
    const fwi_sessions *sessions = &w->server->sessions;
    assert_int_equal(fwi_edit_rules_check(&rules, sessions, sessions->by_peer[s->peer],
                                          &(fw_edit){FW_EDIT_FELL, .fell.id = id}, 1),
                     FWI_EDIT_TOO_FAR);
    assert_false(is_ready_at(w->world, far, 0));
    network_close(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_teleported_player_and_the_entities_there_wait_for_the_land),
        cmocka_unit_test(a_client_takes_in_edits_for_land_that_it_has_not_solved),
        cmocka_unit_test(a_client_cannot_have_the_server_look_for_a_tree_on_another_continent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
