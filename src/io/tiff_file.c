#include "io/tiff_file.h"

#include "base/error.h"

#include <errno.h>

#define LIBTIFF_4_5 20221213
#define LIBTIFF_4_7 20240911

static tmsize_t read_bytes(thandle_t user, void *out, tmsize_t size)
{
    fwi_tiff_file *t = user;
    const size_t count = fread(out, 1, (size_t)size, t->file->stream);
    if (ferror(t->file->stream) && !t->system_error)
        t->system_error = errno;
    return (tmsize_t)count;
}

static tmsize_t write_nothing(thandle_t user, void *bytes, tmsize_t size)
{
    (void)user, (void)bytes, (void)size;
    return -1;
}

static toff_t seek(thandle_t user, toff_t offset, int from)
{
    FILE *stream = ((fwi_tiff_file *)user)->file->stream;
    return (toff_t)(fseeko(stream, (off_t)offset, from) == 0 ? ftello(stream) : -1);
}

static int leave_open(thandle_t user)
{
    (void)user;
    return 0;
}

static toff_t size_of(thandle_t user)
{
    return ((fwi_tiff_file *)user)->file->size;
}

/* Not mapped ("m"): a mapped file that shrinks would kill the process. */
#define CLIENT(t)                                                                                  \
    t->file->path, "rm", t, read_bytes, write_nothing, seek, leave_open, size_of, NULL, NULL

#if TIFFLIB_VERSION >= LIBTIFF_4_5

FWI_PRINTF(4, 0)
static int note_error(TIFF *tiff, void *user, const char *module, const char *format,
                      va_list arguments)
{
    (void)tiff, (void)module;
    fwi_tiff_file *t = user;
    if (errno == ENOMEM)
        t->system_error = ENOMEM;
    if (!t->complaint[0])
        (void)vsnprintf(t->complaint, sizeof t->complaint, format, arguments);
    return 1;
}

/* libtiff only warns of a tag that it cannot read, but without it the scale would be wrong. */
FWI_PRINTF(4, 0)
static int note_warning(TIFF *tiff, void *user, const char *module, const char *format,
                        va_list arguments)
{
    if (!strstr(format, "IO error") && !strstr(format, "Out of memory"))
        return 1;
    ((fwi_tiff_file *)user)->lost_tag = true;
    return note_error(tiff, user, module, format, arguments);
}

static TIFF *open_tiff(fwi_tiff_file *t)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return NULL;
    /* libtiff sets itself no limit. A sound file needs a block, packed and unpacked, and a copy. */
    const uint64_t needed = 2 * (t->file->size + FWI_MAX_TIFF_BLOCK_BYTES);
    const tmsize_t most = needed < PTRDIFF_MAX ? (tmsize_t)needed : PTRDIFF_MAX;
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, most);
#if TIFFLIB_VERSION >= LIBTIFF_4_7
    TIFFOpenOptionsSetMaxCumulatedMemAlloc(options, most);
#endif
    TIFFOpenOptionsSetErrorHandlerExtR(options, note_error, t);
    TIFFOpenOptionsSetWarningHandlerExtR(options, note_warning, t);
    TIFF *tiff = TIFFClientOpenExt(CLIENT(t), options);
    TIFFOpenOptionsFree(options);
    return tiff;
}

#else

/* These versions have only global handlers, which are the host's to set. */
static TIFF *open_tiff(fwi_tiff_file *t)
{
    return TIFFClientOpen(CLIENT(t));
}

#endif

fw_result fwi_tiff_open(const fwi_file *file, fwi_tiff_file *out, fw_error *error)
{
    *out = (fwi_tiff_file){.file = file};
    char order[2];
    const fw_result result = fwi_file_read(file, order, sizeof order, error);
    if (result != FW_OK)
        return result;
    if (order[0] != order[1] || (order[0] != 'I' && order[0] != 'M'))
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: is not a TIFF", file->path);

    seek(out, 0, SEEK_SET);
    errno = 0;
    out->tiff = open_tiff(out);
    if (!out->tiff && errno == ENOMEM)
        out->system_error = ENOMEM;
    if (!out->tiff || out->lost_tag || out->system_error)
        return fwi_tiff_failure(out, error);
    out->complaint[0] = '\0'; /* it was of something that libtiff could do without */
    return FW_OK;
}

void fwi_tiff_close(const fwi_tiff_file *t)
{
    if (t->tiff)
        TIFFClose(t->tiff);
}

fw_result fwi_tiff_failure(const fwi_tiff_file *t, fw_error *error)
{
    if (t->system_error == ENOMEM)
        return FWI_NO_MEMORY(error, t->file->path);
    if (t->system_error)
        return fwi_path_failure(t->file->path, "read", t->system_error, error);
    return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: the TIFF is truncated or damaged%s%s",
                    t->file->path, t->complaint[0] ? ": " : "", t->complaint);
}
