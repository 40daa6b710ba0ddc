/* A client's insides. */
#ifndef FWI_CLIENT_H
#define FWI_CLIENT_H

#include "base/error.h"
#include "codec/description.h"
#include "net/messages.h"

typedef enum fwi_phase {
    FWI_DIALLING,
    FWI_AWAITING_CHALLENGE,
    FWI_AWAITING_WELCOME,
    FWI_FETCHING,
    FWI_AWAITING_ENTRY,
    FWI_CATCHING_UP,
    FWI_IN_PLAY
} fwi_phase;

typedef struct fwi_part {
    char name[FWI_MAX_PART_NAME + 1];
    uint8_t hash[FWI_KEY_BYTES];
    size_t size;
    void *bytes; /* NULL until it is here */
} fwi_part;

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
    bool hung_up;
    double silence, time; /* seconds since anything was heard, and since the last step */

    fwi_part *parts;
    uint32_t part_count, missing_parts;
    uint64_t wanted_bytes;
    fw_world *world;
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

/* In joining.c. */

void fwi_joining_hello(fw_client *client);
void fwi_joining_challenge(fw_client *client, fwi_reader in);
void fwi_joining_message(fw_client *client, fwi_message_kind kind, fwi_reader *in);
void fwi_joining_end(fw_client *client);

/* In part_cache.c. A file is named by its hash, and by nothing else that a server says. */

bool fwi_part_matches(const fwi_part *part, const void *bytes);
bool fwi_part_recall(const fw_client_desc *desc, fwi_part *part);
void fwi_part_keep(const fw_client_desc *desc, const fwi_part *part);

/* In prediction.c. */

void fwi_prediction_update(fw_client *client, fwi_reader *in);
void fwi_prediction_snapshot(fw_client *client, fwi_reader *in);

/* Takes a step if it can. */
void fwi_prediction_step(fw_client *client, const fw_client_input *input);
void fwi_prediction_show(fw_client *client, double seconds);

/* In neighbours.c. */

void fwi_neighbours_item(fw_client *client, fwi_reader *in);
void fwi_neighbours_snapshot(fw_client *client, uint64_t tick, fw_vec3 from, fwi_reader *in);
void fwi_neighbours_show(fw_client *client, double seconds);

#endif
