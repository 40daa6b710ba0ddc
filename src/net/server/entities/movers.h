/* Steps the entities that are movers, and parts those that overlap. */
#ifndef FWI_NET_SERVER_ENTITIES_MOVERS_H
#define FWI_NET_SERVER_ENTITIES_MOVERS_H

#include "net/server/entities/journeys.h"
#include "net/server/sessions.h"

/* Start from {0}, and free `pushers.data`. */
typedef struct fwi_entity_movers {
    fwi_buffer pushers;
} fwi_entity_movers;

/* A mover whose ground cannot be read stays where it is. Players push, and are never pushed. */
void fwi_entity_movers_step(fwi_entity_movers *movers, fwi_entity_table *table,
                            fwi_searches *searches, const fwi_sessions *sessions, double seconds);

#endif
