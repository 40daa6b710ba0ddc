/* The host's feeds of changes, as the writer fills them. Each call takes the first of a list. */
#ifndef FWI_FEED_H
#define FWI_FEED_H

#include <farwood/edit.h>

/* Whether any feed has room to queue another change. */
bool fwi_feeds_have_room(fw_change_feed *first);

/* A feed that is full only widens its overflow. */
void fwi_feeds_add(fw_change_feed *first, const fw_change *change);

/* Lets the host take what was added. Queries must show those changes by now. */
void fwi_feeds_publish(fw_change_feed *first);

#endif
