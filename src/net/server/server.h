/* The modules that make up a server. Only the files of its public functions, and tests, include
 * this. */
#ifndef FWI_NET_SERVER_SERVER_H
#define FWI_NET_SERVER_SERVER_H

#include "net/server/admission.h"
#include "net/server/autosave.h"
#include "net/server/entities/entities.h"
#include "net/server/moving_blocks.h"
#include "net/server/replicator.h"
#include "net/server/sender.h"
#include "net/server/shared_clock.h"
#include "net/server/switchboard.h"

struct fw_server {
    fw_world *world;
    fw_server_desc desc; /* with its defaults filled in, and without its texts and its view */
    double now, next_tick_at;
    uint64_t tick;      /* counts skipped ticks too */
    uint64_t ticks_run; /* does not */
    uint32_t player_count;
    bool save_failing;
    const fw_storage *storage; /* NULL if it has none */
    double positions_stored_at;

    fwi_switchboard switchboard; /* which `desc.transport` leads to */
    fwi_event_queue events;
    fwi_accounts accounts;
    fwi_shared_clock clock;
    fwi_autosave autosave;
    fwi_simulation simulation;
    fwi_moving_blocks moving_blocks;
    fwi_entities entities;
    fwi_admission admission;
    fwi_replicator replicator;
    fwi_sender sender;
    fwi_sessions sessions;

    uint8_t plaintext[FW_MAX_MESSAGE]; /* of the packet being read */
};

#endif
