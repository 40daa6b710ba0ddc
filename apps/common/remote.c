#include "common/remote.h"

#include "common/files.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

bool read_password(const arguments *args, password *room, const char **out_text, fw_error *error)
{
    const char *path = args->values[OPTION_PASSWORD_FILE];
    *out_text = NULL;
    if (!path)
        return true;
    FILE *file = fopen(path, "rb");
    const size_t size = file ? fread(room->text, 1, sizeof room->text - 1, file) : 0;
    const int code = !file || ferror(file) ? errno : 0;
    if (file)
        (void)fclose(file);
    if (code)
        return REFUSE(error, "%s: cannot read the password: %s", path, strerror(code));
    if (memchr(room->text, 0, size))
        return REFUSE(error, "%s: is not UTF-8 text; save it as that, and not as UTF-16", path);
    room->text[size] = '\0';
    char *text = room->text + (strncmp(room->text, "\xef\xbb\xbf", 3) ? 0 : 3);
    const size_t length = strcspn(text, "\r\n");
    if (length == 0 || length > 1000)
        return REFUSE(error, "%s: its first line must be a password of 1 to 1000 bytes", path);
    text[length] = '\0';
    *out_text = text;
    return true;
}

bool key_folder(char *out, size_t capacity)
{
    char data[PATH_MAX];
    return user_folder("XDG_DATA_HOME", ".local/share", data, sizeof data) &&
           snprintf(out, capacity, "%s/keys", data) < (int)capacity;
}

fw_result remote_open(remote *r, const arguments *args, const char *address, fw_client_desc desc,
                      fw_error *error)
{
    const fw_load_desc *load = &args->settings.load;
    char cache[sizeof args->cache_folder + 16];
    (void)snprintf(cache, sizeof cache, "%s/servers", args->cache_folder);
    desc.cache_folder = load->cache_folder ? cache : NULL;
    desc.logger = load->logger;
    desc.no_simd = args->settings.no_simd;
    *r = (remote){0};
    const fw_result result = fw_enet_create(&(fw_enet_desc){.address = address}, &r->enet, error);
    if (result != FW_OK)
        return result;
    desc.transport = fw_enet_transport(r->enet);
    return fw_client_create(&desc, &r->client, error);
}

void remote_close(remote *r)
{
    fw_client_destroy(r->client);
    fw_enet_destroy(r->enet);
    *r = (remote){0};
}
