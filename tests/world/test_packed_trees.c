#include "support/test.h"

#include "support/hooks.h"

#include "base/hash.h"
#include "world/flora/packed_trees.h"

enum { TREES = 2 * FWI_TREE_BATCH + 77 };

/* Each block varies in bits of its own: all of them in the first. */
static uint64_t word_at(uint64_t varying, uint32_t index)
{
    const uint64_t mask = index < FWI_TREE_BATCH ? UINT64_MAX : varying;
    return (fwi_hash(1, index) & mask) | (fwi_hash(2, index / FWI_TREE_BATCH) & ~mask);
}

TEST(every_word_comes_back_and_what_they_share_takes_no_room)
{
    static const struct {
        uint64_t varying;
        unsigned width;
    } cases[] = {{0, 0}, {0x3ffffff, 26}, {UINT64_C(0x0fffe18003ffffff), 43}, {UINT64_MAX, 64}};
    for (size_t n = 0; n < COUNT(cases); n++) {
        heap h = {0};
        const fw_allocator allocator = heap_allocator(&h);
        fwi_packed_trees words = {0};
        assert_true(fwi_packed_trees_init(&words, TREES, &allocator));
        for (uint32_t i = 0; i < TREES; i++)
            *fwi_packed_tree_place(&words, i) = word_at(cases[n].varying, i);
        assert_true(fwi_packed_trees_pack(&words, &allocator));
        assert_int_equal(words.blocks[1].width, cases[n].width);
        for (uint32_t i = 0; i < TREES; i++)
            if (fwi_packed_tree(&words, i) != word_at(cases[n].varying, i))
                FAIL("case %zu: word %u", n, i);
        fwi_packed_trees_free(&words, &allocator);
        assert_int_equal(h.blocks, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_word_comes_back_and_what_they_share_takes_no_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
