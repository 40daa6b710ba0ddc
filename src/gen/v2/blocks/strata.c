#include "gen/v2/blocks/strata.h"

#include "base/hash.h"
#include "base/memory.h"

/* From `least` to `most`, both included. */
static uint32_t roll_thickness(uint64_t dice, uint32_t least, uint32_t most)
{
    return least + (uint32_t)(fwi_die(dice, 0) * (float)(most - least + 1));
}

/* Every other layer is plain stone, so that the rest stand out in it. */
static void stack_layers(fwi_strata *strata, const fwi_palette *palette, uint64_t seed)
{
    static const struct {
        uint8_t rock, basement, thinnest, thickest;
    } kinds[] = {{FWI_LIMESTONE, FWI_GRANITE, 5, 18},
                 {FWI_SLATE, FWI_BASALT, 2, 7},
                 {FWI_GRANITE, FWI_GRANITE, 8, 22},
                 {FWI_LIMESTONE, FWI_SLATE, 2, 6},
                 {FWI_SLATE, FWI_BASALT, 3, 10}};
    for (uint32_t at = 0, n = 0; at < FWI_STRATA_PERIOD; n++) {
        const uint64_t dice = fwi_hash(seed, n);
        const size_t kind = (dice >> 32) % FWI_COUNT(kinds);
        const uint32_t thickness =
            n % 2 ? roll_thickness(dice, kinds[kind].thinnest, kinds[kind].thickest)
                  : roll_thickness(dice, 5, 24);
        for (const uint32_t end = fwi_minu(at + thickness, FWI_STRATA_PERIOD); at < end; at++) {
            strata->layers[0][at] = palette->ids[n % 2 ? kinds[kind].rock : FWI_STONE];
            strata->layers[1][at] = palette->ids[n % 2   ? kinds[kind].basement
                                                 : n % 4 ? FWI_STONE
                                                         : FWI_SLATE];
            strata->to_next[at] = (uint8_t)(end - at);
        }
    }
}

/* Thin beds lie within thick ones, so that a cliff keeps its colours from afar. */
static void stack_beds(fwi_strata *strata, const fwi_palette *palette, uint64_t seed)
{
    static const uint8_t thick[] = {
        FWI_RED_CLAYSTONE, FWI_ORANGE_CLAYSTONE, FWI_SANDSTONE,       FWI_ORANGE_CLAYSTONE,
        FWI_RED_CLAYSTONE, FWI_YELLOW_CLAYSTONE, FWI_ORANGE_CLAYSTONE};
    static const uint8_t thin[] = {FWI_WHITE_CLAYSTONE, FWI_BROWN_CLAYSTONE, FWI_YELLOW_CLAYSTONE,
                                   FWI_RED_CLAYSTONE};
    for (uint32_t at = 0, n = 0; at < FWI_BEDS_PERIOD; n++) {
        const uint32_t end =
            fwi_minu(at + roll_thickness(fwi_hash(seed, n), 7, 20), FWI_BEDS_PERIOD);
        for (; at < end; at++)
            strata->beds[0][at] = strata->beds[1][at] = palette->ids[thick[n % FWI_COUNT(thick)]];
    }
    for (uint32_t at = 0; at + 1 < FWI_BEDS_PERIOD;) {
        const uint64_t dice = fwi_hash(~seed, at);
        strata->beds[0][at] = strata->beds[0][at + (dice >> 63)] =
            palette->ids[thin[(dice >> 32) % FWI_COUNT(thin)]];
        at += roll_thickness(dice, 3, 9);
    }
}

void fwi_strata_init(fwi_strata *strata, const fwi_palette *palette, uint64_t seed)
{
    stack_layers(strata, palette, fwi_hash(seed, 0));
    stack_beds(strata, palette, fwi_hash(seed, 1));
}
