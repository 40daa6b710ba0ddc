#include "store/sqlite/record_links.h"

#include "store/stored_records.h"

void fwi_record_links_add(fwi_record_links *links, fwi_record_key key, uint8_t children,
                          fwi_record_health health)
{
    const fwi_record_link link = {key, key.level > 0 ? children : 0, health};
    fwi_put_bytes(&links->list, &link, sizeof link);
}

const fwi_record_link *fwi_record_links_find(const fwi_record_links *links, fwi_record_key key)
{
    return links->sorted ? bsearch(&key, links->list.buffer.data, links->sorted,
                                   sizeof(fwi_record_link), fwi_compare_record_keys)
                         : NULL;
}

bool fwi_record_links_has_below(const fwi_record_links *links, fwi_record_key key)
{
    for (int child = 0; key.level > 0 && child < 8; child++)
        if (fwi_record_links_find(links, fwi_key_child(key, child)))
            return true;
    return false;
}

bool fwi_record_links_is_lost(const fwi_record_links *links, fwi_record_key key)
{
    const fwi_record_link *link = fwi_record_links_find(links, key);
    while (!link && key.level < FWI_TOP_LEVEL) {
        key = fwi_key_parent(key);
        link = fwi_record_links_find(links, key);
    }
    return link && link->health != FWI_RECORD_SOUND && !fwi_record_links_has_below(links, key);
}

static int compare_links(const void *a, const void *b)
{
    const int order = fwi_compare_record_keys(a, b);
    return order ? order
                 : (int)((const fwi_record_link *)a)->health -
                       (int)((const fwi_record_link *)b)->health;
}

static void sort(fwi_record_links *links)
{
    fwi_record_link *all = links->list.buffer.data;
    const size_t count = links->list.size / sizeof *all;
    if (count > 1)
        qsort(all, count, sizeof *all, compare_links);
    links->sorted = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || !fwi_keys_are_equal(all[i].key, all[links->sorted - 1].key))
            all[links->sorted++] = all[i];
    links->list.size = links->sorted * sizeof *all;
}

static void expect(fwi_record_links *links, fwi_record_key key)
{
    if (!fwi_record_links_find(links, key))
        fwi_record_links_add(links, key, 0, FWI_RECORD_MISSING);
}

void fwi_record_links_finish(fwi_record_links *links, const fwi_summary *summary)
{
    sort(links);
    for (int kind = 0; kind < FWI_RECORD_KINDS; kind++)
        if (summary->has_top[kind])
            expect(links, fwi_key_top((fwi_record_kind)kind));
    for (size_t i = 0; i < links->sorted; i++) {
        const fwi_record_link parent = *fwi_record_links_at(links, i);
        for (int child = 0; child < 8; child++)
            if (parent.children >> child & 1)
                expect(links, fwi_key_child(parent.key, child));
    }
    sort(links);
}
