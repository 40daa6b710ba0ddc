/* Makes worlds on another thread, so that the one in sight stays until the next is ready. */
#ifndef GROWER_H
#define GROWER_H

#include "common/settings.h"
#include "viewer/recipe.h"

#include <pthread.h>

typedef struct grower {
    settings settings;
    save_use use;
    recipe shown, wanted, growing;
    bool due, busy; /* `wanted` has changed; the thread has not been joined */
    pthread_t thread;
    atomic_bool done;
    loaded *grown;
    fw_error error;   /* the thread's */
    fw_error problem; /* why the last wish was not met; empty after a while */
    double problem_until;
    uint64_t stamp; /* of the world file */
    bool own_file;  /* the source is still the command line's */
    bool reloading; /* because that file changed */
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

/* Call it each frame. True once a world is grown, or has failed; answer with one of the next two.
 */
bool grower_poll(grower *g);

/* Hands over `grown`, to close and free. */
loaded *grower_accept(grower *g, bool *out_same_source);
void grower_refuse(grower *g, const fw_error *why);

#endif
