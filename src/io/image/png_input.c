#include "io/image/png_input.h"

#include "base/error.h"
#include "base/memory.h"

enum { SIGNATURE_BYTES = 8, BEST_DEFLATE_RATIO = 1032 };

/* libpng requires that an error handler never returns. */
static void fail(png_structp png, png_const_charp message)
{
    fwi_png_input *input = png_get_error_ptr(png);
    if (input->out_of_memory)
        input->result = FWI_NO_MEMORY(input->error, input->file->path);
    else if (input->result == FW_OK)
        input->result = FWI_FAIL(input->error, FW_ERROR_FORMAT, "%s: the PNG is damaged: %s",
                                 input->file->path, message);
    png_longjmp(png, 1);
}

static void ignore(png_structp png, png_const_charp message)
{
    (void)png, (void)message;
}

static png_voidp allocate(png_structp png, png_alloc_size_t size)
{
    fwi_png_input *input = png_get_mem_ptr(png);
    void *block = fwi_alloc(input->allocator, size);
    input->out_of_memory |= !block;
    return block;
}

static void deallocate(png_structp png, png_voidp block)
{
    const fwi_png_input *input = png_get_mem_ptr(png);
    fwi_free(*input->allocator, block);
}

static void read_bytes(png_structp png, png_bytep out, size_t size)
{
    fwi_png_input *input = png_get_io_ptr(png);
    if (input->file->stream)
        input->result = fwi_file_read(input->file, out, size, input->error);
    else if (size <= input->file->size - input->bytes_read)
        memcpy(out, input->bytes + input->bytes_read, size);
    else
        input->result =
            FWI_FAIL(input->error, FW_ERROR_FORMAT, "%s: the file is truncated", input->file->path);
    input->bytes_read += size;

    /* When libpng has no memory for a colour key, it would go on without one. */
    if (input->result != FW_OK || input->out_of_memory)
        png_error(png, "");
}

png_structp fwi_png_create(fwi_png_input *input)
{
    png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, input, fail, ignore, input,
                                               allocate, deallocate);
    png_set_read_fn(png, input, read_bytes);
    return png;
}

void fwi_png_read_header(png_structp png, png_infop info)
{
    fwi_png_input *input = png_get_io_ptr(png);
    uint8_t signature[SIGNATURE_BYTES];
    read_bytes(png, signature, sizeof signature);
    if (png_sig_cmp(signature, 0, sizeof signature) != 0) {
        input->result =
            FWI_FAIL(input->error, FW_ERROR_FORMAT, "%s: is not a PNG", input->file->path);
        png_error(png, "");
    }
    png_set_sig_bytes(png, SIGNATURE_BYTES);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* all but tRNS */
    png_read_info(png, info);
}

void fwi_png_check_length(png_structp png, png_infop info)
{
    const fwi_png_input *input = png_get_io_ptr(png);
    const uint64_t bytes = (uint64_t)png_get_rowbytes(png, info) * png_get_image_height(png, info);
    if (bytes / BEST_DEFLATE_RATIO > input->file->size)
        png_error(png, "it is too short for the size that it declares");
}
