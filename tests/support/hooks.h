/* An allocator and a job system that tests control. */
#ifndef HOOKS_H
#define HOOKS_H

#include <farwood/farwood.h>

#include <stdatomic.h>

typedef struct heap {
    atomic_long calls, blocks, bytes;
    long failing_call; /* counted from 1; 0 for none */
    long most_bytes;   /* 0 for no limit */
} heap;

fw_allocator heap_allocator(heap *h);

/* Tasks wait here until the test runs them: workers as slow as it likes, and repeatable. */
typedef struct backlog {
    void (*run)(void *task);
    void *task;
    uint32_t count;
} backlog;

fw_workers backlog_workers(backlog *b);
void backlog_run(backlog *b, uint32_t most);

/* Fails the test if it cannot. */
fw_world *make_world(fw_world_desc desc);

#endif
