/* Validates a player's edit: its reach, the data that it would write, whether it buries anyone, and
 * the host's hooks. */
#ifndef FWI_NET_SERVER_EDIT_RULES_H
#define FWI_NET_SERVER_EDIT_RULES_H

#include "net/server/sessions.h"

typedef struct fwi_edit_rules {
    fw_world *world;
    fw_collider *collider;
    const fw_server_hooks *hooks;
    double reach;
    bool clients_write_data;
} fwi_edit_rules;

/* Each edit of the group is judged by the world as it is before them all. */
fwi_edit_status fwi_edit_rules_check(const fwi_edit_rules *rules, const fwi_sessions *sessions,
                                     const fwi_session *editor, const fw_edit *edits,
                                     uint32_t count);

#endif
