/* A short pass over every target, with seeded damage. `make fuzz` runs them under libFuzzer. */
#include "fuzz.h"

enum { MOST_SEEDS = 20, MOST_BYTES = 8192 };

typedef struct input {
    uint8_t bytes[MOST_BYTES];
    size_t size;
} input;

static input seeds[MOST_SEEDS];
static size_t seed_count;

static void keep_seed(const void *bytes, size_t size)
{
    assert_true(seed_count < MOST_SEEDS && size < MOST_BYTES);
    memcpy(seeds[seed_count].bytes, bytes, size);
    seeds[seed_count++].size = size;
}

static void damage(input *in, uint64_t *dice)
{
    const size_t at = (size_t)random_between(dice, 0, (double)in->size);
    const double roll = random_between(dice, 0, 1);
    if (roll < 0.1)
        in->size = at + 1;
    else if (roll < 0.25)
        memmove(in->bytes + at + 1, in->bytes + at, in->size++ - at);
    else
        in->bytes[at] = roll < 0.4   ? 255
                        : roll < 0.7 ? in->bytes[(size_t)random_between(dice, 0, (double)in->size)]
                                     : (uint8_t)random_between(dice, 0, 256);
}

TEST(each_parser_takes_its_seeds_and_survives_their_damage)
{
    for (const fuzz_target *const *at = fuzz_targets; *at; at++) {
        const fuzz_target *target = *at;
        seed_count = 0;
        target->seed(keep_seed);
        assert_true(seed_count >= 2);
        for (size_t i = 0; i < seed_count; i++)
            if (!fuzz_run(target, seeds[i].bytes, seeds[i].size))
                FAIL("%s refuses its seed %zu", target->name, i);

        uint64_t dice = 1;
        unsigned refused = !fuzz_run(target, seeds->bytes, 0);
        for (unsigned round = 0; round < target->rounds; round++) {
            input in = seeds[round % seed_count];
            for (unsigned n = 0; n <= round % 3; n++)
                damage(&in, &dice);
            uint8_t *exact = memcpy(malloc(in.size), in.bytes, in.size); /* for ASan to guard */
            refused += !fuzz_run(target, exact, in.size);
            free(exact);
        }
        if (refused <= target->rounds / 10)
            FAIL("%s refused only %u inputs", target->name, refused);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_parser_takes_its_seeds_and_survives_their_damage),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
