/* Writes the files that a client or a server keeps between runs. */
#ifndef FWI_NET_FILES_H
#define FWI_NET_FILES_H

#include <stdbool.h>
#include <stddef.h>

enum { FWI_NET_PATH_BYTES = 4096 };

typedef enum fwi_write_mode {
    FWI_WRITE_CACHED, /* replaces a file that is there, and may be lost in a power cut */
    FWI_WRITE_ONCE    /* is durable, and leaves a file that is there alone, which is a success */
} fwi_write_mode;

/*
 * Makes the folders, and the file whole or not at all. Only their owner can read them. False, with
 * `errno` set, on failure.
 */
bool fwi_write_private_file(const char *path, const void *bytes, size_t size, fwi_write_mode mode);

#endif
