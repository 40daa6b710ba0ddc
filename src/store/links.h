/* Which records a save has, and which their parents say that it should have. */
#ifndef FWI_LINKS_H
#define FWI_LINKS_H

#include "store/record_rows.h"

typedef enum fwi_record_health {
    FWI_RECORD_SOUND,
    FWI_RECORD_DAMAGED,
    FWI_RECORD_MISSING
} fwi_record_health;

typedef struct fwi_record_link {
    fwi_record_key key;
    uint8_t children; /* 0 unless it is sound */
    fwi_record_health health;
} fwi_record_link;

/* Start from the allocator alone, and free `list.buffer.data`. It notes a lack of memory. */
typedef struct fwi_links {
    fwi_writer list;
    size_t sorted; /* those that can be found */
} fwi_links;

void fwi_links_add(fwi_links *links, fwi_record_key key, uint8_t children,
                   fwi_record_health health);

/* Once all are added: keeps the soundest of each key, and adds the records that are missing. */
void fwi_links_finish(fwi_links *links, const fwi_summary *summary);

static inline const fwi_record_link *fwi_links_at(const fwi_links *links, size_t index)
{
    return (const fwi_record_link *)links->list.buffer.data + index;
}

/* NULL if there is none. */
const fwi_record_link *fwi_links_find(const fwi_links *links, fwi_record_key key);

#endif
