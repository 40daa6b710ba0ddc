/* The rules by which materials take ground: by height, slope and biome, and in patches. */
#ifndef FWI_MATERIAL_RULES_H
#define FWI_MATERIAL_RULES_H

#include <farwood/world.h>

#include "world/materials/blend.h"

/* An absent limit is one that no place reaches. */
typedef struct fwi_material_rule {
    uint32_t material;
    float cover; /* 0 if the row has no rule */
    float lowest, highest, min_gradient, max_gradient;
    uint64_t biomes;   /* a bit for each that suits it; all ones if any does */
    bool minds_ground; /* it has a limit on height or slope */
    double patch_size;
    fw_noise patches, borders;
} fwi_material_rule;

fw_result fwi_material_rule_init(fwi_material_rule *rule, const fw_world *world,
                                 const fw_material_desc *row, uint32_t material, fw_error *error);

/* What a rule asks about a place. */
typedef struct fwi_rule_place {
    float height, gradient;
    float in_biome;         /* how much of the ground around is in the rule's biomes */
    float patches, borders; /* the values of the rule's two noises, where it needs them */
} fwi_rule_place;

/*
 * Lays the rule's material over `under`. `blur`, from 0 to 1, turns patches that are too small to
 * see into their mean.
 */
fwi_blend fwi_material_rule_apply(const fwi_material_rule *rule, const fwi_rule_place *place,
                                  float blur, fwi_blend under);

#endif
