/*
 * The target for saved entities. A server finds the input in its storage, runs, and commits.
 *
 * If the first byte is odd the rest is the fields of one entity, which get a sound head so that
 * damage passes the checksum. Otherwise the rest is a whole value.
 */
#include "fuzz.h"

#include "net/server/entities/stored_entity.h"

#include <farwood/server.h>

static const fw_allocator test_heap = {0};

typedef struct one_value {
    fwi_writer bytes;
    bool warned;
} one_value;

static const char *const value_key = "farwood.entities.awake";

static fw_result get(void *user, const char *key, void *out_bytes, size_t capacity,
                     size_t *out_size, fw_error *error)
{
    (void)error;
    const fwi_writer *bytes = &((one_value *)user)->bytes;
    if (strcmp(key, value_key) != 0 || bytes->size == 0)
        return FW_ERROR_NOT_FOUND;
    *out_size = bytes->size;
    if (out_bytes)
        memcpy(out_bytes, bytes->buffer.data, capacity);
    return FW_OK;
}

static fw_result put(void *user, const char *key, const void *bytes, size_t size, fw_error *error)
{
    (void)error;
    fwi_writer *kept = &((one_value *)user)->bytes;
    if (strcmp(key, value_key) == 0)
        fwi_put_bytes(fwi_packet_begin(kept), bytes, size);
    return FW_OK;
}

static fw_result list_keys(void *user, const char *prefix, fw_key_visitor visit, void *visitor_user,
                           fw_error *error)
{
    (void)user, (void)prefix, (void)visit, (void)visitor_user, (void)error;
    return FW_OK;
}

static fw_result commit(void *user, uint64_t *out_number, fw_error *error)
{
    (void)user, (void)error;
    *out_number = 1;
    return FW_OK;
}

static fw_result poll_status(void *user, fw_save_status *out_status, fw_error *error)
{
    (void)user, (void)error;
    *out_status = (fw_save_status){.started = 1, .durable = 1};
    return FW_OK;
}

static fw_result wait_for_commit(void *user, fw_error *error)
{
    (void)user, (void)error;
    return FW_OK;
}

static void note_warning(void *user, const char *message)
{
    (void)message;
    ((one_value *)user)->warned = true;
}

static bool receive_nothing(void *user, fw_peer_event *out)
{
    (void)user, (void)out;
    return false;
}

static bool send_nowhere(void *user, uint32_t peer, const void *bytes, size_t size, bool reliable)
{
    (void)user, (void)peer, (void)bytes, (void)size, (void)reliable;
    return true;
}

static void drop_nobody(void *user, uint32_t peer)
{
    (void)user, (void)peer;
}

static bool is_sound(void *user, const fw_entity *entity)
{
    (void)user;
    assert_true(entity->id != 0 && fwi_in_range(entity->position) && isfinite(entity->yaw));
    return true;
}

/* Returns how many entities the server had at the start, with `added` if that is given. */
static uint32_t serve(one_value *value, const fw_entity_desc *added, int ticks)
{
    fw_world *world = fuzz_world(FW_GROUND_SMOOTH);
    const fw_server_desc desc = {
        .transport = {receive_nothing, send_nowhere, drop_nobody, .user = NULL},
        .logger = {note_warning, value},
        .storage = {get, put, list_keys, value, commit, poll_status, wait_for_commit}};
    fw_server *server;
    assert_ok(fw_server_create(world, &desc, &server, NULL));
    fw_entity_id id = 0;
    if (added)
        assert_ok(fw_server_add_entity(server, added, &id, NULL));
    (void)fw_server_send_entity(server, id, (fw_vec3){4, 0, 2}, NULL);
    const uint32_t count = fw_server_statistics(server).entities;
    for (; ticks > 0; ticks--)
        (void)fw_server_update(server, FWI_STEP_SECONDS);
    fw_server_entities(server, is_sound, NULL);
    fw_server_destroy(server);
    fw_world_destroy(world);
    return count;
}

static bool run_stored(const uint8_t *bytes, size_t size)
{
    if (size < 2)
        return false;
    one_value value = {.bytes.allocator = &test_heap};
    if (bytes[0] & 1)
        fwi_put_fixed(&value.bytes, 0, FWI_STORED_HEAD_BYTES);
    fwi_put_bytes(&value.bytes, bytes + 1, size - 1);
    if (bytes[0] & 1)
        fwi_stored_entity_seal(&value.bytes, 0);
    const bool taken = serve(&value, NULL, 3) > 0 && !value.warned;
    if (taken) { /* what a server has stored must load again */
        (void)serve(&value, NULL, 0);
        assert_false(value.warned);
    }
    fwi_writer_release(&value.bytes);
    return taken;
}

static void give_seed(seed_sink add, uint8_t first, const uint8_t *bytes, size_t size)
{
    uint8_t seed[2048] = {first};
    assert_true(size < sizeof seed);
    memcpy(seed + 1, bytes, size);
    add(seed, size + 1);
}

static void seed_stored(seed_sink add)
{
    one_value value = {.bytes.allocator = &test_heap};
    for (int motion = FW_ENTITY_BY_HAND; motion <= FW_ENTITY_BODY; motion++) {
        const fw_entity_desc desc = {.entity = {.kind = 3,
                                                .position = {1, 4, 2},
                                                .velocity.x = 2,
                                                .data = "ab",
                                                .size = 2,
                                                .private_data = "c",
                                                .private_size = 1},
                                     .motion = (fw_entity_motion)motion,
                                     .body = motion == FW_ENTITY_BODY
                                                 ? (fw_body){.gravity = 9, .bounce = 0.5}
                                                 : (fw_body){.gravity = 0},
                                     .size = {1, 2, 3},
                                     .solid = motion == FW_ENTITY_BY_HAND,
                                     .saved = true,
                                     .lifetime = 9,
                                     .never_sleeps = true};
        const size_t fields = value.bytes.size + FWI_STORED_HEAD_BYTES;
        (void)serve(&value, &desc, 0);
        give_seed(add, 1, (uint8_t *)value.bytes.buffer.data + fields, value.bytes.size - fields);
    }
    give_seed(add, 0, value.bytes.buffer.data, value.bytes.size);
    fwi_writer_release(&value.bytes);
}

const fuzz_target entities_target = {"entities", run_stored, seed_stored, 200};
