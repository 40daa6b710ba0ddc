/* A client's insides. */
#ifndef FWI_CLIENT_H
#define FWI_CLIENT_H

#include "base/error.h"
#include "net/identity.h"
#include "net/messages.h"
#include "net/part_cache.h"

typedef enum fwi_phase {
    FWI_DIALLING,
    FWI_PAUSING, /* with no connection, before it dials again */
    FWI_AWAITING_CHALLENGE,
    FWI_AWAITING_WELCOME,
    FWI_FETCHING,
    FWI_AWAITING_ENTRY,
    FWI_CATCHING_UP,
    FWI_IN_PLAY
} fwi_phase;

enum { FWI_SIGHTINGS = 4 };

/* Another player, as the last few snapshots had it; the newest first. */
typedef struct fwi_neighbour {
    fw_player player; /* with an id of 0, the place is free */
    struct fwi_sighting {
        uint64_t tick;
        fw_vec3 position;
        double yaw, pitch;
    } sightings[FWI_SIGHTINGS];
    uint32_t sighting_count;
} fwi_neighbour;

struct fw_client {
    fw_client_desc desc; /* its texts lie after this struct */
    fwi_link link;
    fwi_key_pair keys;
    fwi_phase phase;
    fw_client_stats stats;
    fw_result result; /* once it is over */
    fw_error error;
    bool hung_up, finished;
    bool server_gone;     /* it may have stopped since the client last entered */
    double silence, time; /* seconds since anything was heard, and since the last step */

    fwi_identity identity;
    uint8_t token[FWI_TOKEN_BYTES];
    char server_key[FW_KEY_DIGITS + 1];
    uint64_t server_run;

    bool has_played;
    fw_error interruption; /* why it is rejoining, and what it fails with if it gives up */
    fw_result interruption_result;
    double interrupted_seconds;
    /* Of its edits on earlier connections: how many it made, and how many were accepted. */
    uint64_t earlier_edits, earlier_accepted;
    uint64_t accepted_and_settled; /* edits that were then saved, or reported as lost */

    fwi_part *parts;
    uint32_t part_count, missing_parts;
    uint64_t wanted_bytes;
    fw_world *world;
    uint64_t fingerprint;
    fwi_areas areas;
    uint64_t sent_areas; /* their revision; 0 for none on this connection */
    fw_view_desc view;
    fw_mover_desc mover;
    fw_collider *collider;

    /* By the number of the input, of which the server has dealt with `inputs_done`. */
    fwi_input inputs[FWI_MOST_INPUTS];
    fw_mover states[FWI_MOST_INPUTS + 1]; /* after each */
    uint64_t input_count, inputs_done;
    fw_mover before;
    fw_vec3 drift; /* what is left to ease away of the last correction */
    bool jump;
    fw_edit pending[FW_MAX_PENDING_EDITS]; /* by number too */

    fwi_buffer neighbours; /* by their place on the server */
    uint32_t neighbour_end;
    uint64_t latest_tick;
    double shown_tick;
    fw_player shown[1 + 2 * FWI_MOST_NEARBY];
    uint32_t shown_count;

    fwi_writer scratch;
    fwi_buffer unpacked;
    uint8_t room[FW_MAX_MESSAGE];
};

/* In client.c. Ends the connection; the first cause that is given stands. */
FWI_PRINTF(3, 4) void fwi_client_fail(fw_client *client, fw_result result, const char *format, ...);

/* Sends what is in `scratch`. */
void fwi_client_send(fw_client *client);

/* In handshake.c. */

void fwi_handshake_hello(fw_client *client);
void fwi_handshake_challenge(fw_client *client, fwi_reader in);

/* Call it only at the welcome, so that a server that lacks the password is never pinned. */
void fwi_handshake_pin(const fw_client *client);

/* In joining.c. */

void fwi_joining_message(fw_client *client, fwi_message_kind kind, fwi_reader *in);
void fwi_joining_end(fw_client *client);

/* In rejoining.c. */

/* Leaves the connection, to make another soon. False if this client does not rejoin. */
bool fwi_rejoining_begin(fw_client *client, fw_result result, const char *why);
void fwi_rejoining_update(fw_client *client, double seconds);

/* Each reports the edits that may be lost. A server that still runs has those that it accepted. */
void fwi_rejoining_enter(fw_client *client, bool same_run);
void fwi_rejoining_give_up(fw_client *client, bool server_runs);

/* In prediction.c. */

void fwi_prediction_update(fw_client *client, fwi_reader *in);
void fwi_prediction_snapshot(fw_client *client, fwi_reader *in);

/* Answers the oldest pending edit. `refusal` is NULL if it was accepted. */
void fwi_prediction_answer(fw_client_stats *stats, const char *refusal);

/* Takes a step if it can. */
void fwi_prediction_step(fw_client *client, const fw_client_input *input);
void fwi_prediction_show(fw_client *client, double seconds);

/* In neighbours.c. */

void fwi_neighbours_item(fw_client *client, fwi_reader *in);
void fwi_neighbours_snapshot(fw_client *client, uint64_t tick, fw_vec3 from, fwi_reader *in);
void fwi_neighbours_show(fw_client *client, double seconds);

#endif
