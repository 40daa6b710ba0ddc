#include "cli/data_report.h"

#include <farwood/edit.h>

#include <string.h>

/* The bytes of the UTF-8 character at `at`. 0 if it is malformed, or a control but tab and newline.
 */
static uint32_t character_length(const uint8_t *at, uint32_t left)
{
    static const uint32_t least[] = {0, 0, 0xa0, 0x800, 0x10000};
    if (*at < 0x80)
        return (*at >= ' ' && *at != 0x7f) || *at == '\t' || *at == '\n';
    const uint32_t length = *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : 2;
    if (*at < 0xc0 || *at > 0xf4 || length > left)
        return 0;
    uint32_t code = *at & 0x7fu >> length;
    for (uint32_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3fu);
    }
    return code >= least[length] && code <= 0x10ffff && code >> 11 != 0xd800 >> 11 ? length : 0;
}

static bool is_text(const uint8_t *bytes, uint32_t size)
{
    uint32_t length = 1;
    for (uint32_t at = 0; at < size && length > 0; at += length)
        length = character_length(bytes + at, size - at);
    return size > 0 && length > 0;
}

static void describe(const fw_block_data *data, cJSON *report)
{
    const uint8_t *bytes = data->bytes;
    char text[2 * FW_MAX_BLOCK_DATA + 1];
    cJSON_AddNumberToObject(report, "size", data->size);
    cJSON_AddBoolToObject(report, "private", data->is_private);
    for (uint32_t i = 0; i < 2 * data->size; i++)
        text[i] = "0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    text[(size_t)2 * data->size] = '\0';
    cJSON_AddStringToObject(report, "hex", text);
    if (!is_text(bytes, data->size)) {
        cJSON_AddNullToObject(report, "text");
        return;
    }
    memcpy(text, bytes, data->size);
    text[data->size] = '\0';
    cJSON_AddStringToObject(report, "text", text);
}

bool report_block_data(const fw_world *world, fw_block_place place, cJSON *report, fw_error *error)
{
    uint8_t buffer[FW_MAX_BLOCK_DATA];
    fw_block_data data;
    if (fw_world_block_data(world, place, buffer, sizeof buffer, &data, error) != FW_OK)
        return false;
    describe(&data, report);
    return true;
}

static bool count_entry(void *count, const fw_block_data *data)
{
    (void)data;
    ++*(uint64_t *)count;
    return true;
}

static bool print_entry(void *list, const fw_block_data *data)
{
    cJSON *entry = cJSON_CreateObject();
    report_vector(entry, "place", (fw_vec3){data->place.x, data->place.y, data->place.z});
    describe(data, entry);
    return report_list_add(list, entry);
}

bool list_block_data(const fw_world *world, fw_block_box box, bool json, cJSON *report,
                     fw_error *error)
{
    uint64_t count = 0;
    if (fw_world_block_data_in(world, box, count_entry, &count, error) != FW_OK)
        return false;
    cJSON_AddNumberToObject(report, "count", (double)count);
    if (count == 0) {
        cJSON_AddArrayToObject(report, "blocks");
        return true;
    }
    report_list entries = report_list_begin(report, "blocks", json);
    if (fw_world_block_data_in(world, box, print_entry, &entries, error) != FW_OK)
        return false;
    report_list_end(&entries);
    return true;
}
