/*
 * Gives each client the records within so many of itself at every level: exact edits nearby, and
 * ever coarser ones farther out. It then gets each change to those, until it has moved away.
 */
#include "net/server.h"

#include "base/hash.h"

enum {
    SLACK = 2, /* records by which one may lie beyond the radius, and be kept */
    MOST_ITEM_BYTES = 1 << 20,
    VISITS_PER_TICK = 8192, /* these two are for all clients together */
    RECORDS_PER_TICK = 512
};

typedef struct fwi_known {
    fwi_record_key key;
    uint8_t children; /* that the world has */
    bool used;
    uint16_t swept; /* the round in which all below it was put right */
} known;

static size_t home_of(const fwi_interest *interest, fwi_record_key key)
{
    return fwi_key_hash(key) & (interest->capacity - 1);
}

static known *probe(const fwi_interest *interest, fwi_record_key key)
{
    for (size_t at = home_of(interest, key);; at = (at + 1) & (interest->capacity - 1))
        if (!interest->slots[at].used || fwi_keys_are_equal(interest->slots[at].key, key))
            return &interest->slots[at];
}

static known *find(const fwi_interest *interest, fwi_record_key key)
{
    known *slot = interest->count ? probe(interest, key) : NULL;
    return slot && slot->used ? slot : NULL;
}

static bool remember(fwi_interest *interest, const fwi_record *record)
{
    const fw_allocator *allocator = interest->items.allocator;
    if (2 * interest->count >= interest->capacity) {
        fwi_interest larger = {.capacity = interest->capacity ? 2 * interest->capacity : 256};
        larger.slots = fwi_alloc_zeroed(allocator, larger.capacity * sizeof(known));
        if (!larger.slots)
            return false;
        for (size_t i = 0; i < interest->capacity; i++)
            if (interest->slots[i].used)
                *probe(&larger, interest->slots[i].key) = interest->slots[i];
        fwi_free(*allocator, interest->slots);
        interest->slots = larger.slots;
        interest->capacity = larger.capacity;
    }
    *probe(interest, record->key) = (known){record->key, record->children, true, 0};
    interest->count++;
    return true;
}

static void forget_below(fwi_interest *interest, fwi_record_key key)
{
    const known *slot = find(interest, key);
    if (!slot)
        return;
    const uint8_t children = slot->children;
    const size_t mask = interest->capacity - 1;
    size_t gap = (size_t)(slot - interest->slots);
    for (size_t at = (gap + 1) & mask; interest->slots[at].used; at = (at + 1) & mask) {
        if (fwi_may_move_up(at, home_of(interest, interest->slots[at].key), gap, mask)) {
            interest->slots[gap] = interest->slots[at];
            gap = at;
        }
    }
    interest->slots[gap].used = false;
    interest->count--;
    for (int i = 0; i < 8; i++)
        if (children >> i & 1)
            forget_below(interest, fwi_key_child(key, i));
}

void fwi_interest_destroy(fwi_interest *interest, const fw_allocator *allocator)
{
    fwi_free(*allocator, interest->slots);
    fwi_free(*allocator, interest->items.buffer.data);
}

/* Empty levels only lead to the others. */
static bool is_within(const fwi_interest *interest, fwi_record_key key, int64_t radius)
{
    const fwi_record_key centre = interest->centres[key.kind];
    if (key.level >= fwi_content_levels(key))
        radius = (radius >> (key.level + 1 - fwi_content_levels(key))) + 1;
    return llabs(key.x - ((int64_t)centre.x >> key.level)) <= radius &&
           llabs(key.y - ((int64_t)centre.y >> key.level)) <= radius &&
           llabs(key.z - ((int64_t)centre.z >> key.level)) <= radius;
}

/* Smooth ground is drawn finer than blocks are. */
static bool is_near(const fwi_interest *interest, fwi_record_key key, int64_t slack)
{
    return is_within(interest, key,
                     interest->radius * (key.kind == FWI_GROUND_RECORD ? 2 : 1) + slack);
}

static void sweep_afresh(fwi_interest *interest)
{
    interest->stale = true;
    interest->round = (uint16_t)(interest->round % UINT16_MAX + 1);
}

static void begin_item(fwi_interest *interest, fwi_item_kind kind, fwi_record_key key)
{
    fwi_put_fixed(&interest->items, kind, 1);
    fwi_key_write(key, &interest->last_key, &interest->items);
}

static void forget(fwi_interest *interest, fwi_record_key key)
{
    begin_item(interest, FWI_ITEM_FORGET, key);
    forget_below(interest, key);
}

static void send_whole(fwi_interest *interest, const fwi_record *record)
{
    begin_item(interest, FWI_ITEM_RECORD, record->key);
    fwi_difference_write(record, NULL, &interest->items);
    interest->items.failed |= !remember(interest, record);
}

static bool can_have(const fw_server *server, fwi_record_kind kind)
{
    const bool blocks = fw_world_description(server->world)->ground == FW_GROUND_BLOCKS;
    return kind != (blocks ? FWI_GROUND_RECORD : FWI_BLOCK_RECORD);
}

/* After a vast edit, it is less to send the result at the client's own pace. */
static void start_over(const fw_server *server, fwi_interest *interest)
{
    interest->items.size = 0;
    interest->last_key = (fwi_record_key){0};
    sweep_afresh(interest);
    for (fwi_record_kind kind = 0; kind < FWI_RECORD_KINDS; kind++)
        if (can_have(server, kind))
            forget(interest, fwi_key_top(kind));
}

static void spread(void *user, const fwi_record *now, const fwi_words *before)
{
    fw_server *server = user;
    const fwi_record_key key = now->key;
    const bool differs = fwi_difference_write(now, before, fwi_message_begin(&server->scratch, 0));
    FWI_EACH_PLAYER(server, session)
    {
        fwi_interest *interest = &session->interest;
        if (!interest->stale && !is_near(interest, key, SLACK))
            continue;
        known *slot = find(interest, key);
        if (slot)
            slot->children = now->children;
        if (slot && differs) {
            begin_item(interest, FWI_ITEM_RECORD, key);
            fwi_put_bytes(&interest->items, server->scratch.buffer.data, server->scratch.size);
            interest->items.failed |= server->scratch.failed;
            if (interest->items.size > MOST_ITEM_BYTES)
                start_over(server, interest);
        } else if (!slot && is_near(interest, key, 0)) {
            const bool attached = key.level == FWI_TOP_LEVEL || find(interest, fwi_key_parent(key));
            if (attached && interest->items.size < MOST_ITEM_BYTES / 2)
                send_whole(interest, now);
            else if (attached || !interest->stale) /* else a sweep has yet to reach its parent */
                sweep_afresh(interest);
        }
    }
}

typedef struct sweep {
    const fw_world *world;
    fwi_session *session;
    uint32_t visits, records;
    bool only_nearest;
} sweep;

/* False if it had to stop short. */
static bool sweep_below(sweep *s, fwi_record_key key)
{
    fwi_interest *interest = &s->session->interest;
    if (s->only_nearest && !is_within(interest, key, FWI_NEAREST_RECORDS))
        return true;
    known *slot = find(interest, key);
    uint8_t children = slot ? slot->children : 0;
    s->visits++;
    if (slot && slot->swept == interest->round)
        return true;
    if (!is_near(interest, key, slot ? SLACK : 0)) {
        if (slot)
            forget(interest, key);
        return true;
    }
    if (!slot) {
        if (s->records >= RECORDS_PER_TICK || interest->items.failed ||
            interest->items.size + fwi_link_backlog(&s->session->link) >= FWI_WINDOW / 2)
            return false;
        fwi_record record;
        s->records++;
        if (fwi_mirror_read(s->world, key, &record))
            send_whole(interest, &record);
        fwi_words_release(interest->items.allocator, record.words);
        children = record.children;
    }
    for (int i = 0; key.level > 0 && i < 8; i++)
        if (children >> i & 1 && !sweep_below(s, fwi_key_child(key, i)))
            return false;
    slot = children && !s->only_nearest ? find(interest, key) : NULL; /* it may have moved */
    if (slot)
        slot->swept = interest->round;
    return true;
}

/* What the player stands on comes first, since the rest may take many ticks. */
static void sweep_session(const fw_server *server, sweep *s)
{
    fwi_interest *interest = &s->session->interest;
    for (int pass = 0; pass < 2; pass++) {
        s->only_nearest = pass == 0;
        for (fwi_record_kind kind = 0; kind < FWI_RECORD_KINDS; kind++)
            if (can_have(server, kind) && !sweep_below(s, fwi_key_top(kind)))
                return;
    }
    if (!interest->synced)
        fwi_put_fixed(&s->session->news, FWI_ITEM_SYNCED, 1);
    interest->synced = true;
    interest->stale = false;
}

static void follow(const fw_server *server, fwi_session *session)
{
    fwi_interest *interest = &session->interest;
    for (fwi_record_kind kind = 0; kind < FWI_RECORD_KINDS; kind++) {
        if (!can_have(server, kind))
            continue;
        const fwi_record_key centre =
            fwi_mirror_key_at(server->world, kind, session->player.mover.position);
        if (interest->round == 0 || !fwi_keys_are_equal(centre, interest->centres[kind]))
            sweep_afresh(interest);
        interest->centres[kind] = centre;
    }
}

void fwi_interest_tick(fw_server *server)
{
    FWI_EACH_PLAYER(server, session)
    {
        follow(server, session);
    }
    fwi_mirror_begin(server->world);
    fwi_mirror_revisions(server->world, spread, server);
    sweep s = {.world = server->world};
    for (uint32_t n = 0;
         n < server->session_end && s.visits < VISITS_PER_TICK && s.records < RECORDS_PER_TICK;
         n++) {
        server->next_sweep = (server->next_sweep + 1) % server->session_end;
        s.session = server->sessions[server->next_sweep];
        if (fwi_is_playing(s.session) && s.session->interest.stale)
            sweep_session(server, &s);
    }
    fwi_mirror_end(server->world);
}
