/* An allocator that counts what is held. It serves one thread. */
#ifndef BENCH_COUNTING_ALLOCATOR_H
#define BENCH_COUNTING_ALLOCATOR_H

#include <farwood/base.h>

/* Start from {0}. */
typedef struct byte_counter {
    size_t bytes, peak;
} byte_counter;

fw_allocator counting_allocator(byte_counter *t);

#endif
