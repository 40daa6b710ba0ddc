/* Makes worlds on another thread, so that the one in sight stays until the next is ready. */
#ifndef GROWER_H
#define GROWER_H

#include "common/settings.h"

#include <pthread.h>

enum { MOST_OVERRIDES = 96, SOURCE_BYTES = 4096 };

/* A world, as a command line would ask for it. */
typedef struct recipe {
    char source[SOURCE_BYTES];
    char overrides[MOST_OVERRIDES][512];
    uint32_t count;
} recipe;

typedef struct grower {
    settings settings;
    save_use use;
    recipe shown, wanted, growing;
    bool due, busy; /* `wanted` has changed; the thread has not been joined */
    pthread_t thread;
    atomic_bool done;
    loaded *grown;
    fw_error error, problem; /* the thread's, and the last that it had */
    uint64_t stamp;          /* of the world file */
    double checked_at;
} grower;

/* For the world that is open already. */
void grower_open(grower *g, const settings *s, const char *source, save_use use);
void grower_close(grower *g);

/* Sets an override, which is grown only with `regrow`. */
__attribute__((format(printf, 4, 5))) void grower_set(grower *g, bool regrow, const char *key,
                                                      const char *format, ...);

/* Asks for a world by its name, or for the same one with a model for its trees. */
void grower_take(grower *g, const char *path);

/* Call it each frame. A world that it gives is the caller's to close and free. */
loaded *grower_poll(grower *g, bool *out_same_source);

/* Writes a world file of the world in sight. It never overwrites. */
bool grower_write(const grower *g, const char *path, fw_error *error);

#endif
