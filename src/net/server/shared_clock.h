/* The server's time of day: runs it, keeps the clients in step with it, and stores it. */
#ifndef FWI_NET_SERVER_SHARED_CLOCK_H
#define FWI_NET_SERVER_SHARED_CLOCK_H

#include "net/server/sessions.h"

/* Start from {0}. */
typedef struct fwi_shared_clock {
    bool is_kept;
    fw_clock clock;
    bool is_unsent, is_unstored; /* since the host last set it */
    double seconds_since_sent;
} fwi_shared_clock;

/* Takes the clock of `storage`, or else that of `desc`. `storage` may be NULL. */
fw_result fwi_shared_clock_start(fwi_shared_clock *shared, const fw_storage *storage,
                                 const fw_server_desc *desc, fw_error *error);

fw_result fwi_shared_clock_set(fwi_shared_clock *shared, const fw_clock *clock, fw_error *error);
void fwi_shared_clock_pass_time(fwi_shared_clock *shared, double seconds);

/* The first is for a player who has just entered. The second sends to all when that is due. */
void fwi_shared_clock_send(const fwi_shared_clock *shared, fwi_session *session);
void fwi_shared_clock_tick(fwi_shared_clock *shared, const fwi_sessions *sessions);

fw_result fwi_shared_clock_store(fwi_shared_clock *shared, const fw_storage *storage,
                                 const fw_allocator *allocator, fw_error *error);

#endif
