/* The states of block types: which keys each shape has, and how states are numbered and spelled. */
#ifndef FWI_STATES_H
#define FWI_STATES_H

#include <farwood/blocks.h>

/* The values of the keys, in the order of their names. A torch's facing has "up" before these. */
typedef enum fwi_facing {
    FWI_FACING_NORTH,
    FWI_FACING_EAST,
    FWI_FACING_SOUTH,
    FWI_FACING_WEST,
    FWI_FACING_UP
} fwi_facing;
typedef enum fwi_half { FWI_BOTTOM_HALF, FWI_TOP_HALF, FWI_BOTH_HALVES } fwi_half;
typedef enum fwi_log_axis { FWI_ALONG_Y, FWI_ALONG_X, FWI_ALONG_Z } fwi_log_axis;

/* A state with every key. Those that a type lacks are at their default. */
typedef struct fwi_block_state {
    fwi_facing facing;
    fwi_half half;
    fwi_log_axis axis;
    uint8_t level;
    bool open, hinge_right, falling, waterlogged;
} fwi_block_state;

/* Sets the keys of a type's default state, and its count of states. */
void fwi_state_keys_init(fw_block_type *type, fw_block_shape shape, bool liquid);

/* States are numbered from 0, the default, with the first key changing fastest. */
void fwi_state_set_number(fw_block_type *type, uint32_t number);
uint32_t fwi_state_number(const fw_block_type *type);

fwi_block_state fwi_state_of(const fw_block_type *type);

/* The id of the type's state that has these values for the keys that it has. */
uint16_t fwi_state_block(const fw_block_type *type, fwi_block_state state);

/* Writes the name with the keys that are not at their default. */
void fwi_state_spell(const fw_block_type *type, char out[FW_MAX_FULL_BLOCK_NAME + 1]);

/* Whether a text has the form "[key=value,key=value]", of a-z, 0-9 and _. */
bool fwi_state_is_well_formed(const char *text);

/*
 * Applies such a text to the type's state, and allows spaces in it. It fails at a key or a value
 * that the type lacks, but `*out_block` always has all that could be applied.
 */
fw_result fwi_state_parse(const fw_block_type *type, const char *text, uint16_t *out_block,
                          fw_error *error);

static inline fw_face fwi_face_towards(fwi_facing facing)
{
    return facing == FWI_FACING_NORTH   ? FW_FACE_NORTH
           : facing == FWI_FACING_EAST  ? FW_FACE_EAST
           : facing == FWI_FACING_SOUTH ? FW_FACE_SOUTH
           : facing == FWI_FACING_WEST  ? FW_FACE_WEST
                                        : FW_FACE_TOP;
}

/* Turns clockwise, as seen from above. */
static inline fwi_facing fwi_facing_turned(fwi_facing facing, unsigned quarters)
{
    return (fwi_facing)(((unsigned)facing + quarters) % 4);
}

/* The row of an id, or NULL if the id is not in use. */
static inline const fw_block_type *fwi_block_type(const fw_registry *registry, uint32_t id)
{
    return registry && id < registry->type_count && registry->types[id].name ? &registry->types[id]
                                                                             : NULL;
}

#endif
