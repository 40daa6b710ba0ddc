/*
 * Everything that a client lacks is an offer, with a cost in bytes and an urgency: how wrong the
 * client's picture is, over the distance. The most urgent offers that fit the budget are sent.
 */
#include "net/server/entities/stream.h"

#include "net/server/entities/stream_writer.h"

/* How wrong each thing counts as, in metres. */
#define WRONG_MISSING 12.0f
#define WRONG_DATA 1.0f
#define WRONG_LOOK 0.1f
#define WRONG_PER_TICK 0.05f /* of waiting, so that nothing waits for ever */
#define SURVEY_METRES 8.0    /* a player who has gone this far gets a survey at once */
#define NEAREST_METRES 4.0f  /* added to each distance */

enum {
    /* Estimates. What they miss is carried over as debt. */
    POSE_BYTES = 11,
    EXACT_POSE_BYTES = 44,
    ENTER_BYTES = 24,

    URGENCIES = 256,
    RINGS = 64,
    MOST_WAITING_BYTES = 32 * 1024, /* with more in the update queue, reliable offers wait */
    SURVEY_TURNS = 4,
    KNOWN_AHEAD = 12, /* entries that are prefetched */
    NEW_TICKS = 2 * FWI_TICKS_PER_STATE
};

typedef struct known_entity {
    fw_entity_id id;
    fw_vec3 position; /* as last sent, at `pose_tick` */
    float pace[3];    /* metres a tick, by which the client extrapolates from there */
    uint32_t slot, look, pose_tick, data_revision;
    uint16_t data_waited; /* ticks */
    bool resting;         /* the client was told reliably that it stays there */
} known_entity;

typedef enum offer_kind { OFFER_POSE, OFFER_DATA, OFFER_ENTER } offer_kind;

typedef struct offer {
    uint32_t index; /* among the known entities; for OFFER_ENTER, the slot */
    uint16_t bytes;
    uint8_t kind, urgency;
} offer;

typedef struct sending {
    fwi_entity_stream *stream;
    const fwi_entity_table *table;
    fw_vec3 place;
    uint32_t tick, mark;
    bool congested;
    bool surveys;  /* it looks at every square in range, and not only at those with newcomers */
    float scanned; /* the radius within which entities are counted in `rings` */
    offer *offers;
    uint32_t offer_count;
    uint32_t rings[RINGS];
    fwi_entity_writer writer;
} sending;

void fwi_entity_sender_destroy(fwi_entity_sender *sender)
{
    fwi_free(*sender->changes.allocator, sender->offers.data);
    fwi_free(*sender->changes.allocator, sender->entering.data);
    fwi_writer_release(&sender->changes);
}

static float distance_to(const sending *s, const fwi_entity_slot *slot)
{
    const double x = slot->position.x - s->place.x, z = slot->position.z - s->place.z;
    return sqrtf((float)(x * x + z * z));
}

static bool count_in_ring(sending *s, float distance)
{
    if (distance > s->scanned)
        return false;
    s->rings[fwi_minu((uint32_t)(distance * (RINGS / s->scanned)), RINGS - 1)]++;
    return true;
}

/* An urgency is a logarithm, in eighths of an octave: the top bits of a float. */
static void add_offer(sending *s, offer_kind kind, uint32_t index, uint32_t bytes, float wrong,
                      float distance)
{
    const float ratio = fwi_minf(fwi_maxf(wrong / (distance + NEAREST_METRES), 0x1p-20f), 0x1p11f);
    uint32_t bits;
    memcpy(&bits, &ratio, sizeof bits);
    s->offers[s->offer_count++] =
        (offer){index, (uint16_t)bytes, (uint8_t)kind, (uint8_t)((bits >> 20) - (127 - 20) * 8)};
}

static bool is_resting(const sending *s, const fwi_entity_slot *slot)
{
    return s->tick - slot->moved_tick >= FWI_TICKS_PER_STATE;
}

static void offer_pose(sending *s, uint32_t index, const fwi_entity_slot *slot, float distance)
{
    const known_entity *known = (known_entity *)s->stream->known.data + index;
    const uint32_t age = s->tick - known->pose_tick;
    if (known->resting && s->tick - slot->moved_tick >= age)
        return;
    const bool reliable = slot->solid || is_resting(s, slot);
    if (reliable && s->congested)
        return;
    const float ticks = (float)fwi_minu(age, FWI_MAX_EXTRAPOLATED_TICKS);
    const float wrong =
        fabsf((float)(slot->position.x - known->position.x) - known->pace[0] * ticks) +
        fabsf((float)(slot->position.y - known->position.y) - known->pace[1] * ticks) +
        fabsf((float)(slot->position.z - known->position.z) - known->pace[2] * ticks) +
        (slot->look != known->look ? WRONG_LOOK : 0) + WRONG_PER_TICK * (float)age;
    const uint32_t bytes = !reliable                           ? 0
                           : slot->motion == FW_ENTITY_BY_HAND ? EXACT_POSE_BYTES
                                                               : POSE_BYTES;
    add_offer(s, OFFER_POSE, index, POSE_BYTES + bytes, wrong, distance);
}

/* Lets go of the entities that are gone or far, and makes offers for the others. */
static void review_known(sending *s)
{
    fwi_entity_stream *stream = s->stream;
    known_entity *all = stream->known.data;
    const float farthest =
        (float)(fwi_leaving_distance(stream->radius) + (s->surveys ? 0 : SURVEY_METRES));
    uint32_t kept = 0;
    for (uint32_t i = 0; i < stream->count; i++) {
        if (i + 2 * KNOWN_AHEAD < stream->count) {
            FWI_PREFETCH_LINE(&all[i + 2 * KNOWN_AHEAD]);
            FWI_PREFETCH_LINE(fwi_slot_at(s->table, all[i + KNOWN_AHEAD].slot));
        }
        fwi_entity_slot *slot = fwi_slot_at(s->table, all[i].slot);
        const float distance = distance_to(s, slot);
        if (slot->id != all[i].id || distance > farthest) {
            fwi_entity_write_change(&s->writer, all[i].id, NULL, FWI_CHANGE_LEAVE);
            continue;
        }
        slot->mark = s->mark;
        if (slot->gone) {
            fwi_entity_write_change(&s->writer, slot->id, slot->entity,
                                    FWI_CHANGE_POSE | FWI_CHANGE_REST | FWI_CHANGE_LEAVE);
            continue;
        }
        known_entity *known = &all[kept];
        if (kept != i)
            *known = all[i];
        if (s->surveys)
            (void)count_in_ring(s, distance);
        offer_pose(s, kept, slot, distance);
        if (known->data_revision != slot->data_revision && !s->congested) {
            known->data_waited =
                (uint16_t)fwi_minu(known->data_waited + FWI_TICKS_PER_STATE, 60000);
            add_offer(s, OFFER_DATA, kept, 4u + slot->data_size,
                      WRONG_DATA + WRONG_PER_TICK * (float)known->data_waited, distance);
        }
        kept++;
    }
    stream->count = kept;
}

static void offer_unknown_in(sending *s, const fwi_square *square)
{
    for (uint32_t n = 0; n < square->count; n++) {
        const uint32_t index = square->members[n].slot;
        if (index == FWI_NO_SLOT)
            continue;
        const fwi_entity_slot *slot = fwi_slot_at(s->table, index);
        if (slot->mark == s->mark)
            continue;
        /* One that came and went since the client's last turn is still shown, like an arrow. */
        if (slot->gone && s->table->tick - slot->entity->origin_tick > FWI_TICKS_PER_STATE)
            continue;
        const float distance = distance_to(s, slot);
        if (count_in_ring(s, distance) && !s->congested)
            add_offer(s, OFFER_ENTER, index,
                      ENTER_BYTES + (slot->motion == FW_ENTITY_BY_HAND ? EXACT_POSE_BYTES : 0u) +
                          slot->data_size,
                      WRONG_MISSING, distance);
    }
}

static bool has_newcomers(const sending *s, uint64_t newcomer_tick)
{
    return newcomer_tick >= s->stream->turn_tick;
}

static void offer_unknown(sending *s)
{
    if (!s->surveys && !has_newcomers(s, s->table->newcomer_tick))
        return;
    const fwi_square_range range = fwi_squares_around(s->place, s->place, s->scanned);
    for (int32_t z = range.z0; z <= range.z1; z++) {
        for (int32_t x = range.x0; x <= range.x1; x++) {
            const fwi_square *square = fwi_square_is_near(x, z, s->place, s->scanned)
                                           ? fwi_squares_find(&s->table->squares, x, z)
                                           : NULL;
            if (square && (s->surveys || has_newcomers(s, square->newcomer_tick)))
                offer_unknown_in(s, square);
        }
    }
}

/* In a crowd the radius shrinks to hold the nearest, and the offers beyond it are withdrawn. */
static void fit_radius(sending *s)
{
    uint32_t rings = 0;
    for (uint32_t within = 0; rings < RINGS && within < FWI_NEARBY_ENTITIES; rings++)
        within += s->rings[rings];
    s->stream->radius = (double)s->scanned * rings / RINGS;
    if (rings == RINGS)
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->offer_count; i++)
        if (s->offers[i].kind != OFFER_ENTER ||
            distance_to(s, fwi_slot_at(s->table, s->offers[i].index)) <= (float)s->stream->radius)
            s->offers[kept++] = s->offers[i];
    s->offer_count = kept;
}

/* Keeps the most urgent offers that fit, in their order. The last may overdraw the budget. */
static void choose(sending *s, double budget)
{
    uint32_t bytes[URGENCIES] = {0};
    for (uint32_t i = 0; i < s->offer_count; i++)
        bytes[s->offers[i].urgency] += s->offers[i].bytes;
    uint32_t least = URGENCIES - 1;
    for (; least > 0 && bytes[least] <= budget; least--)
        budget -= bytes[least];
    int64_t left = (int64_t)budget;
    bool passed_by = false; /* this loop has no branch, since none could be predicted */
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->offer_count; i++) {
        const offer next = s->offers[i];
        const bool chosen = (next.urgency > least) | ((next.urgency == least) & (left > 0));
        left -= (next.urgency == least) * next.bytes;
        passed_by |= !chosen & (next.kind == OFFER_ENTER);
        s->offers[kept] = next;
        kept += chosen;
    }
    s->offer_count = kept;
    s->stream->is_behind = passed_by || s->congested;
}

static void note_pose(const sending *s, known_entity *known, const fwi_entity_slot *slot,
                      bool resting)
{
    const uint32_t age = s->tick - known->pose_tick;
    const double ticks = known->resting ? FWI_TICKS_PER_STATE : fwi_maxu(age, 1);
    const fw_vec3 way = fwi_along(slot->position, known->position, -1);
    const double share = resting ? 0 : 1 / ticks;
    known->pace[0] = (float)(way.x * share);
    known->pace[1] = (float)(way.y * share);
    known->pace[2] = (float)(way.z * share);
    known->position = slot->position;
    known->look = slot->look;
    known->pose_tick = s->tick;
    known->resting = resting;
}

/* A solid's pose must be exact for prediction, so it is never extrapolated or in a datagram. */
static void send_pose(sending *s, known_entity *known)
{
    const fwi_entity_slot *slot = fwi_slot_at(s->table, known->slot);
    const bool resting = slot->solid || is_resting(s, slot);
    if (resting)
        fwi_entity_write_change(&s->writer, slot->id, slot->entity,
                                FWI_CHANGE_POSE | FWI_CHANGE_REST);
    if (!slot->solid) /* even at rest, or the client would overshoot while the stream is late */
        fwi_entity_write_pose(&s->writer, slot);
    note_pose(s, known, slot, resting);
}

static void send_data(sending *s, known_entity *known)
{
    const fwi_entity_slot *slot = fwi_slot_at(s->table, known->slot);
    fwi_entity_write_change(&s->writer, slot->id, slot->entity, FWI_CHANGE_DATA);
    known->data_revision = slot->data_revision;
    known->data_waited = 0;
}

/* False if the entity has left again in the same change. */
static bool send_entering(sending *s, known_entity *known)
{
    const fwi_entity_slot *slot = fwi_slot_at(s->table, known->slot);
    const fwi_entity *entity = slot->entity;
    const bool resting = slot->solid || slot->gone || is_resting(s, slot);
    const bool has_origin = s->table->tick - entity->origin_tick <= NEW_TICKS &&
                            fwi_distance(entity->origin, slot->position) > 0;
    fwi_entity_write_change(&s->writer, slot->id, entity,
                            FWI_CHANGE_ENTER | FWI_CHANGE_POSE | FWI_CHANGE_DATA |
                                (has_origin ? FWI_CHANGE_ORIGIN : 0u) |
                                (resting ? FWI_CHANGE_REST : 0u) |
                                (slot->gone ? FWI_CHANGE_LEAVE : 0u));
    known->position = has_origin ? entity->origin : slot->position;
    known->pose_tick = (uint32_t)entity->origin_tick;
    known->data_revision = slot->data_revision;
    note_pose(s, known, slot, resting);
    return !slot->gone;
}

static int compare_ids(const void *a, const void *b)
{
    const fw_entity_id x = ((const known_entity *)a)->id, y = ((const known_entity *)b)->id;
    return (x > y) - (x < y);
}

/* The stream has room for them. */
static void admit(sending *s, known_entity *entering, uint32_t count)
{
    qsort(entering, count, sizeof *entering, compare_ids);
    uint32_t staying = 0;
    for (uint32_t i = 0; i < count; i++)
        if (send_entering(s, &entering[i]))
            entering[staying++] = entering[i];
    known_entity *all = s->stream->known.data;
    uint32_t old = s->stream->count, at = s->stream->count += staying;
    while (staying > 0)
        all[--at] = old > 0 && all[old - 1].id > entering[staying - 1].id ? all[--old]
                                                                          : entering[--staying];
}

static void send_offers(sending *s, known_entity *entering)
{
    fwi_entity_stream *stream = s->stream;
    uint32_t count = 0;
    for (const offer *next = s->offers; next < s->offers + s->offer_count; next++) {
        if (next->kind == OFFER_POSE)
            send_pose(s, (known_entity *)stream->known.data + next->index);
        else if (next->kind == OFFER_DATA)
            send_data(s, (known_entity *)stream->known.data + next->index);
        else if (stream->count + count < FWI_MAX_KNOWN_ENTITIES)
            entering[count++] =
                (known_entity){.id = fwi_slot_at(s->table, next->index)->id, .slot = next->index};
    }
    if (count > 0 && fwi_reserve(s->table->allocator, &stream->known,
                                 (stream->count + count) * sizeof *entering))
        admit(s, entering, count);
}

/* Looks a little beyond the radius, or far beyond it if there is room for many more. */
static double radius_to_scan(const fwi_entity_stream *stream, double range)
{
    const double growth = stream->count < FWI_NEARBY_ENTITIES / 2 ? 4 : 1.125;
    return stream->radius == 0 ? range : fwi_min(stream->radius * growth + 1, range);
}

void fwi_entity_stream_send(fwi_entity_stream *stream, fwi_entity_sender *sender,
                            const fwi_entity_table *table, fw_vec3 place, fwi_peer *peer,
                            fwi_update_queue *updates)
{
    if (table->slot_end == 0 && stream->count == 0)
        return;
    const size_t most_entering = fwi_minu(table->slot_end, FWI_MAX_KNOWN_ENTITIES);
    if (!fwi_reserve(table->allocator, &sender->offers,
                     (2 * (size_t)table->slot_end + 1) * sizeof(offer)) ||
        !fwi_reserve(table->allocator, &sender->entering, most_entering * sizeof(known_entity)))
        return; /* the client catches up at its next turn */
    sender->mark = sender->mark % UINT32_MAX + 1;
    /* Entities that walk into range are far away, and can wait for the next survey. */
    const bool surveys =
        stream->radius == 0 || stream->is_behind ||
        (table->tick / FWI_TICKS_PER_STATE + peer->link.peer) % SURVEY_TURNS == 0 ||
        fwi_distance(place, stream->surveyed_at) > SURVEY_METRES;
    sending s = {
        .stream = stream,
        .table = table,
        .place = place,
        .tick = (uint32_t)table->tick,
        .mark = sender->mark,
        .congested = updates->others.size > MOST_WAITING_BYTES,
        .surveys = surveys,
        .scanned = (float)(surveys ? radius_to_scan(stream, sender->desc->range) : stream->radius),
        .offers = sender->offers.data,
        .writer = {table->tick,
                   {floor(place.x), floor(place.y), floor(place.z)},
                   &peer->link,
                   .changes = fwi_packet_begin(&sender->changes)}};
    const double allowance =
        (double)sender->desc->bytes_per_second * FWI_TICKS_PER_STATE / FW_TICK_RATE;
    review_known(&s);
    offer_unknown(&s);
    if (surveys) {
        fit_radius(&s);
        stream->surveyed_at = place;
    }
    stream->turn_tick = table->tick;
    choose(&s, allowance - stream->debt);
    send_offers(&s, sender->entering.data);
    const double used = (double)fwi_entity_writer_finish(&s.writer, updates);
    stream->debt = fwi_max(stream->debt + used - allowance, 0);
}
