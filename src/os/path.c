/* What path.h offers in the same way on every system. */
#include "os/path.h"

#include <stdio.h>

fwi_path fwi_path_folder(const char *path)
{
    const int length = (int)(fwi_path_name(path) - path);
    fwi_path folder = {"."};
    if (length > 0)
        (void)snprintf(folder.text, sizeof folder.text, "%.*s", length, path);
    return folder;
}

void fwi_os_make_folders_for(const char *path, fwi_os_privacy privacy)
{
    fwi_path folder = fwi_path_folder(path);
    for (char *slash = strchr(folder.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)fwi_os_make_folder(folder.text, privacy);
        *slash = '/';
    }
}
