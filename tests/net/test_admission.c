/* Who gets in, and what they are sent. */
#include "net/fake_network.h"

#include "io/fixture.h"
#include "net/server/server.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define PASSWORD "open sesame, please"

static void assert_refused(const endpoint *s, fw_result result, const char *why)
{
    assert_int_equal(s->result, result);
    assert_contains(s->error.message, why);
    assert_true(!s->client || !world_of(s));
}

static struct {
    uint8_t bytes[FW_MAX_DATAGRAM];
    size_t size;
} recording[64];
static size_t recorded;

static void record(uint32_t peer, uint8_t *bytes, size_t size)
{
    assert_null(memmem(bytes, size, "sesame", 6));
    assert_null(memmem(bytes, size, "Alice", 5));
    if (peer == 0 && size && recorded < COUNT(recording))
        memcpy(recording[recorded].bytes, bytes, recording[recorded].size = size), recorded++;
}

TEST(only_the_password_lets_one_in_and_a_recorded_join_does_not)
{
    network *w =
        network_open(make_world(meadow(FW_GROUND_SMOOTH)), (fw_server_desc){.password = PASSWORD});
    w->tap = record;
    endpoint *alice = network_join(w, (fw_client_desc){.name = "Alice", .password = PASSWORD});
    assert_ok(alice->result);
    fw_client_destroy(alice->client);
    alice->client = NULL;
    assert_refused(network_join(w, (fw_client_desc){0}), FW_ERROR_REFUSED, "needs a password");
    assert_contains(w->log, "Alice\nit quit");

    const fw_transport replay = endpoint_transport(network_connect(w));
    assert_true(recorded > 4);
    for (size_t i = 0; i < recorded; i++) {
        replay.send(replay.user, 0, recording[i].bytes, recording[i].size, true);
        network_run(w, 2);
        assert_int_equal(fw_server_statistics(w->server).players, 0);
    }
    assert_contains(w->log, "did not join: the password is wrong");
    assert_refused(network_join(w, (fw_client_desc){.password = "open sesame"}), FW_ERROR_REFUSED,
                   "the password is wrong");
    network_close(w);

    w = network_open(make_world(meadow(FW_GROUND_SMOOTH)), (fw_server_desc){0});
    assert_refused(network_join(w, (fw_client_desc){.password = PASSWORD}), FW_ERROR_REFUSED,
                   "no password");
    network_close(w);
}

static void speak_version_1(uint32_t peer, uint8_t *bytes, size_t size)
{
    if (peer == 0 && size > 9 && memcmp(bytes + 1, "farwood", 8) == 0)
        bytes[9] = 1;
}

static bool no_mallory(void *world, fw_player *player)
{
    return strcmp(player->name, "Mallory") != 0 && start_at_origin(world, player);
}

TEST(another_protocol_or_world_is_refused_with_the_reason)
{
    fw_world_desc own = flat_blocks();
    network *w = network_open(make_world(own),
                              (fw_server_desc){.max_players = 2, .hooks.admit = no_mallory});
    w->tap = speak_version_1;
    assert_refused(network_join(w, (fw_client_desc){0}), FW_ERROR_REFUSED,
                   "protocol 3, and the client 1");
    assert_refused(network_join(w, (fw_client_desc){0}), FW_ERROR_INVALID_ARGUMENT,
                   "cannot make the server's world");
    assert_refused(network_join(w, (fw_client_desc){.name = "Mallory", .world = &own}),
                   FW_ERROR_REFUSED, "does not admit");
    assert_ok(network_join(w, (fw_client_desc){.name = "Bo", .world = &own})->result);
    assert_int_equal(player_on_server(w, &w->endpoints[3]).peer, 3);
    assert_refused(network_join(w, (fw_client_desc){.name = "Bo"}), FW_ERROR_BUSY,
                   "\"Bo\" is in use");
    own.seed++;
    assert_refused(network_join(w, (fw_client_desc){.world = &own}), FW_ERROR_REFUSED,
                   "the worlds differ");
    assert_contains(w->log, "fingerprint");
    own.seed--;
    assert_ok(network_join(w, (fw_client_desc){.world = &own})->result);
    assert_refused(network_join(w, (fw_client_desc){0}), FW_ERROR_REFUSED, "full");

    const char *const names[] = {"",
                                 " x",
                                 "a\nb",
                                 "\033[31m",
                                 "\302\2331m",
                                 "\342\200\256cba",
                                 "\xc0\xaf",
                                 "a\" left",
                                 "\xff",
                                 "Bo\xe3\x85\xa4",
                                 "123456789012345678901234567890123"};
    for (size_t i = 0; i < COUNT(names); i++)
        assert_refused(network_add(w, (fw_client_desc){.name = names[i]}),
                       FW_ERROR_INVALID_ARGUMENT, "name");
    network_close(w);
}

/* Its heights take 4 bytes each, and hardly pack. */
static fw_world *rough_land(uint32_t side, uint64_t dice)
{
    static float heights[700 * 700];
    for (size_t n = 0; n < COUNT(heights); n++)
        heights[n] = (float)random_between(&dice, 0, 1);
    return make_world((fw_world_desc){.heightmap = {heights, side, side, 5, 5, NULL}});
}

TEST(large_files_are_fetched_once_and_kept_by_their_hash)
{
    network *w = network_open(rough_land(700, 1),
                              (fw_server_desc){.view = &(fw_view_desc){.distance = 777}});
    w->lag = 0.05;
    w->loss = 0.05;
    const fw_client_desc desc = {.cache_folder = "cache"};
    const endpoint *first = network_join(w, desc), *second = network_join(w, desc);
    assert_true(first->received > 1000000 && second->received < 5000);
    assert_true(stats_of(second).cached_bytes == 4 * 700 * 700 &&
                stats_of(first).cached_bytes == 0);
    assert_true(fw_world_fingerprint(world_of(second)) == fw_world_fingerprint(w->world));
    assert_near(fw_client_view_description(second->client)->distance, 777, 0);

    DIR *folder = opendir("cache");
    int files = 0;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        static char bytes[1 << 21], path[300];
        if (strchr(entry->d_name, '.'))
            continue;
        assert_int_equal(strspn(entry->d_name, "0123456789abcdef"), 64);
        (void)snprintf(path, sizeof path, "cache/%s", entry->d_name);
        const size_t size = read_bytes(path, bytes, sizeof bytes);
        bytes[99]++;
        write_bytes(path, bytes, size);
        files++;
    }
    assert_true(folder && closedir(folder) == 0 && files == 2);
    const endpoint *third = network_join(w, desc);
    assert_true(third->result == FW_OK && stats_of(third).cached_bytes == 0);
    assert_refused(network_join(w, (fw_client_desc){.memory_mb = 1}), FW_ERROR_LIMIT,
                   "the limit is 1");
    network_close(w);
}

static uint64_t bytes_in(const char *path)
{
    uint64_t total = 0;
    DIR *folder = opendir(path);
    struct stat status;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 && S_ISREG(status.st_mode))
            total += (uint64_t)status.st_size;
    assert_true(folder && closedir(folder) == 0);
    return total;
}

/* Returns the bytes that came from the cache. */
static uint64_t visit_land(uint32_t side, uint64_t dice, uint32_t cache_mb)
{
    network *w = network_open(rough_land(side, dice), (fw_server_desc){0});
    const endpoint *s =
        network_join(w, (fw_client_desc){.cache_folder = "small", .cache_mb = cache_mb});
    assert_ok(s->result);
    const uint64_t cached = stats_of(s).cached_bytes;
    network_close(w);
    return cached;
}

TEST(a_new_version_of_a_world_replaces_the_old_in_the_cache_which_stays_within_its_bound)
{
    const uint64_t world_bytes = 4 * 300 * 300;
    for (uint64_t version = 1; version <= 3; version++) {
        assert_int_equal(visit_land(300, version, 0), 0);
        assert_in_range(bytes_in("small"), world_bytes, world_bytes + 100);
    }
    assert_int_equal(visit_land(301, 1, 0), 0); /* this is another world, so both stay */
    assert_int_equal(visit_land(300, 3, 0), world_bytes);

    write_text("small/notes.txt", "the host's own");
    for (uint32_t side = 302; side < 306; side++) {
        assert_int_equal(visit_land(side, 1, 1), 0);
        assert_in_range(bytes_in("small"), world_bytes, 1000000);
    }
    assert_true(visit_land(305, 1, 1) > world_bytes);
    assert_int_equal(visit_land(700, 1, 1), 0); /* one that is larger than the whole cache */
    assert_true(bytes_in("small") <= 1000000 && access("small/notes.txt", F_OK) == 0);
}

TEST(a_list_of_parts_that_is_longer_than_the_window_arrives)
{
    const fw_world_desc own = flat_blocks();
    network *w = network_open(make_world(own), (fw_server_desc){0});
    fwi_world_parts *parts = &w->server->admission.parts;
    for (; parts->count < FWI_MAX_PARTS; parts->count++) {
        uint8_t noise[4 + FWI_KEY_BYTES];
        randombytes_buf(noise, sizeof noise);
        fwi_put_text(&parts->welcome, "part");
        fwi_put_count(&parts->welcome, fwi_get_fixed(&(fwi_reader){noise, 3, false}, 3));
        fwi_put_bytes(&parts->welcome, noise + 4, FWI_KEY_BYTES);
        fwi_put_bytes(&parts->ends, &parts->encoded.size, sizeof parts->encoded.size);
    }
    const endpoint *s = network_join(w, (fw_client_desc){.world = &own});
    assert_true(s->result == FW_OK && s->received > FWI_MIN_WINDOW + FW_MAX_MESSAGE);
    network_close(w);
}

TEST(lack_of_memory_on_either_side_ends_one_connection_and_leaks_nothing)
{
    for (int side = 0; side < 2; side++) {
        heap h = {0};
        fw_world_desc desc = meadow(FW_GROUND_SMOOTH);
        desc.allocator = side ? heap_allocator(&h) : desc.allocator;
        for (long failing = 1;; failing++) {
            network *w = network_open(make_world(desc), (fw_server_desc){0});
            assert_ok(raise_ground(w->world, 5, 5, 3, 1));
            h.failing_call = h.calls + failing;
            endpoint *s = network_join(
                w, (fw_client_desc){.allocator = side ? (fw_allocator){0} : heap_allocator(&h)});
            if (s->client)
                (void)fw_client_edit(s->client, &(fw_edit){FW_EDIT_RAISE, .raise = {2, 2, 2, 1}},
                                     NULL, NULL);
            network_run(w, 8);
            const bool reached = h.calls >= h.failing_call;
            h.failing_call = 0;
            assert_true(s->result != FW_OK ? reached
                                           : fw_world_height(world_of(s), 2, 2) ==
                                                 fw_world_height(w->world, 2, 2));
            network_close(w);
            assert_int_equal(h.blocks, 0);
            if (!reached)
                break;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_password_lets_one_in_and_a_recorded_join_does_not),
        cmocka_unit_test(another_protocol_or_world_is_refused_with_the_reason),
        cmocka_unit_test(large_files_are_fetched_once_and_kept_by_their_hash),
        cmocka_unit_test(
            a_new_version_of_a_world_replaces_the_old_in_the_cache_which_stays_within_its_bound),
        cmocka_unit_test(a_list_of_parts_that_is_longer_than_the_window_arrives),
        cmocka_unit_test(lack_of_memory_on_either_side_ends_one_connection_and_leaks_nothing),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
