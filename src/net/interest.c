#include "net/server.h"

#include "base/maths.h"

/* A player starts once it has the records this near, which is farther than it can reach or run. */
#define START_METRES 16

enum {
    MOST_ITEM_BYTES = 1 << 20,
    MOST_VIEW_RECORDS = 1 << 18, /* bounds the server's own table for each client */
    VISITS_PER_TICK = 8192,      /* these three are for all clients together */
    RECORDS_PER_TICK = 512,
    BYTES_PER_TICK = 256 * 1024
};

void fwi_interest_init(fwi_interest *interest, const fw_allocator *allocator)
{
    *interest = (fwi_interest){.held.allocator = allocator,
                               .sweep.queue.allocator = allocator,
                               .items.allocator = allocator,
                               .needs_sweep = true};
}

void fwi_interest_destroy(fwi_interest *interest)
{
    fwi_held_destroy(&interest->held);
    fwi_free(*interest->items.allocator, interest->sweep.queue.entries.data);
    fwi_free(*interest->items.allocator, interest->items.buffer.data);
}

void fwi_interest_read_limits(fwi_interest *interest, const fw_world *world, fwi_reader *in)
{
    const int32_t radius = (int32_t)fwi_get_count(in, FWI_FARTHEST_RECORDS);
    in->failed |= radius < FWI_NEAREST_RECORDS;
    fwi_scope_init(&interest->scope, world, radius);
    /* Under half, since a sweep sends what is near before it forgets what is far. */
    interest->view_budget = fwi_get_count(in, UINT32_MAX) * 400000;
}

void fwi_interest_read_areas(fwi_interest *interest, fwi_reader *in)
{
    fwi_area areas[FWI_MOST_AREAS];
    uint32_t count = 0;
    interest->asked = fwi_get_count(in, UINT64_MAX);
    while (in->left > 0 && !in->failed && count < FWI_MOST_AREAS)
        areas[count++] = fwi_area_read(in);
    fwi_scope_set_areas(&interest->scope, areas, count);
    interest->needs_sweep = true;
}

static void begin_item(fwi_interest *interest, fwi_item_kind kind, fwi_record_key key)
{
    fwi_put_fixed(&interest->items, kind, 1);
    fwi_key_write(key, &interest->last_key, &interest->items);
}

static void forget(fwi_interest *interest, fwi_record_key key)
{
    begin_item(interest, FWI_ITEM_FORGET, key);
    fwi_held_remove(&interest->held, key);
}

static void send_whole(fwi_interest *interest, const fwi_record *record)
{
    begin_item(interest, FWI_ITEM_RECORD, record->key);
    fwi_difference_write(record, NULL, &interest->items);
    interest->items.failed |= !fwi_held_put(&interest->held, record);
}

static bool is_needed(const fwi_interest *interest, fwi_record_key key, fwi_margin margin)
{
    return fwi_player_needs(&interest->scope, key, margin) ||
           fwi_views_need(&interest->scope, key, margin);
}

static void enqueue(fwi_interest *interest, fwi_record_key key)
{
    const fwi_queued_record entry = {(float)fwi_scope_distance(&interest->scope, key), key};
    interest->items.failed |= !fwi_queue_push(&interest->sweep.queue, entry);
}

static void restart_sweep(fwi_interest *interest, const fw_world *world)
{
    interest->sweep = (fwi_sweep){.queue = interest->sweep.queue};
    interest->sweep.queue.count = 0;
    interest->needs_sweep = false;
    for (fwi_record_kind kind = 0; kind < FWI_RECORD_KINDS; kind++)
        if (fwi_world_has_kind(world, kind))
            enqueue(interest, fwi_key_top(kind));
}

void fwi_interest_start_over(fwi_interest *interest, const fw_world *world)
{
    interest->items.size = 0;
    interest->last_key = (fwi_record_key){0};
    for (fwi_record_kind kind = 0; kind < FWI_RECORD_KINDS; kind++)
        if (fwi_world_has_kind(world, kind))
            forget(interest, fwi_key_top(kind));
    restart_sweep(interest, world);
}

/* Whether the client holds the record's parent, and the world still has the record under that. */
static bool is_attached(const fwi_interest *interest, fwi_record_key key)
{
    if (key.level == FWI_TOP_LEVEL)
        return true;
    const fwi_held_record *parent = fwi_held_find(&interest->held, fwi_key_parent(key));
    return parent && parent->children & fwi_key_bit(key);
}

static bool has_room_for_views(const fwi_interest *interest)
{
    return interest->held.bytes < 2 * interest->view_budget &&
           interest->held.count < 2 * MOST_VIEW_RECORDS;
}

/* `difference` is NULL if the record's entries are as they were. */
static void revise_held(fwi_interest *interest, const fwi_held_record *held, const fwi_record *now,
                        const fwi_writer *difference)
{
    const uint32_t vanished = held->children & ~(uint32_t)now->children;
    for (int i = 0; i < 8; i++)
        if (vanished >> i & 1 && fwi_held_find(&interest->held, fwi_key_child(now->key, i)))
            forget(interest, fwi_key_child(now->key, i));
    interest->items.failed |= !fwi_held_put(&interest->held, now);
    if (!difference)
        return;
    begin_item(interest, FWI_ITEM_RECORD, now->key);
    fwi_put_bytes(&interest->items, difference->buffer.data, difference->size);
    interest->items.failed |= difference->failed;
}

/* A new record goes out at once if it can, so that it arrives with the verdict on its edit. */
static void revise_unheld(fwi_interest *interest, const fwi_record *now)
{
    if ((fwi_words_count(now->words) == 0 && !now->children) ||
        !is_needed(interest, now->key, FWI_TO_SEND) || !is_attached(interest, now->key))
        return;
    const bool at_once =
        interest->items.size < MOST_ITEM_BYTES / 2 &&
        (has_room_for_views(interest) || fwi_player_needs(&interest->scope, now->key, FWI_TO_SEND));
    if (at_once)
        send_whole(interest, now);
    interest->needs_sweep |= !at_once;
    if (at_once && now->children) /* a child that vanished and came back is revised before it */
        enqueue(interest, now->key);
}

static void spread(void *user, const fwi_record *now, const fwi_words *before)
{
    fw_server *server = user;
    const bool differs = fwi_difference_write(now, before, fwi_message_begin(&server->scratch, 0));
    FWI_EACH_PLAYER(server, session)
    {
        fwi_interest *interest = &session->interest;
        const bool settled = interest->sweep.queue.count == 0 && !interest->needs_sweep;
        if (settled && !is_needed(interest, now->key, FWI_TO_KEEP))
            continue;
        const fwi_held_record *held = fwi_held_find(&interest->held, now->key);
        if (held)
            revise_held(interest, held, now, differs ? &server->scratch : NULL);
        else
            revise_unheld(interest, now);
        /* After a vast edit, it is less to send the result at the client's own pace. */
        if (held && differs && interest->items.size > MOST_ITEM_BYTES)
            fwi_interest_start_over(interest, server->world);
    }
}

/* What all the sweeps of one tick have used. */
typedef struct effort {
    uint32_t visits, records;
    size_t bytes;
} effort;

static bool is_spent(const effort *e)
{
    return e->visits >= VISITS_PER_TICK || e->records >= RECORDS_PER_TICK ||
           e->bytes >= BYTES_PER_TICK;
}

/* If its views need more than a client has memory for, it gets the nearest part. */
static bool is_wanted(fwi_interest *interest, fwi_record_key key, bool held)
{
    const fwi_margin margin = held ? FWI_TO_KEEP : FWI_TO_SEND;
    if (fwi_player_needs(&interest->scope, key, margin))
        return true;
    if (interest->sweep.bytes > interest->view_budget ||
        interest->sweep.records > MOST_VIEW_RECORDS ||
        !fwi_views_need(&interest->scope, key, margin))
        return false;
    if (held || has_room_for_views(interest))
        return true;
    interest->needs_sweep = true; /* once this sweep has forgotten what lies farther out */
    interest->sweep.has_sent = false;
    return false;
}

static void load_and_send(const fw_world *world, fwi_session *session, fwi_record_key key,
                          effort *e)
{
    fwi_interest *interest = &session->interest;
    const size_t size = interest->items.size;
    fwi_record record;
    if (fwi_mirror_read(world, key, &record)) {
        send_whole(interest, &record);
        interest->sweep.has_sent = session->urgent = true;
    }
    fwi_words_release(interest->items.allocator, record.words);
    e->records++;
    e->bytes += interest->items.size - size;
}

static void pass_through(fwi_interest *interest, fwi_held_record record)
{
    interest->sweep.bytes += record.bytes;
    interest->sweep.records++;
    for (int i = 0; record.key.level > 0 && i < 8; i++) {
        if (!(record.children >> i & 1))
            continue;
        const fwi_record_key child = fwi_key_child(record.key, i);
        const bool held = fwi_held_find(&interest->held, child);
        if (is_needed(interest, child, held ? FWI_TO_KEEP : FWI_TO_SEND))
            enqueue(interest, child);
        else if (held)
            forget(interest, child);
    }
}

/* Deals with the nearest record of the queue. False if that must wait for the connection. */
static bool visit_nearest(const fw_world *world, fwi_session *session, effort *e)
{
    fwi_interest *interest = &session->interest;
    const fwi_record_key key = fwi_queue_nearest(&interest->sweep.queue).key;
    const fwi_held_record *held = fwi_held_find(&interest->held, key);
    const bool wanted = (held || is_attached(interest, key)) && is_wanted(interest, key, held);
    /* Part of the window is left for changes and verdicts. */
    if (wanted && !held &&
        interest->items.size + fwi_link_backlog(&session->link) >= session->window / 4 * 3)
        return false;
    fwi_queue_pop(&interest->sweep.queue);
    e->visits++;
    if (!wanted) {
        if (held)
            forget(interest, key);
        return true;
    }
    if (!held) {
        load_and_send(world, session, key, e);
        held = fwi_held_find(&interest->held, key);
    }
    if (held)
        pass_through(interest, *held);
    return true;
}

static void report_progress(fwi_session *session)
{
    fwi_interest *interest = &session->interest;
    const fwi_record_queue *queue = &interest->sweep.queue;
    const fw_vec3 ground = interest->scope.grids[FWI_GROUND_RECORD].size;
    /* A cell of ground takes its far corners from the next record. */
    const double start = START_METRES + hypot(ground.x, ground.z) / FWI_CHUNK;
    if (!interest->started && (queue->count == 0 || fwi_queue_nearest(queue).distance > start)) {
        fwi_put_fixed(&session->news, FWI_ITEM_START, 1);
        interest->started = session->urgent = true;
    }
    if (queue->count == 0 && !interest->needs_sweep && interest->answered != interest->asked) {
        fwi_put_fixed(&session->news, FWI_ITEM_SERVED, 1);
        fwi_put_count(&session->news, interest->answered = interest->asked);
    }
}

/*
 * A view that keeps turning would keep a sweep from ever getting past the records that are held
 * already. So only the player's own move restarts a sweep that has yet to send any.
 */
static void follow(const fw_world *world, fwi_session *session)
{
    fwi_interest *interest = &session->interest;
    const fwi_sweep *sweep = &interest->sweep;
    if (fwi_scope_follow(&interest->scope, world, session->player.mover.position) ||
        (interest->needs_sweep && (sweep->queue.count == 0 || sweep->has_sent)))
        restart_sweep(interest, world);
}

void fwi_interest_tick(fw_server *server)
{
    FWI_EACH_PLAYER(server, session)
    {
        follow(server->world, session);
    }
    fwi_mirror_begin(server->world);
    fwi_mirror_revisions(server->world, spread, server);
    effort e = {0};
    for (uint32_t n = 0; n < server->session_end && !is_spent(&e); n++) {
        server->next_sweep = (server->next_sweep + 1) % server->session_end;
        fwi_session *session = server->sessions[server->next_sweep];
        if (!fwi_is_playing(session) || session->interest.sweep.queue.count == 0)
            continue;
        while (session->interest.sweep.queue.count > 0 && !session->interest.items.failed &&
               !is_spent(&e) && visit_nearest(server->world, session, &e))
            continue;
        report_progress(session);
    }
    fwi_mirror_end(server->world);
}
