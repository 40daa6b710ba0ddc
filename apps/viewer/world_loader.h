/*
 * Loads worlds on another thread, so that the present world stays on screen until the next is
 * ready.
 */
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
    fw_vec3 eye; /* where the camera was when the load began */
    atomic_bool done;
    loaded_world *result;
    fw_error error;   /* written by the thread */
    fw_error problem; /* why the last request failed; cleared after a while */
    double problem_until;
    uint64_t stamp; /* of the world file, to notice changes */
    bool own_file;  /* the source is still the command line's */
    bool reloading; /* the load was started by a change to that file */
    double checked_at;
} world_loader;

/* Starts with `source` as the world that is already shown. */
void world_loader_open(world_loader *loader, const settings *s, const char *source, save_use use);
void world_loader_close(world_loader *loader);

/* Sets an override. Only with `reload` does that start a load. */
__attribute__((format(printf, 4, 5))) void
world_loader_set(world_loader *loader, bool reload, const char *key, const char *format, ...);

/* Asks for the world at `path`, or if that is a model, for the same world with those trees. */
void world_loader_request(world_loader *loader, const char *path);

/* Call it each frame. True once a load has succeeded or failed; then call one of the next two. */
bool world_loader_poll(world_loader *loader, fw_vec3 eye);

/* Hands over `result`, which the caller closes and frees. */
loaded_world *world_loader_accept(world_loader *loader, bool *out_same_source);
void world_loader_refuse(world_loader *loader, const fw_error *why);

#endif
