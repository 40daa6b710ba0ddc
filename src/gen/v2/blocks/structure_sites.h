/* Where structures stand: a hash rolls a site in each square, and a survey of its ground decides.
 */
#ifndef FWI_STRUCTURE_SITES_H
#define FWI_STRUCTURE_SITES_H

#include "gen/v2/blocks/structures.h"

typedef struct fwi_structure_site {
    const fwi_structure *kind;
    uint64_t dice;
    unsigned turns;
    fwi_cells box; /* at level 0; its heights are set once it has been surveyed */
} fwi_structure_site;

typedef enum fwi_site_verdict {
    FWI_SITE_FAILED,
    FWI_SITE_REFUSED,
    FWI_SITE_SUITS
} fwi_site_verdict;

/* Decides whether a rolled site is built, and sets the heights of its box. */
fwi_site_verdict fwi_place_structure(const fwi_v2 *v2, fwi_structure_site *site);

/* Return false to stop. The site has only been rolled. */
typedef bool (*fwi_roll_visitor)(void *user, fwi_structure_site *site);

/* Visits those that show at a level, and whose plan touches that of `area`. False if stopped. */
bool fwi_each_roll(const fwi_v2 *v2, const fwi_cells *area, uint32_t level, fwi_roll_visitor visit,
                   void *user);

/* Whether two boxes overlap as seen from above. */
static inline bool fwi_plans_overlap(const fwi_cells *a, const fwi_cells *b)
{
    return a->low[0] < b->high[0] && b->low[0] < a->high[0] && a->low[2] < b->high[2] &&
           b->low[2] < a->high[2];
}

#endif
