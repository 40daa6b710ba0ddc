/* Which records a save has, and which their parents say that it should have. */
#ifndef FWI_RECORD_LINKS_H
#define FWI_RECORD_LINKS_H

#include "codec/records.h"

typedef enum fwi_record_health {
    FWI_RECORD_SOUND,
    FWI_RECORD_DAMAGED,
    FWI_RECORD_MISSING
} fwi_record_health;

typedef struct fwi_record_link {
    fwi_record_key key;
    uint8_t children; /* 0 unless the record is sound */
    fwi_record_health health;
} fwi_record_link;

/* Initialise only the list's allocator, and free `list.buffer.data`. Check `list.failed`. */
typedef struct fwi_record_links {
    fwi_writer list;
    size_t sorted; /* how many links, from the first, are in order and can be found */
} fwi_record_links;

void fwi_record_links_add(fwi_record_links *links, fwi_record_key key, uint8_t children,
                          fwi_record_health health);

/* Call it after the last add. Keeps the soundest link of each key, and adds the records that are
 * missing. More links may be added, if it is then called again. */
void fwi_record_links_finish(fwi_record_links *links, const fwi_summary *summary);

static inline const fwi_record_link *fwi_record_links_at(const fwi_record_links *links,
                                                         size_t index)
{
    return (const fwi_record_link *)links->list.buffer.data + index;
}

/* NULL if there is none. */
const fwi_record_link *fwi_record_links_find(const fwi_record_links *links, fwi_record_key key);

/* Whether a record above level 0 has a link for any of its children. */
bool fwi_record_links_has_below(const fwi_record_links *links, fwi_record_key key);

/* Whether the record is lost, or lies under a lost one that nothing is known to lie under. */
bool fwi_record_links_is_lost(const fwi_record_links *links, fwi_record_key key);

#endif
