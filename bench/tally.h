/* An allocator that counts what is held. It serves one thread. */
#ifndef TALLY_H
#define TALLY_H

#include <farwood/base.h>

/* Start from {0}. */
typedef struct tally {
    size_t bytes, peak;
} tally;

fw_allocator tally_allocator(tally *t);

#endif
