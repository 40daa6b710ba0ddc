#include "net/wire/key_file.h"

#include "base/error.h"
#include "os/atomic_file.h"

#include <sodium.h>

enum { LINE_BYTES = FW_KEY_DIGITS + 1 };

fw_result fwi_key_file_read(const char *path, uint8_t out[FWI_KEY_BYTES], fw_error *error)
{
    char text[2 * LINE_BYTES];
    FILE *file = fopen(path, "rb");
    const size_t size = file ? fread(text, 1, sizeof text, file) : 0;
    const fwi_os_code code = !file || ferror(file) ? fwi_os_last_failure() : 0;
    if (file)
        (void)fclose(file);
    if (code)
        return FWI_FAIL(error,
                        code == FWI_OS_NOT_FOUND || code == FWI_OS_NOT_A_FOLDER ? FW_ERROR_NOT_FOUND
                                                                                : FW_ERROR_FILE,
                        "%s: cannot read the key: %s", path, fwi_os_message(code));
    size_t length = 0;
    const char *end = NULL;
    const bool valid =
        sodium_hex2bin(out, FWI_KEY_BYTES, text, size, " \r\n", &length, &end) == 0 &&
        length == FWI_KEY_BYTES;
    sodium_memzero(text, sizeof text);
    return valid
               ? FW_OK
               : FWI_FAIL(error, FW_ERROR_FORMAT,
                          "%s: the key is damaged; restore the file, or delete it to start afresh",
                          path);
}

fw_result fwi_key_file_create(const char *path, const char *digits, fw_error *error)
{
    char line[LINE_BYTES];
    memcpy(line, digits, FW_KEY_DIGITS);
    line[FW_KEY_DIGITS] = '\n';
    const fwi_atomic_options options = {
        .privacy = FWI_OS_PRIVATE, .make_folders = true, .keep_existing = true};
    const fwi_os_code code = fwi_atomic_write(path, line, sizeof line, options);
    sodium_memzero(line, sizeof line);
    return !code || code == FWI_OS_EXISTS
               ? FW_OK
               : FWI_FAIL(error, FW_ERROR_FILE, "%s: cannot keep the key: %s", path,
                          fwi_os_message(code));
}
