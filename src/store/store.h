/*
 * The store interface: where a save's bytes are kept. The rest of src/store reaches a back end only
 * through this file and connection.h, and back_ends.c chooses the back end.
 *
 * One thread may commit while others read.
 */
#ifndef FWI_STORE_H
#define FWI_STORE_H

#include "store/connection.h"

typedef struct fwi_store fwi_store;

/* Makes the changes of one transaction. A commit that tries again calls it again. */
typedef fw_result (*fwi_store_changes)(void *user, fwi_connection connection, fw_error *error);

/* What a back end needs from the open save in order to write a new file of it. */
typedef struct fwi_copy_request {
    const char *path;
    const fw_world *world; /* its logger is told of damage */

    /* Nothing is committed between these two calls. */
    void (*pause_commits)(void *user);
    void (*resume_commits)(void *user);

    /* For a copy: adds what an outdated store lacks. For a rescue: puts all that is in memory. */
    fwi_store_changes complete;
    void *user;
} fwi_copy_request;

typedef struct fwi_store_methods {
    /* Lends out the reading connection, which shows what is durable. Fails after close(). */
    fw_result (*begin_read)(fwi_store *store, fwi_connection *out, fw_error *error);
    void (*end_read)(fwi_store *store);

    /*
     * The writer of an opened store calls this once, before any commit. It brings an outdated
     * store up to date, in one transaction with `changes`, which may otherwise be NULL.
     */
    fw_result (*start_writing)(fwi_store *store, fwi_store_changes changes, void *user,
                               fw_error *error);

    /*
     * Makes the changes wholly or not at all, and returns once they are durable. With NULL
     * `changes` it only confirms that the earlier commits are still there.
     */
    fw_result (*commit)(fwi_store *store, fwi_store_changes changes, void *user, fw_error *error);

    /* As fw_save_copy() and fw_save_rescue(). */
    fw_result (*copy)(fwi_store *store, const fwi_copy_request *request, fw_error *error);
    fw_result (*rescue)(fwi_store *store, const fwi_copy_request *request, bool *out_whole,
                        fw_error *error);

    /* Lets other writers in. Threads that read may still be running. */
    void (*close)(fwi_store *store);

    /* Closes the store if need be, and frees it. */
    void (*destroy)(fwi_store *store);
} fwi_store_methods;

/* The first member of each back end's own struct. */
struct fwi_store {
    const fwi_store_methods *methods;
    const char *name; /* for messages */
    bool outdated;    /* it has an older format, which lacks the names part */
};

typedef enum fwi_store_mode {
    FWI_STORE_WRITE, /* FW_ERROR_BUSY if there is another writer */
    FWI_STORE_READ,  /* shows the store as it was on opening */
    FWI_STORE_PEEK   /* reads, without spending time on whether the store is whole */
} fwi_store_mode;

#endif
