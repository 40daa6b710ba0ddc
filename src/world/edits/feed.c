#include "world/edits/feed.h"

#include "base/error.h"
#include "world/edits/editor.h"
#include "world/lifetime.h"

enum { DEFAULT_CAPACITY = 1 << 16, MOST_CAPACITY = 1 << 24 };

struct fw_change_feed {
    fw_world *world;
    fw_change_feed *next; /* under the writer's lock */
    fwi_mutex mutex;
    fw_change overflow; /* comes after the queue; its kind is 0 if there is none */
    uint32_t capacity, first, count;
    uint32_t published_count; /* the rest belongs to the transaction that is ending */
    bool is_overflow_published;
    fw_change queue[];
};

fw_result fw_change_feed_create(fw_world *world, uint32_t capacity, fw_change_feed **out_feed,
                                fw_error *error)
{
    if (!out_feed)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "out_feed is NULL");
    *out_feed = NULL;
    const fw_result result = fwi_world_check_open(world, error);
    if (result != FW_OK)
        return result;
    if (capacity > MOST_CAPACITY)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "a feed's capacity is %u; the limit is %d", capacity,
                        MOST_CAPACITY);
    capacity = capacity ? capacity : DEFAULT_CAPACITY;
    const fw_allocator *allocator = &world->desc->allocator;
    fw_change_feed *feed = fwi_alloc(allocator, sizeof *feed + capacity * sizeof *feed->queue);
    if (feed)
        *feed = (fw_change_feed){.world = world, .capacity = capacity};
    if (!feed || !fwi_mutex_init(&feed->mutex)) {
        fwi_free(*allocator, feed);
        return FWI_NO_MEMORY(error, "the feed");
    }
    fwi_editor *editor = fwi_transaction_begin(world);
    feed->next = editor->feeds;
    editor->feeds = feed;
    fwi_transaction_end(editor, FW_CAUSE_EDIT, 0);
    fwi_world_add_user(world);
    *out_feed = feed;
    return FW_OK;
}

void fw_change_feed_destroy(fw_change_feed *feed)
{
    if (!feed)
        return;
    fw_world *world = feed->world;
    fwi_editor *editor = fwi_transaction_begin(world);
    fw_change_feed **link = &editor->feeds;
    while (*link != feed)
        link = &(*link)->next;
    *link = feed->next;
    fwi_transaction_end(editor, FW_CAUSE_EDIT, 0);
    fwi_mutex_destroy(&feed->mutex);
    fwi_free(world->desc->allocator, feed);
    fwi_world_remove_user(world);
}

bool fw_change_feed_next(fw_change_feed *feed, fw_change *out_change)
{
    if (!feed || !out_change)
        return false;
    fwi_mutex_lock(&feed->mutex);
    *out_change = (fw_change){0};
    if (feed->published_count > 0) {
        *out_change = feed->queue[feed->first];
        feed->published_count--;
        feed->count--;
        feed->first = feed->count ? (feed->first + 1) % feed->capacity : 0;
    } else if (feed->is_overflow_published) {
        *out_change = feed->overflow;
        feed->overflow = (fw_change){0};
    }
    fwi_mutex_unlock(&feed->mutex);
    return out_change->kind != 0;
}

static bool has_room(const fw_change_feed *feed)
{
    return feed->count < feed->capacity && !feed->overflow.kind;
}

bool fwi_feeds_have_room(fw_change_feed *first)
{
    bool any = false;
    for (fw_change_feed *feed = first; feed && !any; feed = feed->next) {
        fwi_mutex_lock(&feed->mutex);
        any = has_room(feed);
        fwi_mutex_unlock(&feed->mutex);
    }
    return any;
}

static int32_t lesser(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static int32_t greater(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static void widen_overflow(fw_change *overflow, const fw_change *change)
{
    const fw_block_box a = overflow->kind ? overflow->box : change->box, b = change->box;
    const fw_block_place low = {lesser(a.low.x, b.low.x), lesser(a.low.y, b.low.y),
                                lesser(a.low.z, b.low.z)};
    const fw_block_place high = {greater(a.high.x, b.high.x), greater(a.high.y, b.high.y),
                                 greater(a.high.z, b.high.z)};
    *overflow = (fw_change){.kind = FW_CHANGE_OVERFLOW,
                            .cause = change->cause,
                            .tag = change->tag,
                            .place = low,
                            .box = {low, high}};
}

void fwi_feeds_add(fw_change_feed *first, const fw_change *change)
{
    for (fw_change_feed *feed = first; feed; feed = feed->next) {
        fwi_mutex_lock(&feed->mutex);
        if (has_room(feed) && change->kind != FW_CHANGE_OVERFLOW) {
            feed->queue[(feed->first + feed->count++) % feed->capacity] = *change;
        } else {
            widen_overflow(&feed->overflow, change);
            feed->is_overflow_published = false;
        }
        fwi_mutex_unlock(&feed->mutex);
    }
}

void fwi_feeds_publish(fw_change_feed *first)
{
    for (fw_change_feed *feed = first; feed; feed = feed->next) {
        fwi_mutex_lock(&feed->mutex);
        feed->published_count = feed->count;
        feed->is_overflow_published = true;
        fwi_mutex_unlock(&feed->mutex);
    }
}
