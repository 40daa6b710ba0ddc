#include "net/server/record_stream.h"

#include "codec/differences.h"
#include "net/wire/fields.h"
#include "net/wire/record_keys.h"

/* A player starts once it has the records this near, which is farther than it can reach or run. */
#define START_METRES 16

enum {
    MAX_QUEUED_BYTES = 1 << 20,
    MAX_VIEW_RECORDS = 1 << 18, /* bounds the server's own table for each client */
    VISITS_PER_TICK = 8192,     /* these three are for all clients together */
    RECORDS_PER_TICK = 512,
    BYTES_PER_TICK = 256 * 1024
};

bool fwi_sweep_budget_is_spent(const fwi_sweep_budget *budget)
{
    return budget->visits >= VISITS_PER_TICK || budget->records >= RECORDS_PER_TICK ||
           budget->bytes >= BYTES_PER_TICK;
}

void fwi_record_stream_init(fwi_record_stream *stream, const fwi_peer *peer,
                            fwi_update_queue *updates, const fw_allocator *allocator)
{
    *stream = (fwi_record_stream){
        .peer = peer, .updates = updates, .sweep.queue.allocator = allocator, .needs_sweep = true};
    fwi_held_init(&stream->held, allocator);
}

void fwi_record_stream_destroy(fwi_record_stream *stream)
{
    fwi_held_destroy(&stream->held);
    fwi_record_queue_destroy(&stream->sweep.queue);
}

void fwi_record_stream_read_limits(fwi_record_stream *stream, const fw_world *world, fwi_reader *in)
{
    const int32_t radius = (int32_t)fwi_get_count(in, FWI_MAX_RADIUS);
    in->failed |= radius < FWI_MIN_RADIUS;
    fwi_interest_init(&stream->interest, world, radius);
    /* 40% of each megabyte, since a sweep sends what is near before it forgets what is far. */
    stream->view_budget = fwi_get_count(in, UINT32_MAX) * 400000;
}

void fwi_record_stream_read_areas(fwi_record_stream *stream, fwi_reader *in)
{
    fwi_area areas[FWI_MAX_AREAS];
    uint32_t count = 0;
    stream->requested = fwi_get_count(in, UINT64_MAX);
    while (in->left > 0 && !in->failed && count < FWI_MAX_AREAS)
        areas[count++] = fwi_area_read(in);
    fwi_interest_set_areas(&stream->interest, areas, count);
    stream->needs_sweep = true;
}

static size_t queued_bytes(const fwi_record_stream *stream)
{
    return stream->updates->records.size;
}

static void hold(fwi_record_stream *stream, const fwi_record *record)
{
    if (!fwi_held_put(&stream->held, record))
        fwi_update_fail(stream->updates);
}

static void forget(fwi_record_stream *stream, fwi_record_key key)
{
    (void)fwi_update_add_record(stream->updates, FWI_ITEM_FORGET, key);
    fwi_held_remove(&stream->held, key);
}

static void send_whole(fwi_record_stream *stream, const fwi_record *record)
{
    fwi_difference_write(record, NULL,
                         fwi_update_add_record(stream->updates, FWI_ITEM_RECORD, record->key));
    hold(stream, record);
}

static bool is_needed(const fwi_record_stream *stream, fwi_record_key key,
                      fwi_hysteresis hysteresis)
{
    return fwi_interest_of_player(&stream->interest, key, hysteresis) ||
           fwi_interest_of_views(&stream->interest, key, hysteresis);
}

static void enqueue(fwi_record_stream *stream, fwi_record_key key)
{
    const fwi_queued_record entry = {(float)fwi_interest_distance(&stream->interest, key), key};
    if (!fwi_record_queue_push(&stream->sweep.queue, entry))
        fwi_update_fail(stream->updates);
}

static void restart_sweep(fwi_record_stream *stream, const fw_world *world)
{
    stream->sweep = (fwi_sweep){.queue = stream->sweep.queue};
    fwi_record_queue_clear(&stream->sweep.queue);
    stream->needs_sweep = false;
    for (fwi_record_kind kind = 0; kind < FWI_RECORD_KINDS; kind++)
        if (fwi_kind_is_sent(world, kind))
            enqueue(stream, fwi_key_top(kind));
}

void fwi_record_stream_reset(fwi_record_stream *stream, const fw_world *world)
{
    fwi_update_discard_records(stream->updates);
    for (fwi_record_kind kind = 0; kind < FWI_RECORD_KINDS; kind++)
        if (fwi_kind_is_sent(world, kind))
            forget(stream, fwi_key_top(kind));
    restart_sweep(stream, world);
}

/*
 * If every change of area restarted the sweep, a view that keeps turning would keep it from getting
 * past the records that are held already. So until a sweep has sent a record, only the player's own
 * move restarts it.
 */
void fwi_record_stream_follow(fwi_record_stream *stream, const fw_world *world, fw_vec3 player)
{
    const fwi_sweep *sweep = &stream->sweep;
    if (fwi_interest_follow(&stream->interest, world, player) ||
        (stream->needs_sweep && (sweep->queue.count == 0 || sweep->has_sent)))
        restart_sweep(stream, world);
}

/* Whether the client holds the record's parent, and the world still has the record under that. */
static bool is_attached(const fwi_record_stream *stream, fwi_record_key key)
{
    if (key.level == FWI_TOP_LEVEL)
        return true;
    const fwi_held_record *parent = fwi_held_find(&stream->held, fwi_key_parent(key));
    return parent && parent->children & fwi_key_bit(key);
}

static bool has_room_for_views(const fwi_record_stream *stream)
{
    return stream->held.bytes < 2 * stream->view_budget &&
           fwi_held_count(&stream->held) < 2 * MAX_VIEW_RECORDS;
}

static void change_held(fwi_record_stream *stream, const fwi_held_record *held,
                        const fwi_record *now, const fwi_writer *difference)
{
    const uint32_t vanished = held->children & ~(uint32_t)now->children;
    for (int i = 0; i < 8; i++)
        if (vanished >> i & 1 && fwi_held_find(&stream->held, fwi_key_child(now->key, i)))
            forget(stream, fwi_key_child(now->key, i));
    hold(stream, now);
    if (!difference)
        return;
    fwi_put_bytes(fwi_update_add_record(stream->updates, FWI_ITEM_RECORD, now->key),
                  difference->buffer.data, difference->size);
    if (difference->failed)
        fwi_update_fail(stream->updates);
}

/* A new record goes out at once if it can, so that it arrives with the answer to its edit. */
static void change_unheld(fwi_record_stream *stream, const fwi_record *now)
{
    if ((fwi_words_count(now->words) == 0 && !now->children) ||
        !is_needed(stream, now->key, FWI_TO_SEND) || !is_attached(stream, now->key))
        return;
    const bool at_once = queued_bytes(stream) < MAX_QUEUED_BYTES / 2 &&
                         (has_room_for_views(stream) ||
                          fwi_interest_of_player(&stream->interest, now->key, FWI_TO_SEND));
    if (!at_once) {
        stream->needs_sweep = true;
        return;
    }
    send_whole(stream, now);
    if (now->children) /* a child that vanished and came back is reported before its parent */
        enqueue(stream, now->key);
}

void fwi_record_stream_change(fwi_record_stream *stream, const fw_world *world,
                              const fwi_record *now, const fwi_writer *difference)
{
    const bool idle = stream->sweep.queue.count == 0 && !stream->needs_sweep;
    if (idle && !is_needed(stream, now->key, FWI_TO_KEEP))
        return;
    const fwi_held_record *held = fwi_held_find(&stream->held, now->key);
    if (!held) {
        change_unheld(stream, now);
        return;
    }
    change_held(stream, held, now, difference);
    /* After a vast edit, sending the result at the client's pace needs less memory than this. */
    if (difference && queued_bytes(stream) > MAX_QUEUED_BYTES)
        fwi_record_stream_reset(stream, world);
}

/* If a client's views need more than it has memory for, it gets the nearest part. */
static bool is_wanted(fwi_record_stream *stream, fwi_record_key key, bool held)
{
    const fwi_hysteresis hysteresis = held ? FWI_TO_KEEP : FWI_TO_SEND;
    if (fwi_interest_of_player(&stream->interest, key, hysteresis))
        return true;
    if (stream->sweep.bytes > stream->view_budget || stream->sweep.records > MAX_VIEW_RECORDS ||
        !fwi_interest_of_views(&stream->interest, key, hysteresis))
        return false;
    if (held || has_room_for_views(stream))
        return true;
    stream->needs_sweep = true; /* once this sweep has forgotten what lies farther out */
    stream->sweep.has_sent = false;
    return false;
}

static void load_and_send(fwi_record_stream *stream, const fw_world *world, fwi_record_key key,
                          fwi_sweep_budget *budget)
{
    const size_t before = queued_bytes(stream);
    fwi_record record;
    if (fwi_replication_read(world, key, &record)) {
        send_whole(stream, &record);
        stream->sweep.has_sent = true;
        fwi_update_set_urgent(stream->updates);
    }
    fwi_words_release(&fw_world_description(world)->allocator, record.words);
    budget->records++;
    budget->bytes += queued_bytes(stream) - before;
}

/* `record` is a copy, since forgetting a child moves entries of the table. */
static void visit_children(fwi_record_stream *stream, fwi_held_record record)
{
    stream->sweep.bytes += record.bytes;
    stream->sweep.records++;
    for (int i = 0; record.key.level > 0 && i < 8; i++) {
        if (!(record.children >> i & 1))
            continue;
        const fwi_record_key child = fwi_key_child(record.key, i);
        const bool held = fwi_held_find(&stream->held, child);
        if (is_needed(stream, child, held ? FWI_TO_KEEP : FWI_TO_SEND))
            enqueue(stream, child);
        else if (held)
            forget(stream, child);
    }
}

/* Handles the nearest record of the queue. False if that must wait for room in the window. */
static bool visit_nearest(fwi_record_stream *stream, const fw_world *world,
                          fwi_sweep_budget *budget)
{
    const fwi_peer *peer = stream->peer;
    const fwi_record_key key = fwi_record_queue_nearest(&stream->sweep.queue).key;
    const fwi_held_record *held = fwi_held_find(&stream->held, key);
    const bool wanted = (held || is_attached(stream, key)) && is_wanted(stream, key, held);
    /* A quarter of the window is left for changes and for answers to edits. */
    if (wanted && !held &&
        queued_bytes(stream) + fwi_link_backlog(&peer->link) >= peer->window / 4 * 3)
        return false;
    fwi_record_queue_pop(&stream->sweep.queue);
    budget->visits++;
    if (!wanted) {
        if (held)
            forget(stream, key);
        return true;
    }
    if (!held) {
        load_and_send(stream, world, key, budget);
        held = fwi_held_find(&stream->held, key);
    }
    if (held)
        visit_children(stream, *held);
    return true;
}

static void report_progress(fwi_record_stream *stream)
{
    const fwi_record_queue *queue = &stream->sweep.queue;
    const fw_vec3 ground = stream->interest.grids[FWI_GROUND_RECORD].size;
    /* A cell of ground takes its far corners from the next record. */
    const double start = START_METRES + hypot(ground.x, ground.z) / FWI_CHUNK;
    if (!stream->started &&
        (queue->count == 0 || fwi_record_queue_nearest(queue).distance > start)) {
        stream->started = true;
        (void)fwi_update_add(stream->updates, FWI_ITEM_START);
        fwi_update_set_urgent(stream->updates);
    }
    if (queue->count == 0 && !stream->needs_sweep && stream->served != stream->requested) {
        stream->served = stream->requested;
        fwi_put_count(fwi_update_add(stream->updates, FWI_ITEM_SERVED), stream->served);
    }
}

void fwi_record_stream_sweep(fwi_record_stream *stream, const fw_world *world,
                             fwi_sweep_budget *budget)
{
    if (stream->sweep.queue.count == 0)
        return;
    while (stream->sweep.queue.count > 0 && !stream->updates->records.failed &&
           !fwi_sweep_budget_is_spent(budget) && visit_nearest(stream, world, budget))
        continue;
    report_progress(stream);
}
