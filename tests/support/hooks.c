#include "support/hooks.h"

#include "support/test.h"

static void *allocate(void *user, size_t size)
{
    heap *h = user;
    if (++h->calls == h->failing_call ||
        (h->most_bytes && (double)h->bytes + (double)size > (double)h->most_bytes))
        return NULL;
    max_align_t *header = malloc(sizeof *header + size);
    if (!header)
        return NULL;
    memcpy(header, &size, sizeof size);
    h->blocks++;
    h->bytes += (long)size;
    return header + 1;
}

static void release(void *user, void *block)
{
    heap *h = user;
    max_align_t *header = (max_align_t *)block - 1;
    size_t size;
    memcpy(&size, header, sizeof size);
    h->blocks--;
    h->bytes -= (long)size;
    free(header);
}

fw_allocator heap_allocator(heap *h)
{
    return (fw_allocator){allocate, release, h};
}

/* One view's tasks are all alike, so a count stands for the list. */
static void submit(void *user, void (*run)(void *task), void *task)
{
    backlog *b = user;
    assert_true(b->count == 0 || (b->run == run && b->task == task));
    *b = (backlog){run, task, b->count + 1};
}

fw_workers backlog_workers(backlog *b)
{
    return (fw_workers){.submit = submit, .user = b};
}

void backlog_run(backlog *b, uint32_t most)
{
    for (; most > 0 && b->count > 0; most--, b->count--)
        b->run(b->task);
}

fw_world *make_world(fw_world_desc desc)
{
    fw_world *world;
    fw_error error;
    if (fw_world_create(&desc, &world, &error) != FW_OK)
        FAIL("%s", error.message);
    return world;
}
