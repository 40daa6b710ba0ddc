/* The sample game, played by two bots. */
#include "support/test.h"

#include "io/fixture.h"
#include "nightfall/host.h"
#include "nightfall/settler.h"

#include <stdio.h>

enum { PLANKS, COBBLESTONE, DIRT, DOOR, TORCH, CHEST };

static host h;
static settler both[2];
static settler *const ann = &both[0], *const bob = &both[1];

static void pass(double seconds)
{
    fw_error error;
    for (int tick = 0; tick < (int)(seconds * FW_TICK_RATE); tick++) {
        host_update(&h, 1.0 / FW_TICK_RATE);
        for (size_t i = 0; i < COUNT(both); i++)
            if (!settler_update(&both[i], 1.0 / FW_TICK_RATE, &error))
                FAIL("%s", error.message);
    }
}

static void start(const char *save)
{
    fw_error error;
    if (!host_open(&h, FOLDER "/nightfall.level", save, (fw_server_desc){0}, &error))
        FAIL("%s", error.message);
    for (size_t i = 0; i < COUNT(both); i++) {
        const fw_client_desc desc = {
            .local_server = h.server, .name = i ? "Bob" : "Ann", .key_folder = i ? "bob" : "ann"};
        both[i] = (settler){0};
        assert_ok(fw_client_create(&desc, &both[i].client, NULL));
    }
    pass(1);
    assert_true(ann->self && bob->self);
}

static void stop(void)
{
    for (size_t i = 0; i < COUNT(both); i++)
        fw_client_destroy(both[i].client);
    assert_true(host_close(&h, &(fw_error){""}));
}

static void go_to(const settler *s, fw_vec3 feet)
{
    assert_ok(fw_server_move(h.server, s->self->id, &(fw_mover){.position = feet}, NULL));
    pass(0.7);
}

static void aim(settler *s, fw_vec3 at)
{
    const fw_vec3 eyes = eyes_of(s->level.fighters, &s->self->mover);
    s->input.yaw = atan2(at.x - eyes.x, eyes.z - at.z) * DEGREES;
    s->input.pitch = atan2(at.y - eyes.y, hypot(at.x - eyes.x, at.z - eyes.z)) * DEGREES;
    pass(0.04);
}

static void order_item(settler *s, message_kind kind, int item)
{
    s->item = item;
    settler_order(s, kind);
    pass(0.3);
}

static void build(settler *s, int item, fw_vec3 on)
{
    s->item = item;
    aim(s, on);
    settler_build(s);
    pass(0.3);
}

static fw_block_place place_of(fw_vec3 at)
{
    return (fw_block_place){(int32_t)floor(at.x), (int32_t)floor(at.y), (int32_t)floor(at.z)};
}

static void assert_block(fw_vec3 at, const char *name)
{
    assert_string_equal(name_of_block(h.world, fw_world_block(h.world, place_of(at))), name);
    for (size_t i = 0; i < COUNT(both); i++)
        assert_int_equal(fw_world_block(both[i].world, place_of(at)),
                         fw_world_block(h.world, place_of(at)));
}

/* The middle of a level yard, on which the tests build. */
static fw_vec3 yard;

static fw_vec3 in_yard(double x, double y, double z)
{
    return (fw_vec3){yard.x + x, yard.y + y, yard.z + z};
}

static void fill(fw_vec3 low, fw_vec3 high, const char *name)
{
    fw_edit edit = {.kind = FW_EDIT_FILL, .fill.box = {place_of(low), place_of(high)}};
    assert_true(fw_world_find_block(h.world, name, &edit.fill.block));
    assert_ok(fw_world_edit(h.world, &edit, 1, NULL));
}

static void level_a_yard(void)
{
    const fw_block_place feet = place_of(ann->self->mover.position);
    yard = (fw_vec3){feet.x + 0.5, feet.y, feet.z + 0.5};
    fill(in_yard(-6, -2, -6), in_yard(6, -1, 6), "dirt");
    fill(in_yard(-6, 0, -6), in_yard(6, 6, 6), "air");
    go_to(ann, yard);
    go_to(bob, in_yard(0, 0, 4));
}

TEST(players_gather_build_share_and_chat_and_all_of_it_survives_a_restart)
{
    start("day.farwood");
    level_a_yard();
    settler_say(ann, "100%s wood, é");
    fill(in_yard(2, 0, 0), in_yard(2, 2, 0), "oak_log");
    pass(0.5);
    assert_string_equal(bob->chat->text, "Ann: 100%s wood, é");
    for (int y = 0; y < 3; y++) {
        aim(ann, in_yard(2, y + 0.5, 0));
        settler_strike(ann);
        pass(0.3);
    }
    assert_int_equal(ann->pack.counts[PLANKS], 12);
    order_item(ann, MESSAGE_CRAFT, CHEST);
    order_item(ann, MESSAGE_CRAFT, DOOR);
    order_item(ann, MESSAGE_CRAFT, DOOR);
    assert_contains(ann->chat->text, "takes 4 planks");

    const fw_vec3 chest = in_yard(0, 0.5, 2), door = in_yard(-2, 1.5, 0);
    build(ann, CHEST, raised(chest, -0.5));
    build(ann, DOOR, raised(door, -1.5));
    build(ann, TORCH, in_yard(0, 0, -2));
    build(ann, PLANKS, door); /* this only opens it */
    aim(ann, chest);
    order_item(ann, MESSAGE_STORE, PLANKS);
    order_item(ann, MESSAGE_STORE, TORCH);
    settler_strike(ann); /* a chest stays for as long as it holds anything */
    aim(bob, chest);
    pass(0.5);
    assert_string_equal(ann->chat->text, "Empty the chest first");
    order_item(bob, MESSAGE_TAKE, TORCH);
    const fw_clock before = fw_server_clock(h.server);
    stop();

    start("day.farwood");
    pack stored;
    assert_true(read_chest(bob->world, place_of(chest), &stored));
    assert_memory_equal(&stored, (&(pack){{[PLANKS] = 2}}), sizeof(pack));
    assert_memory_equal(&ann->pack, &(pack){0}, sizeof(pack));
    assert_memory_equal(&bob->pack, (&(pack){{[TORCH] = 3}}), sizeof(pack));
    assert_block(door, "door");
    assert_block(in_yard(0, 0, -2), "torch");
    assert_near(distance_between(ann->self->mover.position, yard), 0, 0.1);
    assert_near(fw_server_clock(h.server).hour, before.hour + 24 / h.level.day_seconds, 0.01);
    stop();
}

static void try_edits(settler *s, fw_vec3 at, const char *block, uint32_t count)
{
    fw_edit edits[2] = {{.kind = FW_EDIT_SET, .set.place = place_of(at)}};
    assert_ok(fw_world_parse_block(s->world, block, &edits->set.block, NULL));
    edits[1] = edits[0];
    fw_client_edit_group(s->client, edits, count, NULL, NULL);
    pass(0.5);
}

TEST(a_player_gets_nothing_for_free_and_nonsense_drops_only_its_sender)
{
    start("cheat.farwood");
    level_a_yard();
    const fw_vec3 beside = in_yard(2, 0, 0);
    const char *const wanted[] = {"planks", "lava", "door[half=top]"};
    for (size_t i = 0; i < COUNT(wanted); i++) {
        try_edits(ann, beside, wanted[i], 1);
        assert_block(beside, "air");
    }
    fill(beside, beside, "oak_log");
    pass(0.5);
    try_edits(ann, beside, "air", 2);
    try_edits(ann, beside, "air", 1);
    assert_int_equal(ann->pack.counts[PLANKS], 4);

    const order wild = {0, 0, 1000};
    assert_ok(
        fw_client_send(bob->client, &(fw_message){MESSAGE_CRAFT, &wild, sizeof wild, 0}, NULL));
    fw_error error = {""};
    for (int tick = 0; tick < 10; tick++) {
        settler_update(bob, 1.0 / FW_TICK_RATE, &error);
        host_update(&h, 1.0 / FW_TICK_RATE);
        assert_true(settler_update(ann, 1.0 / FW_TICK_RATE, &(fw_error){""}));
    }
    assert_contains(error.message, "a message of another game");
    assert_string_equal(ann->chat->text, "Bob has left");
    stop();
}

/* The nearest living one, or NULL. */
static const fw_entity *find_enemy(const settler *s, double *out_distance)
{
    size_t count;
    const fw_entity *entities = fw_client_entities(s->client, &count), *nearest = NULL;
    *out_distance = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const double distance = distance_between(entities[i].position, s->self->mover.position);
        if (vitals_of_enemy(&entities[i]).health > 0 && distance < *out_distance) {
            nearest = &entities[i];
            *out_distance = distance;
        }
    }
    return nearest;
}

static void set_hour(double hour)
{
    fw_clock clock = fw_server_clock(h.server);
    clock.hour = hour;
    assert_ok(fw_server_set_clock(h.server, &clock, NULL));
}

TEST(enemies_come_at_night_and_only_a_lit_shelter_is_safe)
{
    double distance;
    start("night.farwood");
    level_a_yard();
    fill(in_yard(-2, 0, -2), in_yard(2, 3, 2), "planks");
    fill(in_yard(-1, 0, -1), in_yard(1, 2, 1), "air");
    go_to(ann, yard);
    pass(5);
    assert_null(find_enemy(bob, &distance));

    set_hour(19);
    pass(4.5);
    assert_true(find_enemy(bob, &distance) && distance > 20);
    for (int second = 0; bob->vitals.health == 100; second++) {
        assert_true(second < 45);
        pass(1);
    }
    go_to(bob, in_yard(1, 0, 1));
    pass(1);
    const int wounded = bob->vitals.health;
    pass(8);
    const fw_entity_id besieger = find_enemy(bob, &distance)->id;
    assert_true(distance < 6);
    stop();

    start("night.farwood");
    assert_true(fw_server_entity(h.server, besieger, &(fw_entity){0}));
    assert_int_equal(ann->vitals.health, 100);
    assert_int_equal(bob->vitals.health, wounded);
    build(ann, TORCH, in_yard(-1, 0, -1));
    pass(2);
    assert_true(bob->vitals.health > wounded);
    set_hour(6);
    pass(4);
    size_t left;
    fw_client_entities(bob->client, &left);
    assert_int_equal(left, 0);
    stop();
}

TEST(shots_cost_energy_and_shots_and_blows_fell_an_enemy)
{
    start("fight.farwood");
    level_a_yard();
    set_hour(19);
    for (message_kind attack = MESSAGE_STRIKE; attack <= MESSAGE_SHOOT; attack++) {
        int least_energy = FULL_ENERGY;
        fw_entity target = {0};
        for (int turn = 0; !target.id || vitals_of_enemy(&target).health > 0; turn++) {
            assert_true(turn < 300);
            double distance;
            const fw_entity *enemy = find_enemy(ann, &distance);
            const fw_entity_id id = enemy ? enemy->id : 0;
            if (enemy && distance > 2.5) {
                go_to(ann, raised(enemy->position, 0.5));
            } else if (enemy) {
                aim(ann, raised(enemy->position, 1));
                settler_order(ann, attack);
            }
            pass(0.2);
            least_energy = ann->vitals.energy < least_energy ? ann->vitals.energy : least_energy;
            target = (fw_entity){0};
            fw_server_entity(h.server, id, &target);
        }
        assert_true(is_night(fw_server_clock(h.server).hour));
        assert_int_equal(least_energy < FULL_ENERGY, attack == MESSAGE_SHOOT);
    }
    stop();
}

static const char *fault_in(const char *text)
{
    static fw_error error;
    static level parsed;
    return level_parse("a.level", text, strlen(text), &parsed, &error) ? "" : error.message;
}

#define LEAST_LEVEL                                                                                \
    "world a.ini\r\nday 60 # short\r\n\r\nitem dirt 1\r\nfighter me 9 4 1 1 none ffffff"

TEST(a_level_is_read_as_people_save_it_and_its_faults_are_named)
{
    assert_string_equal(fault_in("\xef\xbb\xbf" LEAST_LEVEL), "");
    assert_contains(fault_in(LEAST_LEVEL "\nitem sand 256"), "a.level:6: a number");
    assert_contains(fault_in(LEAST_LEVEL "\ncamp camp orc 1"), "no earlier line has");
    assert_contains(fault_in(LEAST_LEVEL " ffffff"), "a.level:5: it has too many words");
    assert_contains(fault_in("day 60"), "needs a world");
}

TEST(a_level_that_does_not_suit_its_world_is_refused_and_makes_no_save)
{
    write_text("a.ini", "[world]\npreset = blocks\n");
    const char *const levels[] = {LEAST_LEVEL "\ritem oaklog 0", LEAST_LEVEL "\rdrop oaklog dirt 1",
                                  LEAST_LEVEL "\rcamp oaklog me 1"};
    for (size_t i = 0; i < COUNT(levels); i++) {
        fw_error error;
        write_text("a.level", levels[i]);
        assert_false(host_open(&h, "./a.level", "a.farwood", (fw_server_desc){0}, &error));
        assert_string_equal(error.message, "./a.level: the world has no block or site \"oaklog\"");
        assert_true(host_close(&h, &error));
        assert_int_equal(fw_save_identify("a.farwood", &(fw_save_identity){0}, NULL),
                         FW_ERROR_NOT_FOUND);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(players_gather_build_share_and_chat_and_all_of_it_survives_a_restart),
        cmocka_unit_test(a_player_gets_nothing_for_free_and_nonsense_drops_only_its_sender),
        cmocka_unit_test(enemies_come_at_night_and_only_a_lit_shelter_is_safe),
        cmocka_unit_test(shots_cost_energy_and_shots_and_blows_fell_an_enemy),
        cmocka_unit_test(a_level_is_read_as_people_save_it_and_its_faults_are_named),
        cmocka_unit_test(a_level_that_does_not_suit_its_world_is_refused_and_makes_no_save),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
