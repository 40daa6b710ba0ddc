/* Each use of a world's seed has its own salt, or the results would correlate. */
#ifndef FWI_SALTS_H
#define FWI_SALTS_H

/* Generated worlds depend on these values, so add only at the end. */
enum {
    FWI_SALT_GROUND = 1,
    FWI_SALT_WOODS,
    FWI_SALT_SPECIES,
    FWI_SALT_TREE,
    FWI_SALT_PAINT,
    FWI_SALT_BLOCKS,
    FWI_SALT_CLIFFS,
    FWI_SALT_SITE,
    FWI_SALT_CONTINENT,
    FWI_SALT_BIOME,
    FWI_SALT_ROCK,
    FWI_SALT_ORE,
    FWI_SALT_STRUCTURE,
    FWI_SALT_MATERIAL
};

#endif
