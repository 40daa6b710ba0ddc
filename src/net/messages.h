/* What server and client say to each other. docs/protocol.md specifies it. */
#ifndef FWI_MESSAGES_H
#define FWI_MESSAGES_H

#include <farwood/client.h>

#include "codec/differences.h"
#include "net/link.h"
#include "world/areas.h"

#define FWI_MAGIC "farwood"
#define FWI_STEP_SECONDS (1.0 / FW_TICK_RATE)
#define FWI_SILENCE_SECONDS 10

/* The part that a client with its own description fetches. */
#define FWI_PLACEHOLDERS_PART "placeholders"

enum {
    FWI_PROTOCOL = 2,
    FWI_TOKEN_BYTES = 16, /* by which a client proves that an old connection is its own */
    FWI_MOST_AREAS = 16,
    FWI_MOST_PARTS = 8000,
    FWI_MOST_INPUTS = 64, /* that await the server */
    FWI_MOST_NEARBY = 48,
    FWI_NEARBY_METRES = 255,
    FWI_UNITS_PER_METRE = 128,
    FWI_TICKS_PER_SNAPSHOT = 3,
    FWI_MOST_FROM_CLIENT = 1100,
    FWI_MOST_FROM_SERVER = 160 << 20,
    FWI_NEAREST_RECORDS = 2,
    FWI_FARTHEST_RECORDS = 32
};

typedef enum fwi_message_kind {
    FWI_JOIN = 1, /* from the client */
    FWI_WANT,
    FWI_READY,
    FWI_EDIT,
    FWI_AREAS,
    FWI_WELCOME, /* from the server */
    FWI_PART,
    FWI_ENTER,
    FWI_UPDATE
} fwi_message_kind;

/* An update is any number of these. */
typedef enum fwi_item_kind {
    FWI_ITEM_RECORD = 1,
    FWI_ITEM_FORGET,
    FWI_ITEM_VERDICT,
    FWI_ITEM_SAVED,
    FWI_ITEM_PLAYER,
    FWI_ITEM_START,
    FWI_ITEM_SERVED,
    FWI_ITEM_SAVE_FAILING
} fwi_item_kind;

typedef enum fwi_verdict {
    FWI_ACCEPTED,
    FWI_TOO_FAR,
    FWI_TOO_FAST,
    FWI_FORBIDDEN,
    FWI_IMPOSSIBLE,
    FWI_BURIES,
    FWI_VERDICTS
} fwi_verdict;

/* One step's, in the very bytes that are sent, so that both ends move by the same. */
typedef struct fwi_input {
    int8_t move[3];
    uint8_t jump, yaw;
    int8_t pitch;
    uint8_t edits; /* how many the player made before it, modulo 256 */
} fwi_input;

/* Any numbers will do. */
fwi_input fwi_input_pack(const fw_client_input *input);
fw_client_input fwi_input_unpack(fwi_input input);

/* On failure, which means a record that cannot be had, it stays where it is. */
void fwi_input_apply(fwi_input input, fw_collider *collider, const fw_mover_desc *desc,
                     fw_mover *mover);

/* Each reader fails on what is out of range. */

void fwi_mover_write(const fw_mover *mover, fwi_writer *out);
fw_mover fwi_mover_read(fwi_reader *in);
bool fwi_mover_is_sound(const fw_mover *mover);

void fwi_mover_desc_write(const fw_mover_desc *desc, fwi_writer *out);
fw_mover_desc fwi_mover_desc_read(fwi_reader *in);

/* Fails unless a mover of that kind can take a step. */
fw_result fwi_mover_desc_check(fw_collider *collider, const fw_mover_desc *desc, fw_error *error);

/* Any but a stamp. What is read points to nothing but the world's own names. */
void fwi_edit_write(const fw_edit *edit, fwi_writer *out);
fw_edit fwi_edit_read(const fw_world *world, fwi_reader *in);

void fwi_area_write(const fwi_area *area, fwi_writer *out);
fwi_area fwi_area_read(fwi_reader *in);

/* A world has records of blocks or of ground, and not of both. */
static inline bool fwi_world_has_kind(const fw_world *world, fwi_record_kind kind)
{
    const bool blocks = fw_world_description(world)->ground == FW_GROUND_BLOCKS;
    return kind != (blocks ? FWI_GROUND_RECORD : FWI_BLOCK_RECORD);
}

/* In names.c. */

bool fwi_name_is_plain(const char *name);

/* Copies text from the other end, with `?` for each byte of what is not plain. */
void fwi_copy_plain(const void *text, size_t size, char *out, size_t capacity);

/* Empties a writer for the next message. */
static inline fwi_writer *fwi_message_begin(fwi_writer *w, int first_byte)
{
    w->size = 0;
    w->failed = false;
    if (first_byte)
        fwi_put_fixed(w, (uint64_t)first_byte, 1);
    return w;
}

static inline bool fwi_is_read_whole(const fwi_reader *in)
{
    return !in->failed && in->left == 0;
}

#endif
