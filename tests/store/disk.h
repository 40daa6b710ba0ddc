/* A disk that fails as tests tell it to. The linker sends the library's writes through it. */
#ifndef DISK_H
#define DISK_H

#include <stdbool.h>
#include <stdint.h>

typedef enum disk_fault {
    DISK_FULL,    /* the write is torn, and it and all later ones fail for lack of room */
    DISK_KILLS,   /* the write is torn, and the process dies */
    DISK_CRASHES, /* the same for the files: from then on nothing changes them */
} disk_fault;

/* Arms a fault for that write or sync from now, counted from 1. 0 ends every fault. */
void disk_fail_at(long number, disk_fault fault);
bool disk_has_failed(void);

/* Calls that once, right after that write or sync from now, counted from 1. NULL for no call. */
void disk_call_after(long number, void (*call)(void));

/* No file can grow beyond that. 0 for no limit. */
void disk_limit_files(uint64_t bytes);

/* Whether syncs reach the real disk, which they do at first. */
void disk_really_sync(bool really);
long disk_syncs(void);

/* From now on, notes what is written to that file until it is synced. */
void disk_watch(const char *path);

/* Leaves the file with only some of the sectors and sizes that were not synced. Ends watching. */
void disk_cut_power(uint64_t *dice);

#endif
