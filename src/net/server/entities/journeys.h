/* Steers the movers that were sent somewhere, and decides when each needs a new path. */
#ifndef FWI_NET_SERVER_ENTITIES_JOURNEYS_H
#define FWI_NET_SERVER_ENTITIES_JOURNEYS_H

#include "net/server/entities/searches.h"
#include "net/server/entities/table.h"

/* Sets the goal of a mover, which may be asleep. */
void fwi_journey_set_goal(fwi_entity *entity, fw_vec3 goal);

/* Frees an entity's route, if it has one. Its `journey` stays, and the next tick makes another. */
void fwi_journey_drop_route(fwi_searches *searches, const fwi_entity_table *table,
                            fwi_entity *entity);

/* Sets the input of a mover that has a journey, and asks for a search if it needs one. */
void fwi_journey_steer(fwi_searches *searches, const fwi_entity_table *table, fwi_entity *entity,
                       double seconds);

/* Call this after the step of a mover, before others push it. */
void fwi_journey_note_step(fwi_entity *entity);

#endif
