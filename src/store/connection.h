/*
 * What every back end offers: records, the host's values and named parts, all as plain bytes.
 * Packing, checksums and tables are the back end's own affair.
 *
 * Use a connection from one thread at a time. Bytes that it gives are valid until its next call.
 * FW_ERROR_FORMAT means damage. The functions that change something work only within a commit.
 */
#ifndef FWI_CONNECTION_H
#define FWI_CONNECTION_H

#include "codec/description.h"
#include "codec/records.h"

/* These parts follow the edits, and can be made again from the records. */
#define FWI_SUMMARY_PART "summary"
#define FWI_NAMES_PART "names"

typedef struct fwi_record_visitor {
    bool (*wants)(fwi_record_key key);
    fw_result (*visit)(void *user, fwi_record_key key, fwi_reader bytes, fw_error *error);
    void *user;
} fwi_record_visitor;

/* Gives each part of a description to the sink. */
typedef fw_result (*fwi_description_writer)(void *user, const fwi_part_sink *sink, fw_error *error);

typedef struct fwi_connection_methods {
    /*
     * Getting what is not there gives FW_ERROR_NOT_FOUND, and any message is only the cause.
     * Putting NULL removes the record or the value.
     */
    fw_result (*get_record)(void *self, fwi_record_key key, fwi_reader *out, fw_error *error);
    fw_result (*put_record)(void *self, fwi_record_key key, const void *bytes, size_t size,
                            fw_error *error);
    fw_result (*get_value)(void *self, const char *key, fwi_reader *out, fw_error *error);
    fw_result (*put_value)(void *self, const char *key, const void *bytes, size_t size,
                           fw_error *error);

    /* Skips damaged records. If damage hides some, fails after it has visited the rest. */
    fw_result (*visit_records)(void *self, fwi_record_visitor visitor, fw_error *error);

    /* Adds each key that starts with `prefix`, as by fwi_put_text(). */
    fw_result (*list_values)(void *self, const char *prefix, fwi_writer *keys, fw_error *error);

    /* A missing part counts as damage. Getting is for parts below 4 MB, and the source for any. */
    fw_result (*get_part)(void *self, const char *name, fwi_reader *out, fw_error *error);
    fw_result (*put_part)(void *self, const char *name, const void *bytes, size_t size,
                          fw_error *error);
    fwi_part_source (*part_source)(void *self);

    /* Replaces all parts, but the two that follow the edits, by those that `write` gives. */
    fw_result (*replace_description)(void *self, fwi_description_writer write, void *user,
                                     fw_error *error);

    /* Whether a part that was read was damaged, and came from a second copy. */
    bool (*used_second_copy)(const void *self);
} fwi_connection_methods;

/* A handle, which is passed by value. */
typedef struct fwi_connection {
    const fwi_connection_methods *methods;
    void *self;
    const char *name; /* of the store, for messages */
    const fw_allocator *allocator;
} fwi_connection;

#endif
