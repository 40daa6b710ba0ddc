/*
 * The authoritative simulation: moves the players and makes their edits.
 *
 * It waits for a late input and never invents one. So a client that nothing else disturbs predicts
 * its own movement exactly. That also holds where the land is not ready, since the commands of a
 * player there only wait in their queue.
 */
#ifndef FWI_NET_SERVER_SIMULATION_H
#define FWI_NET_SERVER_SIMULATION_H

#include "net/server/sessions.h"
#include "world/ground/preparer.h"

typedef struct fwi_simulation {
    fw_world *world;
    const fw_server_desc *desc;
    fwi_event_queue *events;
    fw_collider *collider;
    fwi_preparer *preparer; /* which the entities and the moving blocks share */
    double time;            /* the server's time: the number of the latest tick, in seconds */
    fw_spawn spawn;
    uint64_t edits, refused_edits, held_inputs; /* as in fw_server_stats */
} fwi_simulation;

/* `simulation` must be zeroed, and the others must outlive it. Destroy it even after a failure. */
fw_result fwi_simulation_start(fwi_simulation *simulation, fw_world *world, fwi_event_queue *events,
                               const fw_server_desc *desc, fw_error *error);
void fwi_simulation_destroy(fwi_simulation *simulation);

/* Gives a player, by its id, the default position and yaw to start with. */
void fwi_simulation_spawn(const fwi_simulation *simulation, fw_player *player);

/* Runs every player's commands that are ready. */
void fwi_simulation_tick(fwi_simulation *simulation, const fwi_sessions *sessions, uint64_t tick,
                         double now);

/* A save that starts now holds the edits up to this mark. */
static inline uint64_t fwi_simulation_mark(const fwi_simulation *simulation)
{
    return simulation->edits;
}

#endif
