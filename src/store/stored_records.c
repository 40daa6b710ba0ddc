#include "store/stored_records.h"

#include "base/error.h"

struct fwi_record_writer {
    fwi_used_names names;
    bool names_are_stored; /* the store has the list as it was at `stored_names_size` bytes */
    size_t stored_names_size;
    fwi_writer bytes;
    fwi_record_scratch scratch;
};

int fwi_compare_record_keys(const void *a, const void *b)
{
    const fwi_record_key *x = a, *y = b;
    const int32_t first[] = {x->kind, x->level, x->x, x->z, x->y};
    const int32_t second[] = {y->kind, y->level, y->x, y->z, y->y};
    for (size_t i = 0; i < FWI_COUNT(first); i++)
        if (first[i] != second[i])
            return first[i] < second[i] ? -1 : 1;
    return 0;
}

fw_result fwi_stored_record_load(fwi_connection c, const fw_world *world, fwi_record *record,
                                 bool *out_found, fw_error *error)
{
    fwi_reader in;
    fw_result result = c.methods->get_record(c.self, record->key, &in, error);
    *out_found = result != FW_ERROR_NOT_FOUND;
    if (result == FW_OK)
        result = fwi_record_read(world, in, record, error);
    return *out_found ? result : FW_OK;
}

fw_result fwi_stored_summary_load(fwi_connection c, fwi_summary *out, fw_error *error)
{
    fwi_reader in;
    fw_result result = c.methods->get_part(c.self, FWI_SUMMARY_PART, &in, error);
    if (result == FW_OK && !fwi_summary_read(&in, out))
        result = FWI_FAIL(error, FW_ERROR_FORMAT, "%s: its summary makes no sense", c.name);
    if (result == FW_OK)
        return FW_OK;

    /* The summary only saves time, so losing it must not lose the edits. */
    *out = fwi_summary_of_anything();
    for (int kind = 0; kind < FWI_RECORD_KINDS; kind++) {
        const fwi_record_key top = fwi_key_top((fwi_record_kind)kind);
        out->has_top[kind] = c.methods->get_record(c.self, top, &in, NULL) != FW_ERROR_NOT_FOUND;
    }
    return result;
}

typedef struct name_search {
    fwi_used_names *names;
    const fw_world *world;
} name_search;

/* Coarser records use only names that the finest use too. */
static bool has_own_names(fwi_record_key key)
{
    return key.level == 0 && (key.kind == FWI_BLOCK_RECORD || key.kind == FWI_TREE_RECORD ||
                              key.kind == FWI_PAINT_RECORD);
}

static fw_result add_names(void *user, fwi_record_key key, fwi_reader bytes, fw_error *error)
{
    const name_search *s = user;
    const fw_result result = fwi_record_read_names(s->world, bytes, key, s->names, error);
    return result == FW_ERROR_FORMAT ? FW_OK : result;
}

fw_result fwi_stored_names_load(fwi_connection c, const fw_world *world, bool trust_part,
                                fwi_used_names *names, fw_error *error)
{
    fwi_reader in;
    fw_error cause;
    fw_result result =
        trust_part ? c.methods->get_part(c.self, FWI_NAMES_PART, &in, &cause) : FW_ERROR_FORMAT;
    if (result == FW_OK)
        fwi_used_names_add_list(names, in);
    else if (result == FW_ERROR_FORMAT)
        result = c.methods->visit_records(
            c.self, (fwi_record_visitor){has_own_names, add_names, &(name_search){names, world}},
            &cause);
    return result == FW_OK || result == FW_ERROR_FORMAT
               ? FW_OK
               : FWI_FAIL(error, result, "%s", cause.message);
}

fwi_record_writer *fwi_record_writer_create(const fw_allocator *allocator)
{
    fwi_record_writer *writer = fwi_alloc_zeroed(allocator, sizeof *writer);
    if (writer)
        writer->names.list.allocator = writer->bytes.allocator = allocator;
    return writer;
}

void fwi_record_writer_destroy(fwi_record_writer *writer)
{
    if (!writer)
        return;
    const fw_allocator allocator = *writer->bytes.allocator;
    fwi_free(allocator, writer->names.list.buffer.data);
    fwi_free(allocator, writer->bytes.buffer.data);
    fwi_free(allocator, writer);
}

fw_result fwi_record_writer_load_names(fwi_record_writer *writer, fwi_connection c,
                                       const fw_world *world, bool trust_part, fw_error *error)
{
    return fwi_stored_names_load(c, world, trust_part, &writer->names, error);
}

fw_result fwi_record_writer_provide_names(fwi_record_writer *writer, fw_world **world,
                                          fw_error *error)
{
    return fwi_used_names_provide(&writer->names, world, error);
}

static fwi_writer *clear(fwi_writer *bytes)
{
    bytes->size = 0;
    bytes->failed = false;
    return bytes;
}

fw_result fwi_record_writer_put_batch(fwi_record_writer *writer, fwi_connection c,
                                      const fw_world *world, fwi_batch *batch, fw_error *error)
{
    enum { AHEAD = 4 };
    qsort(batch->records, batch->count, sizeof *batch->records, fwi_compare_record_keys);
    fw_result result = FW_OK;
    writer->names.list.failed = false;
    for (size_t i = 0; i < batch->count && result == FW_OK; i++) {
        const fwi_record *record = &batch->records[i];
        if (i + AHEAD < batch->count)
            FWI_PREFETCH_LINE(record[AHEAD].words);
        fwi_record_write(world, record, &writer->scratch, clear(&writer->bytes));
        fwi_used_names_add_record(&writer->names, world, record);
        if (writer->bytes.failed || writer->names.list.failed)
            return FWI_NO_MEMORY(error, "the commit");
        result = c.methods->put_record(c.self, record->key,
                                       record->removed ? NULL : writer->bytes.buffer.data,
                                       writer->bytes.size, error);
    }
    return result;
}

static fw_result put_part(fwi_connection c, const char *name, const fwi_writer *bytes,
                          fw_error *error)
{
    return bytes->failed
               ? FWI_NO_MEMORY(error, "the save")
               : c.methods->put_part(c.self, name, bytes->buffer.data, bytes->size, error);
}

fw_result fwi_record_writer_put_summary(fwi_record_writer *writer, fwi_connection c,
                                        const fwi_summary *summary, fw_error *error)
{
    fwi_summary_write(summary, clear(&writer->bytes));
    return put_part(c, FWI_SUMMARY_PART, &writer->bytes, error);
}

fw_result fwi_record_writer_put_names(const fwi_record_writer *writer, fwi_connection c,
                                      fw_error *error)
{
    return writer->names_are_stored && writer->stored_names_size == writer->names.list.size
               ? FW_OK
               : put_part(c, FWI_NAMES_PART, &writer->names.list, error);
}

void fwi_record_writer_committed(fwi_record_writer *writer)
{
    writer->names_are_stored = true;
    writer->stored_names_size = writer->names.list.size;
}
