/*
 * Decides who may play under a name, by the roster and by who is connected. A session that may
 * not have its name is closed.
 */
#ifndef FWI_NET_SERVER_NAME_POLICY_H
#define FWI_NET_SERVER_NAME_POLICY_H

#include "net/server/sessions.h"

typedef struct fwi_name_policy {
    fw_roster *roster;
    fw_roster *own_roster; /* NULL if the host gave one */
    uint64_t roster_revision;
    fw_logger logger;
} fwi_name_policy;

/* `policy` must be zeroed. Destroy it even after a failure. */
fw_result fwi_name_policy_start(fwi_name_policy *policy, const fw_server_desc *desc,
                                const fw_allocator *allocator, fw_error *error);
void fwi_name_policy_destroy(fwi_name_policy *policy);

/* For a client that has just given its name. It also closes that player's old session. */
void fwi_name_policy_claim(const fwi_name_policy *policy, const fwi_sessions *sessions,
                           fwi_session *session);

/* Checks the name again before play, since the roster may have changed during the download. */
bool fwi_name_policy_allows(const fwi_name_policy *policy, fwi_session *session);

/* Reserves the name of a player who was admitted. A guest reserves nothing. */
void fwi_name_policy_reserve(fwi_name_policy *policy, fwi_session *session);

/* Applies new bans and freed names to those who play. */
void fwi_name_policy_tick(fwi_name_policy *policy, const fwi_sessions *sessions);

#endif
