/* The example game, played by a bot. */
#include "support/test.h"

#include "io/fixture.h"
#include "skirmish/game.h"

static game g;

static void open_game(void)
{
    if (!game_open(&g, LEVEL, "game.farwood"))
        FAIL("%s", g.error.message);
}

static void tick(orders given, int count)
{
    while (count-- > 0)
        if (!game_tick(&g, &given))
            FAIL("%s", g.error.message);
}

static void go_near(fw_vec3 place)
{
    assert_ok(fw_mover_place(g.collider, NULL, place.x + 2, place.z + 2, &g.fighters->mover, NULL));
}

static fw_vec3 aim_at(fw_vec3 place)
{
    const fw_vec3 p = g.fighters->mover.position;
    const fw_vec3 to = {place.x - p.x, place.y - p.y - 0.4, place.z - p.z};
    const double length = hypot(hypot(to.x, to.z), to.y);
    return (fw_vec3){to.x / length, to.y / length, to.z / length};
}

static bool keep_tree(void *user, const fw_tree *tree)
{
    *(fw_tree *)user = *tree;
    return tree->fixture;
}

TEST(a_cleared_camp_and_a_felled_tree_stay_so)
{
    open_game();
    assert_true(g.camp_count >= 4 && g.camps[0].foes >= 3);
    const int others = g.camps[1].foes;
    double least_energy = FULL_ENERGY;
    for (int ticks = 0; g.camps[0].foes > 0; ticks++) {
        assert_true(ticks < 3000);
        const fighter *foe = g.fighters + 1;
        while (!foe->target)
            foe++;
        go_near(foe->mover.position);
        tick((orders){.aim = aim_at(foe->mover.position), .fire = true}, 1);
        least_energy = fmin(least_energy, g.fighters->energy);
    }
    assert_true(least_energy < FULL_ENERGY - 10);

    fw_tree tree = {0};
    assert_ok(fw_world_trees(g.world, (fw_region){-40, -40, 40, 40}, keep_tree, &tree, NULL));
    go_near((fw_vec3){tree.position.x - 4, 0, tree.position.z - 4}); /* it rolls back downhill */
    g.fighters->energy = FULL_ENERGY;
    g.fighters->wait = 0;
    tick((orders){.aim = {0, -1, 0}, .shot = 2, .fire = true}, 1);
    tick((orders){0}, 140);
    const fighter player = *g.fighters;
    assert_true(player.health < 100 && game_save(&g));
    game_close(&g);

    open_game();
    assert_true(g.camps[0].foes == 0 && g.camps[1].foes == others);
    assert_int_equal(fw_world_tree(g.world, tree.id, &tree, NULL), FW_ERROR_NOT_FOUND);
    assert_near(g.fighters->mover.position.x, player.mover.position.x, 0.01);
    assert_near(g.fighters->health, player.health, 0.01);
    game_close(&g);
}

TEST(a_player_who_stands_in_a_camp_falls_and_wakes_at_the_start)
{
    open_game();
    go_near(g.camps[1].site.position);
    for (int ticks = 0; g.fighters->mover.position.x != 0; ticks++) {
        assert_true(ticks < 3000);
        tick((orders){0}, 1);
    }
    assert_true(g.fighters->health == 100 && g.camps[1].foes > 0);
    game_close(&g);
}

#define SHOT "shot a 1 1 1 1 1 1 1 1 1 ffffff\n"
#define LEAST_LEVEL SHOT SHOT SHOT "fighter a 1 1 1 a ffffff\n"

TEST(a_faulty_level_is_refused_with_its_line)
{
    const char *const cases[][2] = {
        {"# no\r\n\r\nshot a 1 x", "a.level:3: numbers"},
        {"fighter a 1 1 1 b ffffff", "a.level:1: it names a shot"},
        {"shot a 1 1 1 1 1 1 1 1 1 ffffff b", "a.level:1: it has too many"},
        {LEAST_LEVEL "world no such.ini \r\n", "./no such.ini: cannot open"},
        {LEAST_LEVEL "world island\ncamp fort a 1", "has no [site.fort]"},
        {"\xef\xbb\xbfworld a", "needs a world, three shots"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_text("a.level", cases[i][0]);
        assert_false(game_open(&g, "./a.level", "other.farwood"));
        assert_contains(g.error.message, cases[i][1]);
        game_close(&g);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cleared_camp_and_a_felled_tree_stay_so),
        cmocka_unit_test(a_player_who_stands_in_a_camp_falls_and_wakes_at_the_start),
        cmocka_unit_test(a_faulty_level_is_refused_with_its_line),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
