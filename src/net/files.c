#include "net/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A failure shows when the file is made. */
static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, 0700);
        *slash = '/';
    }
}

static bool write_and_close(int descriptor, const char *bytes, size_t size, bool durable)
{
    ssize_t written = 0;
    for (; size > 0 && written >= 0; bytes += written, size -= (size_t)written)
        if ((written = write(descriptor, bytes, size)) < 0)
            break;
    const bool whole = size == 0 && (!durable || fsync(descriptor) == 0 || errno == EINVAL);
    const int code = errno;
    if (close(descriptor) != 0)
        return false;
    errno = code;
    return whole;
}

/* Of two programs that make a key at once, link() lets only one win. Some disks have no links. */
static bool publish_once(const char *draft, const char *path)
{
    return link(draft, path) == 0 || access(path, F_OK) == 0 || rename(draft, path) == 0;
}

bool fwi_write_private_file(const char *path, const void *bytes, size_t size, fwi_write_mode mode)
{
    char draft[FWI_NET_PATH_BYTES];
    if (snprintf(draft, sizeof draft, "%s.XXXXXX", path) >= (int)sizeof draft) {
        errno = ENAMETOOLONG;
        return false;
    }
    make_folders(draft);
    const int descriptor = mkstemp(draft);
    if (descriptor < 0)
        return false;
    const bool once = mode == FWI_WRITE_ONCE;
    const bool written = write_and_close(descriptor, bytes, size, once) &&
                         (once ? publish_once(draft, path) : rename(draft, path) == 0);
    const int code = errno;
    (void)unlink(draft);
    errno = code;
    return written;
}
