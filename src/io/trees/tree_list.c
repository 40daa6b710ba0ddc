#include "io/trees/tree_list.h"

#include "base/hash.h"

#include <math.h>

enum { PAGE_TREES = 1 << 14, SALT_YAW = 0x796177 };

/* A record is x and z, the label in two bytes, and a float for each flag that is set. */
enum { Z_AT = sizeof(double), LABEL_AT = 2 * sizeof(double), FLOATS_AT = LABEL_AT + 2 };

static size_t record_size(const fwi_tree_list *list)
{
    return FLOATS_AT + sizeof(float) * (size_t)(list->has_y + list->has_yaw + list->has_scale);
}

static uint8_t **page_of(const fwi_tree_list *list, uint64_t index)
{
    return (uint8_t **)list->pages.data + index / PAGE_TREES;
}

static uint8_t *record_of(const fwi_tree_list *list, uint64_t index)
{
    return *page_of(list, index) + index % PAGE_TREES * record_size(list);
}

static void put_float(uint8_t **at, bool kept, double value)
{
    if (!kept)
        return;
    const float narrow = (float)value;
    memcpy(*at, &narrow, sizeof narrow);
    *at += sizeof narrow;
}

static double take_float(const uint8_t **at, bool kept, double otherwise)
{
    if (!kept)
        return otherwise;
    float narrow;
    memcpy(&narrow, *at, sizeof narrow);
    *at += sizeof narrow;
    return narrow;
}

static bool add_page(fwi_tree_list *list, const fw_allocator *allocator)
{
    const size_t pages = (size_t)(list->count / PAGE_TREES) + 1;
    if (!fwi_reserve(allocator, &list->pages, pages * sizeof(uint8_t *)))
        return false;
    uint8_t **page = page_of(list, list->count);
    *page = fwi_alloc(allocator, PAGE_TREES * record_size(list));
    return *page != NULL;
}

bool fwi_tree_list_add(fwi_tree_list *list, const fw_listed_tree *tree, uint32_t label,
                       const fw_allocator *allocator)
{
    if (list->count % PAGE_TREES == 0 && !add_page(list, allocator))
        return false;
    uint8_t *record = record_of(list, list->count++);
    memcpy(record, &tree->x, sizeof tree->x);
    memcpy(record + Z_AT, &tree->z, sizeof tree->z);
    memcpy(record + LABEL_AT, &(uint16_t){(uint16_t)label}, sizeof(uint16_t));
    record += FLOATS_AT;
    put_float(&record, list->has_y, tree->y.enabled ? tree->y.height : NAN);
    put_float(&record, list->has_yaw, tree->yaw);
    put_float(&record, list->has_scale, tree->scale);
    return true;
}

static bool read_tree(void *user, uint64_t index, fw_listed_tree *out)
{
    const fwi_tree_list *list = user;
    const uint8_t *record = record_of(list, index);
    *out = (fw_listed_tree){.species = list->default_species};
    uint16_t label;
    memcpy(&label, record + LABEL_AT, sizeof label);
    if (label > 0) {
        out->species = fwi_tree_label_at(&list->labels, label)->species;
        out->alias = fwi_tree_label_at(&list->labels, label)->alias;
    }
    memcpy(&out->x, record, sizeof out->x);
    memcpy(&out->z, record + Z_AT, sizeof out->z);
    record += FLOATS_AT;
    const double y = take_float(&record, list->has_y, NAN);
    if (!isnan(y))
        out->y = (fw_level){true, y};
    out->yaw = take_float(&record, list->has_yaw, NAN);
    if (isnan(out->yaw))
        out->yaw = 360.0 * fwi_die(fwi_hash_double(fwi_hash_double(SALT_YAW, out->x), out->z), 0);
    out->scale = take_float(&record, list->has_scale, 1);
    return true;
}

fw_tree_list fwi_tree_list_reader(fwi_tree_list *list)
{
    return (fw_tree_list){read_tree, list, list->count, list->aliases, list->alias_count};
}

void fwi_tree_list_free(fwi_tree_list *list, const fw_allocator *allocator)
{
    for (uint64_t index = 0; index < list->count; index += PAGE_TREES)
        fwi_free(*allocator, *page_of(list, index));
    fwi_free(*allocator, list->pages.data);
    fwi_free(*allocator, list->aliases);
    fwi_tree_labels_free(&list->labels, allocator);
}
