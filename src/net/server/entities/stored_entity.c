#include "net/server/entities/stored_entity.h"

#include "base/error.h"
#include "base/hash.h"

#include <stddef.h>

enum { STORED_MARK = 0xe7fa, MOST_STORED_BYTES = 4096 };

/* All that is kept of an entity. */
typedef struct stored {
    fw_entity_desc desc;
    fw_mover_input input;
    fw_vec3 goal;
    bool has_goal;
} stored;

#define AT(field) offsetof(stored, field)
#define VECTOR_AT(field)                                                                           \
    AT(field) + offsetof(fw_vec3, x), AT(field) + offsetof(fw_vec3, y),                            \
        AT(field) + offsetof(fw_vec3, z)

/* The order of both lists is part of the format, so they may grow only at the end. */
static const size_t stored_numbers[] = {VECTOR_AT(desc.entity.position),
                                        VECTOR_AT(desc.entity.velocity),
                                        AT(desc.entity.yaw),
                                        AT(desc.entity.pitch),
                                        AT(desc.lifetime),
                                        VECTOR_AT(desc.size),
                                        VECTOR_AT(input.move),
                                        VECTOR_AT(goal),
                                        AT(desc.body.radius),
                                        AT(desc.body.mass),
                                        AT(desc.body.gravity),
                                        AT(desc.body.bounce),
                                        AT(desc.body.friction),
                                        AT(desc.mover.radius),
                                        AT(desc.mover.height),
                                        AT(desc.mover.speed),
                                        AT(desc.mover.swim_speed),
                                        AT(desc.mover.acceleration),
                                        AT(desc.mover.air_acceleration),
                                        AT(desc.mover.gravity),
                                        AT(desc.mover.jump_height),
                                        AT(desc.mover.step_height),
                                        AT(desc.mover.max_slope),
                                        AT(desc.mover.wade_depth),
                                        AT(desc.mover.climb_speed),
                                        AT(desc.mover.sprint_speed),
                                        AT(desc.mover.crouch_speed),
                                        AT(desc.mover.crouch_height),
                                        AT(desc.body.buoyancy)};

static const size_t stored_flags[] = {
    AT(desc.solid),       AT(desc.never_sleeps), AT(desc.mover.swims),
    AT(desc.mover.flies), AT(input.jump),        AT(input.sprint),
    AT(input.crouch),     AT(has_goal),          AT(desc.entity.crouching)};

static double *number_in(stored *s, size_t index)
{
    return (double *)(void *)((char *)s + stored_numbers[index]);
}

static bool *flag_in(stored *s, size_t index)
{
    return (bool *)((char *)s + stored_flags[index]);
}

/* Compilers turn each of these two into one instruction, where bytes are in this order. */
static uint64_t load_word(const uint8_t *b)
{
    return b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 |
           (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 |
           (uint64_t)b[7] << 56;
}

static void store_word(uint64_t word, uint8_t *bytes)
{
    for (int i = 0; i < 8; i++)
        bytes[i] = (uint8_t)(word >> 8 * i);
}

/* A sum, so that no word waits for the hash of the one before. */
static uint32_t checksum_of(const uint8_t *bytes, size_t size)
{
    uint64_t sum = 0;
    size_t at = 0;
    for (; at + 8 <= size; at += 8)
        sum += fwi_hash(at, load_word(bytes + at));
    uint8_t rest[8] = {0};
    memcpy(rest, bytes + at, size - at);
    return (uint32_t)fwi_hash(sum + size, load_word(rest));
}

/* A commit may write thousands of entities, so all but their data is packed without checks. */
static void write_fields(stored *s, fwi_writer *out)
{
    const fw_entity *entity = &s->desc.entity;
    uint64_t flags = 0, present = 0;
    for (size_t i = 0; i < FWI_COUNT(stored_flags); i++)
        flags |= (uint64_t)*flag_in(s, i) << i;
    uint8_t numbers[8 * FWI_COUNT(stored_numbers)];
    size_t number_bytes = 0;
    for (size_t i = 0; i < FWI_COUNT(stored_numbers); i++) {
        uint64_t bits;
        memcpy(&bits, number_in(s, i), sizeof bits);
        store_word(bits, numbers + number_bytes);
        present |= (uint64_t)(bits != 0) << i;
        number_bytes += bits != 0 ? 8 : 0;
    }
    const uint64_t counts[] = {
        entity->id,         entity->kind,           s->desc.motion, entity->stance,
        s->desc.body.group, s->desc.shooter.entity, flags,          present};
    uint8_t packed[10 * FWI_COUNT(counts)], *end = packed;
    for (size_t i = 0; i < FWI_COUNT(counts); i++)
        end = fwi_count_pack(counts[i], end);
    fwi_put_bytes(out, packed, (size_t)(end - packed));
    fwi_put_bytes(out, numbers, number_bytes);
    fwi_put_count(out, entity->size);
    fwi_put_bytes(out, entity->data, entity->size);
    fwi_put_count(out, entity->private_size);
    fwi_put_bytes(out, entity->private_data, entity->private_size);
}

void fwi_stored_entity_seal(fwi_writer *out, size_t start)
{
    if (out->failed)
        return;
    const size_t end = out->size, size = end - start - FWI_STORED_HEAD_BYTES;
    const uint64_t checksum = checksum_of((uint8_t *)out->buffer.data + end - size, size);
    out->size = start;
    fwi_put_fixed(out, STORED_MARK | (uint64_t)size << 16 | checksum << 32, FWI_STORED_HEAD_BYTES);
    out->size = end;
}

void fwi_stored_entity_write(const fwi_entity *entity, fwi_writer *out)
{
    stored s = {.desc = {.entity = fwi_entity_show(entity),
                         .motion = entity->motion,
                         .mover = entity->gait,
                         .body = entity->body,
                         .shooter = entity->shooter,
                         .size = entity->motion == FW_ENTITY_BY_HAND ? entity->size : (fw_vec3){0},
                         .solid = entity->solid,
                         .lifetime = entity->lifetime,
                         .never_sleeps = entity->never_sleeps},
                .has_goal = entity->journey != FW_JOURNEY_NONE};
    if (s.has_goal)
        s.goal = entity->goal;
    else
        s.input = entity->input;
    const size_t start = out->size;
    fwi_put_fixed(out, 0, FWI_STORED_HEAD_BYTES);
    write_fields(&s, out);
    fwi_stored_entity_seal(out, start);
}

/* Takes an entity's fields off the front of `in`. If they are not sound it leaves `in` alone. */
static fwi_reader take_sound_fields(fwi_reader *in)
{
    fwi_reader rest = *in;
    const uint64_t head = fwi_get_fixed(&rest, FWI_STORED_HEAD_BYTES);
    const size_t size = head >> 16 & 0xffff;
    const uint8_t *bytes = fwi_get_bytes(&rest, size);
    if (!bytes || (head & 0xffff) != STORED_MARK || size > MOST_STORED_BYTES ||
        checksum_of(bytes, size) != head >> 32)
        return (fwi_reader){.failed = true};
    *in = rest;
    return (fwi_reader){bytes, size, false};
}

static void skip_damage(fwi_reader *in)
{
    for (fwi_reader trial = *in; in->left > 0 && take_sound_fields(&trial).failed; trial = *in)
        (void)fwi_get_bytes(in, 1);
}

static stored read_fields(fwi_reader *in)
{
    stored s = {.desc.saved = true};
    fw_entity *entity = &s.desc.entity;
    entity->id = fwi_get_count(in, FWI_END_OF_ENTITY_IDS - 1);
    entity->kind = (uint16_t)fwi_get_count(in, UINT16_MAX);
    s.desc.motion = (fw_entity_motion)fwi_get_count(in, FW_ENTITY_BODY);
    entity->stance = (fw_stance)fwi_get_count(in, FW_STANCE_FLYING);
    s.desc.body.group = (uint32_t)fwi_get_count(in, UINT32_MAX);
    s.desc.shooter.entity = fwi_get_count(in, UINT64_MAX);
    const uint64_t flags = fwi_get_count(in, (UINT64_C(1) << FWI_COUNT(stored_flags)) - 1);
    const uint64_t present = fwi_get_count(in, (UINT64_C(1) << FWI_COUNT(stored_numbers)) - 1);
    for (size_t i = 0; i < FWI_COUNT(stored_flags); i++)
        *flag_in(&s, i) = flags >> i & 1;
    for (size_t i = 0; i < FWI_COUNT(stored_numbers); i++)
        *number_in(&s, i) = present >> i & 1 ? fwi_get_double(in) : 0;
    entity->size = (size_t)fwi_get_count(in, FW_MAX_ENTITY_DATA);
    entity->data = fwi_get_bytes(in, entity->size);
    entity->private_size = (size_t)fwi_get_count(in, FW_MAX_ENTITY_DATA);
    entity->private_data = fwi_get_bytes(in, entity->private_size);
    in->failed |= entity->id == 0 || !fwi_in_range(s.goal) || !fwi_is_finite(s.input.move) ||
                  (s.desc.motion != FW_ENTITY_MOVER && (s.has_goal || entity->crouching));
    return s;
}

fw_result fwi_stored_entity_read(const fw_world *world, fwi_reader *in, fwi_entity **out,
                                 fw_error *error)
{
    fwi_reader fields = take_sound_fields(in);
    if (fields.failed)
        skip_damage(in);
    const stored s = read_fields(&fields);
    if (!fwi_is_read_whole(&fields))
        return FWI_FAIL(error, FW_ERROR_FORMAT, "its bytes are damaged");
    const fw_result result = fwi_entity_create(world, &s.desc, out, error);
    if (result != FW_OK)
        return result == FW_ERROR_OUT_OF_MEMORY ? result : FW_ERROR_FORMAT;
    fwi_entity *entity = *out;
    entity->id = s.desc.entity.id;
    entity->state.stance = s.desc.entity.stance;
    entity->state.crouching = s.desc.entity.crouching;
    entity->goal = s.goal;
    entity->journey = s.has_goal ? FW_JOURNEY_SEARCHING : FW_JOURNEY_NONE;
    fwi_entity_set_input(entity, &s.input);
    return FW_OK;
}
