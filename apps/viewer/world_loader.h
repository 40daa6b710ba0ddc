/* Makes worlds on another thread, so that the one in sight stays until the next is ready. */
#ifndef VIEWER_WORLD_LOADER_H
#define VIEWER_WORLD_LOADER_H

#include "common/settings.h"
#include "viewer/world_spec.h"

#include <pthread.h>

typedef struct world_loader {
    settings settings;
    save_use use;
    world_spec shown, wanted, loading;
    bool due, busy; /* `wanted` has changed; the thread has not been joined */
    pthread_t thread;
    atomic_bool done;
    loaded_world *result;
    fw_error error;   /* the thread's */
    fw_error problem; /* why the last wish was not met; empty after a while */
    double problem_until;
    uint64_t stamp; /* of the world file */
    bool own_file;  /* the source is still the command line's */
    bool reloading; /* because that file changed */
    double checked_at;
} world_loader;

/* For the world that is open already. */
void world_loader_open(world_loader *g, const settings *s, const char *source, save_use use);
void world_loader_close(world_loader *g);

/* Sets an override, which is grown only with `reload`. */
__attribute__((format(printf, 4, 5))) void
world_loader_set(world_loader *g, bool reload, const char *key, const char *format, ...);

/* Asks for a world by its name, or for the same one with a model for its trees. */
void world_loader_request(world_loader *g, const char *path);

/* Call it each frame. True once a world is grown, or has failed; answer with one of the next two.
 */
bool world_loader_poll(world_loader *g);

/* Hands over `result`, to close and free. */
loaded_world *world_loader_accept(world_loader *g, bool *out_same_source);
void world_loader_refuse(world_loader *g, const fw_error *why);

#endif
