/* One target for each parser that the project wrote. libFuzzer and the seeded pass share them. */
#ifndef FUZZ_H
#define FUZZ_H

#include "io/fixture.h"

#include "support/hooks.h"
#include "support/worlds.h"

typedef void (*seed_sink)(const void *bytes, size_t size);

typedef struct fuzz_target {
    const char *name;
    /* Uses what was parsed, too. False if it was refused; anything worse fails the test. */
    bool (*run)(const uint8_t *bytes, size_t size);
    /* Gives inputs that it accepts. */
    void (*seed)(seed_sink add);
    unsigned rounds; /* of the seeded pass */
} fuzz_target;

extern const fuzz_target hgt_target, raw_target, vox_target, csv_target, world_target, edit_target,
    record_target, description_target, server_target, client_target, entities_target;
extern const fuzz_target gltf_target, obj_target;

/* Ended by NULL. */
extern const fuzz_target *const fuzz_targets[];

/* Runs one input, and checks that it left no memory behind. */
bool fuzz_run(const fuzz_target *target, const uint8_t *bytes, size_t size);

/* It refuses what would take more than 128 MB in all. */
fw_allocator fuzz_allocator(void);

/* Whether the result is FW_OK. If not, the message must be one line with something in it. */
bool accepted(fw_result result, const fw_error *error);

/* A small level world with trees, on fuzz_allocator(). */
fw_world *fuzz_world(fw_ground ground);

/* Asks it each kind of question. */
void question(const fw_world *world);

static inline void seed_text(seed_sink add, const char *text)
{
    add(text, strlen(text));
}

#endif
