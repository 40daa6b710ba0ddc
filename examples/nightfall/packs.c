#include "packs.h"

static pack pack_of(const host *h, uint32_t id)
{
    pack p = {0};
    fw_server_value(h->server, id, "pack", &p, sizeof p);
    return p;
}

/* Makes all of the changes, or none if a count would not fit in its byte. */
static bool change_pack(host *h, uint32_t id, const int changes[MOST_ITEMS])
{
    pack p = pack_of(h, id);
    for (int i = 0; i < MOST_ITEMS; i++) {
        const int count = p.counts[i] + changes[i];
        if (count < 0 || count > UINT8_MAX)
            return false;
        p.counts[i] = (uint8_t)count;
    }
    return fw_server_set_value(h->server, id, "pack", &p, sizeof p, FW_FOR_OWNER, NULL) == FW_OK;
}

void packs_welcome(host *h, uint32_t id)
{
    int first[MOST_ITEMS];
    for (int i = 0; i < MOST_ITEMS; i++)
        first[i] = h->level.items[i].at_start;
    if (fw_server_value(h->server, id, "pack", NULL, 0) == 0)
        change_pack(h, id, first);
}

static int item_of(const host *h, uint16_t block)
{
    for (int i = 0; i < h->level.item_count; i++)
        if (strcmp(h->level.items[i].name, name_of_block(h->world, block)) == 0)
            return i;
    return NONE;
}

/* A door is one item, for which its lower half stands. */
static bool is_upper_half(const host *h, uint16_t block)
{
    const fw_registry *registry = fw_world_registry(h->world);
    return registry->types[block].shape == FW_BLOCK_DOOR &&
           strcmp(fw_block_state(registry, block, "half"), "top") == 0;
}

static void add_yield(const host *h, uint16_t block, int changes[MOST_ITEMS])
{
    if (item_of(h, block) != NONE && !is_upper_half(h, block))
        changes[item_of(h, block)]++;
    for (const drop *d = h->level.drops; d < h->level.drops + h->level.drop_count; d++)
        if (strcmp(d->block, name_of_block(h->world, block)) == 0)
            changes[d->item] += d->count;
}

static bool refuse(host *h, const fw_player *player, const char *why)
{
    host_find_seat(h, player->id)->refusal = why;
    return false;
}

/* A door that opens is gathered and built in one edit, and so costs nothing. */
bool packs_charge(void *user, const fw_player *player, const fw_edit *edits, uint32_t count)
{
    host *h = user;
    int changes[MOST_ITEMS] = {0}, wholes = 0, upper_halves = 0;
    for (const fw_edit *edit = edits; edit < edits + count; edit++) {
        pack chest;
        if (edit->kind != FW_EDIT_SET)
            return false;
        if (read_chest(h->world, edit->set.place, &chest) &&
            memcmp(&chest, &(pack){0}, sizeof chest) != 0)
            return refuse(h, player, "Empty the chest first");
        const uint16_t old = fw_world_block(h->world, edit->set.place), built = edit->set.block;
        add_yield(h, old, changes);
        if (built == FW_AIR || built == fw_world_registry(h->world)->types[old].fluid)
            continue;
        if (item_of(h, built) == NONE)
            return false;
        if (is_upper_half(h, built)) {
            upper_halves++;
        } else {
            wholes++;
            changes[item_of(h, built)]--;
        }
    }
    return upper_halves <= wholes &&
           (change_pack(h, player->id, changes) ||
            refuse(h, player, "Your pack lacks that, or has no room for it"));
}

void packs_craft(host *h, uint32_t id, int item)
{
    const item_kind *kind = &h->level.items[item];
    int changes[MOST_ITEMS] = {0};
    changes[item] += kind->made;
    changes[kind->material] -= kind->cost;
    if (!change_pack(h, id, changes))
        host_say(h, id, "That takes %d %s, and room in your pack", kind->cost,
                 h->level.items[kind->material].name);
}

void packs_use_chest(host *h, uint32_t id, const fw_ray *sight, int item, bool storing)
{
    fw_hit hit;
    pack chest, own = pack_of(h, id);
    if (fw_world_ray(h->world, sight, &hit, NULL) != FW_OK || hit.kind != FW_HIT_BLOCK ||
        !read_chest(h->world, hit.place, &chest))
        return;
    uint8_t *from = &(storing ? &own : &chest)->counts[item];
    uint8_t *to = &(storing ? &chest : &own)->counts[item];
    const uint8_t moved = *from < UINT8_MAX - *to ? *from : (uint8_t)(UINT8_MAX - *to);
    *from -= moved;
    *to += moved;

    /* The server commits only within its update, so a save has both changes or neither. */
    const fw_edit edit = {
        .kind = FW_EDIT_DATA, .data = {hit.place, &chest, sizeof chest, false}, .no_undo = true};
    if (fw_world_edit(h->world, &edit, 1, NULL) == FW_OK)
        fw_server_set_value(h->server, id, "pack", &own, sizeof own, FW_FOR_OWNER, NULL);
}
