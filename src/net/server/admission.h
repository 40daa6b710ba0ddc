/* Takes a session from connected to playing: the handshake, its name, the download, the entry. */
#ifndef FWI_NET_SERVER_ADMISSION_H
#define FWI_NET_SERVER_ADMISSION_H

#include "net/server/name_policy.h"
#include "net/server/simulation.h"

typedef struct fwi_admission {
    const fwi_simulation *simulation;
    const fw_server_desc *desc;
    fwi_accounts *accounts;
    fwi_authenticator authenticator;
    fwi_name_policy names;
    fwi_world_parts parts;
    uint64_t fingerprint;
    uint64_t run_id; /* random, so that a client that rejoins can tell a restarted server */
    uint32_t last_player_id;
    fwi_writer scratch;
} fwi_admission;

void fwi_admission_init(fwi_admission *admission, const fw_allocator *allocator);
void fwi_admission_destroy(fwi_admission *admission);

/* The arguments must outlive it, though the texts and the view of `desc` need not. */
fw_result fwi_admission_start(fwi_admission *admission, const fwi_simulation *simulation,
                              fwi_accounts *accounts, const fw_server_desc *desc, fw_error *error);

void fwi_admission_pass_time(fwi_admission *admission, double seconds);

/* Closes the sessions that have timed out, and challenges the next few that have said hello. */
void fwi_admission_tick(fwi_admission *admission, const fwi_sessions *sessions, double now);

/* Handles the packets of the handshake. Returns true for any other, which is to be decrypted. */
bool fwi_admission_filter_packet(fwi_session *session, const uint8_t *packet, size_t size);

/* Closes a session whose reliable packet could not be decrypted. */
void fwi_admission_reject_packet(fwi_admission *admission, fwi_session *session);

/* Handles a message of a session that does not play yet. Returns true if it now does. */
bool fwi_admission_read_message(fwi_admission *admission, const fwi_sessions *sessions,
                                fwi_session *session, fwi_message_kind kind, fwi_reader *in);

/* Whether the client has shown that it has the session keys, and so the password. */
bool fwi_admission_is_authenticated(const fwi_session *session);

#endif
