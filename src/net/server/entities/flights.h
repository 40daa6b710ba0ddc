/* Moves the entities that are bodies, and reports their contacts. */
#ifndef FWI_NET_SERVER_ENTITIES_FLIGHTS_H
#define FWI_NET_SERVER_ENTITIES_FLIGHTS_H

#include "net/server/entities/table.h"
#include "net/server/sessions.h"
#include "net/wire/event_queue.h"

/* If the world cannot be read or memory runs out, the bodies stay where they are. */
void fwi_flights_step(fwi_entity_table *table, const fwi_sessions *sessions,
                      fwi_event_queue *events, double seconds);

/* Moves a new body out of its shooter, where a solid box or another body would stop it at once. */
void fwi_flight_clear_shooter(fwi_entity_table *table, fwi_entity *entity);

#endif
